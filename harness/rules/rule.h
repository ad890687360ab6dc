/* One line of a rule file, parsed. docs/rules.md gives the syntax. */
#pragma once

#include "base/error.h"
#include "rules/condition.h"
#include "rules/lists.h"
#include "verdict/observation.h"

typedef enum {
    ACTION_PARALLEL,
    ACTION_SERIAL,
    ACTION_DISABLE,
    ACTION_XFAIL,
    ACTION_TIMEOUT,
    ACTION_ISOLATE,
    ACTION_MODES,
    ACTION_ENV,
    ACTION_PATH,
    ACTION_STATIC,
    ACTION_LOADER,
    ACTION_PRELOAD,
    ACTION_RESOURCE,
    ACTION_SUFFIXED,
    ACTION_CWD,
    ACTION_START,
    ACTION_SCRIPT,
    ACTION_NOTEBOOK,
    ACTION_COMMAND,
    ACTION_AFTER,
    ACTION_VALUES,
    ACTION_TESTPATH,
    ACTION_EXTERNAL,
    ACTION_MODE,
    ACTION_COUNT,
} Action;

typedef enum { ISOLATE_FILE, ISOLATE_CLASS, ISOLATE_CASE } Isolation;

extern const char *const ACTION_NAMES[];
extern const char *const ISOLATION_NAMES[];

typedef struct {
    const char *file; /* interned; relative to the root */
    int line;
} Location;

typedef struct {
    Action action;
    Location where;
    char *subject;          /* the pattern as a glob, @FILE[:NAME], a new name, or a testpath */
    GPtrArray *arguments;   /* strings; for modes and resource, one for each value */
    GPtrArray *conditions;  /* of Condition */
    char *reason;           /* the comment, or "" */
    Span subject_span;      /* in the rule file, quotes included; rule_parse counts from the line */
    const List *list;       /* what @FILE[:NAME] names, or NULL */
    GArray *argument_spans; /* of Span, as subject_span; only for after */
    GPtrArray *predecessors; /* after: a Pattern for each argument, once it is among the Rules */

    /* The arguments, understood. */
    int max;             /* parallel: processes at once over all its files; 0 for no limit */
    int each;            /* parallel: processes at once for each file; 0 for no limit */
    double seconds;      /* timeout */
    Isolation isolation; /* isolate */
    VerdictSet expected_verdicts; /* xfail */
    const char *match;            /* xfail: a glob over the cause, within `arguments`; or NULL */
    Phase phase;                  /* xfail */
    char *until;                  /* disable, xfail: YYYY-MM-DD */
    bool is_off;                  /* values */
    double rtol, atol;            /* values; negative if not given */
    char *variable;               /* resource */
    int count;                    /* resource: values that one process takes */
} Rule;

/* Parses a line without its line end. *rule is NULL for a blank line or a comment. An error does
 * not name the location. */
bool rule_parse(const char *line, Location where, Rule **rule, GError **error);
void rule_free(Rule *rule);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rule, rule_free)

/* The action and its arguments, as in "parallel max=4". The caller frees it. */
char *rule_effect(const Rule *rule);

/* "FILE:LINE". Interned. */
const char *location_name(Location where);

/* The folder, from the root, that a cwd rule names; NULL for "root" and "file". */
const char *rule_cwd_folder(const Rule *rule);
