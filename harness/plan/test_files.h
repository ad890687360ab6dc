/* The files of a run, and those that look like tests but are not among them. */
#pragma once

#include "rules/rules.h"

typedef enum {
    CASES_PYTHON,
    CASES_CMOCKA,
    CASES_SCRIPT,
    CASES_NOTEBOOK,
    CASES_COMMAND,
    CASES_MODEL,
} CaseKind;

typedef struct {
    const char *path;     /* interned, relative to the root; for a command, its name */
    char *program;        /* the absolute path of a cmocka program, else NULL */
    GPtrArray *selectors; /* the CASE parts of its PATH::CASE operands; NULL for all cases */
    GPtrArray *patterns;  /* the rules that match it, once it is part of a plan */
    CaseKind kind;
    const char *command; /* of a step from --run; interned */
    GPtrArray *after;    /* of Predecessor, or NULL */
    bool named;          /* by an operand of its own, not only found in a folder */

    bool pytest_configured;
    bool plugins_only;       /* pytest takes from it only doctests or a plugin's items, if any */
    GPtrArray *collected_by; /* the Interpreters whose pytest collects it; NULL for all */
} TestFile;

typedef struct {
    const TestFile *file;
    const Rule *rule; /* NULL if the command line gave the order */
} Predecessor;

typedef struct {
    GPtrArray *files;        /* of TestFile */
    GHashTable *by_identity; /* the same, by absolute path; empty once finished */
    GHashTable *left_out;    /* a reason for each interned path */
    GHashTable *unsearched;  /* the folders that pytest has failed to search */
} TestFiles;

TestFiles *test_files_new(void);
void test_files_free(TestFiles *found);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TestFiles, test_files_free)

/* Adds a file with all its cases, or with those of a selector, unless it is there. */
TestFile *test_files_add(TestFiles *found, CaseKind kind, const char *absolute, const char *program,
                         const char *selector, GError **error);

/* `reason` is a literal. */
void test_files_leave_out(TestFiles *found, const char *absolute, const char *reason);

/* Gives each file its rules and puts them in order. Of those left out, it forgets the ones that
 * run after all, and those that a rule disables everywhere. */
void test_files_finish(TestFiles *found, const Rules *rules);

/* The cells of a saved model have a test file's name, NAME.py, by which rules and the history know
 * them. What is on the disk is their job, NAME.model.json. This gives its path from the name. */
char *model_job_path(const char *name);

/* The absolute path of what the driver loads. */
char *test_file_source(const TestFile *file);

/* Whether a file of this kind is one case, which has the kind's name. */
bool case_kind_is_step(CaseKind kind);

const char *case_kind_name(CaseKind kind);

/* The action that makes a file a case of this kind, or ACTION_COUNT. */
Action case_kind_action(CaseKind kind);
