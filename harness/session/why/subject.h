/* The cell that `why` reruns, with or without its neighbours. */
#pragma once

#include "session/session.h"

typedef struct {
    Session *session; /* of the one file */
    Column column;
    bool ignores_xfail; /* red is what fails, whatever was expected */
    const char *name;   /* "" for the file's own row */
    GPtrArray *others;  /* names of the file's other cases in this column, in the loader's order */
    char *failure;      /* the verdict and the headline of the first red run */
    Verdict verdict;    /* the last verdict seen that was not red */
} Subject;

/* The one that the user named; the plan also has those that it comes after. */
TestFile *subject_file(const Plan *plan);

void subject_clear(Subject *subject);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Subject, subject_clear)

static inline bool case_is_in_class(const char *name, const char *class_name) {
    return g_str_has_prefix(name, class_name) && name[strlen(class_name)] == '.';
}

/* Lists all of the session's file. Unless *name is set already, it gets the name of the case or row
 * that the operand means, for the caller to free. */
Results *subject_list(Session *session, char **name);

/* Fills in the name and the neighbours. False if the column has nothing of that name. For a class's
 * row, the subject is a case of it: the first that is red alone. */
bool subject_choose(Subject *subject, const Results *listing, const char *name);

/* Runs it with these neighbours, and returns whether it or its class's row was red. */
bool subject_is_red(Subject *subject, const GPtrArray *neighbours);

/* The listing's cell for the case or its file, if it has a verdict without running; else NULL. */
const Cell *subject_decided_cell(const Results *listing, const char *name, Column column);
void subject_print_decided(const char *column, const Cell *cell);
