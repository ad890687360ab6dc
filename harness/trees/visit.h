/* The stay of one process, and of all that it starts, in a working tree. Without a keeper there are
 * no visits: the functions that make one return NULL, and the others take that. */
#pragma once

#include "trees/column_trees.h"

typedef struct Visit Visit;

typedef enum {
    VISIT_FIRST, /* in its column's tree */
    VISIT_RERUN, /* in one of its own, which starts as the column's was for the first run */
    VISIT_RETRY, /* the same, but what it writes then goes into the column's */
} VisitKind;

typedef struct {
    VisitKind kind;
    Column column;
    int round;
    const char *file;       /* interned */
    const GPtrArray *names; /* of its cases; "" stands for the file as a whole */
    bool is_script;         /* so the to-static columns, in which it does not run, get its files */
    bool has_preloads;      /* so it needs what its fork server has written */
    bool replays; /* it is a retry of some cases, and the rest of its writes do not count */
} VisitPlan;

Visit *visit_begin(VisitPlan plan);

/* For a program that is only asked something. What it writes is thrown away. */
Visit *visit_begin_apart(void);

/* Once its processes have ended. Freeing it ends it too. */
void visit_end(Visit *visit);
void visit_free(Visit *visit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Visit, visit_free)

/* That of the column's fork servers, or of the reapers of its programs; borrowed. */
Visit *visit_of_servers(Column column);

/* A GSpawnChildSetupFunc that puts the new process into the visit. */
void visit_enter(void *visit);

/* The same, but it reads the project as it is until it calls path_calls_stop_here. */
void visit_enter_for_writes(void *visit);

/* For a process that is in a tree already: the path to which it must chdir, once, to join this
 * visit. Its working folder stays as it is. Borrowed. */
const char *visit_door(const Visit *visit);

bool visit_is_rerun(const Visit *visit);

/* With its name after it, the label of a case. */
#define CASE_LABEL "case "

typedef struct {
    const char *label;      /* tells it from the file's other steps, in any process */
    const GPtrArray *names; /* of the cases that it is for */
    bool is_case;
    bool is_retried;
    bool begins_later; /* fixtures may come first, after which the step is announced again */
} VisitStep;

/* Before each case or fixture. A rerun gets what had been written by then in the first run, apart
 * from what it has written again itself. */
void visit_step(Visit *visit, VisitStep step);

/* Once its processes have ended: the regular files that they wrote or removed, as TreeWrite, one
 * for each step that did so. They are sorted by path, and then by time. The caller unrefs the
 * array, and its items last until the run ends. */
GPtrArray *visit_writes(Visit *visit);

/* The same for the files that they read, and that an earlier step or process had written. The
 * name is the reader's, and the items last as long as the array. */
GPtrArray *visit_reads(Visit *visit);

/* The interned path of a test file that read this file while its writer still ran, or NULL. */
const char *visit_early_reader(const Visit *visit, const char *path);

/* The PathChanges, by absolute path, of each tree that may differ from what its fork server saw:
 * its own, and those in which fork servers have left something. The caller unrefs the array. */
GPtrArray *visit_changes(const Visit *visit);

/* The interned names of the file's cases that wrote a file before this one began. */
GPtrArray *visits_earlier_writers(Column column, const char *file, const char *name);

/* Ends the run's visits and trees and, if asked, those of the fork servers. */
void visits_clear(bool of_servers_too);

/* Sentences about the files that were too large to change. The caller may empty the array. */
GPtrArray *visits_warnings(void);
