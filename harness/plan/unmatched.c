#include "plan/unmatched.h"

#include "base/array.h"
#include "base/glob.h"
#include "base/places.h"
#include "base/text.h"
#include "plan/selection.h"
#include "rules/policy.h"

enum { MAX_WARNINGS = 20, MAX_LEFT_OUT = 8 };

typedef enum { NOT_LISTED, READ_FROM_SOURCE, IMPORTED } Listing;

struct Matches {
    GHashTable *matched;
    GHashTable *listings; /* the best Listing of each TestFile */
    GPtrArray *tried;     /* the Patterns that were held against a file's cases, in order, */
    GHashTable *tried_on; /* and that file's path */
    GHashTable *warned;   /* keys */
    GPtrArray *warnings;
    GHashTable *in_source; /* names of the cases and classes of files that were not imported */
};

Matches *matches_new(void) {
    Matches *matches = g_new(Matches, 1);
    *matches =
        (Matches){g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL), g_ptr_array_new(),
                  g_hash_table_new(NULL, NULL), table_by_string(NULL),        array_of_strings(),
                  table_by_string(NULL)};
    return matches;
}

void matches_free(Matches *matches) {
    g_hash_table_unref(matches->matched);
    g_hash_table_unref(matches->listings);
    g_ptr_array_unref(matches->tried);
    g_hash_table_unref(matches->tried_on);
    g_hash_table_unref(matches->warned);
    g_ptr_array_unref(matches->warnings);
    g_hash_table_unref(matches->in_source);
    g_free(matches);
}

void matches_add(Matches *matches, const void *typed) {
    g_hash_table_add(matches->matched, (void *)typed);
}

bool matches_has(const Matches *matches, const void *typed) {
    return g_hash_table_contains(matches->matched, typed);
}

static Listing listing_of(const Plan *plan, const TestFile *file) {
    return GPOINTER_TO_INT(g_hash_table_lookup(plan->matches->listings, file));
}

static void match_name(Matches *matches, const GlobIndex *patterns, const char *name) {
    g_autoptr(GPtrArray) found = glob_index_find(patterns, name);
    EACH (Pattern, pattern, found)
        matches_add(matches, pattern);
}

/* A rule for many files may well be about one that is not in this run. */
static void try_case_patterns(const Plan *plan, const Task *task, const GPtrArray *collection) {
    Matches *matches = plan->matches;
    ConditionContext context =
        plan_condition_context(plan, task->python, (Column){.mode = task->mode});
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    EACH (Pattern, pattern, task->file->patterns) {
        g_autofree char *one_file = pattern->case_glob ? glob_literal(pattern->file_glob) : NULL;
        if (!one_file || g_hash_table_contains(matches->matched, pattern))
            continue;
        g_ptr_array_add(open, pattern);
        if (conditions_hold(pattern->rule->conditions, &context) &&
            g_hash_table_insert(matches->tried_on, pattern, (char *)task->file->path))
            g_ptr_array_add(matches->tried, pattern);
    }
    g_autoptr(GlobIndex) patterns = patterns_by_case(open);
    match_name(matches, patterns, "");
    EACH (CollectedCase, collected, open->len ? collection : NULL) {
        match_name(matches, patterns, collected->name);
        match_name(matches, patterns, collected->group);
    }
}

void unmatched_note_cases(const Plan *plan, const Task *task, const GPtrArray *collection,
                          bool imported) {
    Listing listing = MAX(listing_of(plan, task->file), imported ? IMPORTED : READ_FROM_SOURCE);
    g_hash_table_insert(plan->matches->listings, (void *)task->file, GINT_TO_POINTER(listing));
    if (imported)
        try_case_patterns(plan, task, collection);
    EACH (CollectedCase, collected, imported ? NULL : collection) {
        g_hash_table_add(plan->matches->in_source, g_strdup(collected->name));
        g_hash_table_add(plan->matches->in_source, g_strdup(collected->group));
    }
}

bool unmatched_source_has(const Plan *plan, const char *name) {
    g_autofree char *bare = g_strndup(name, strcspn(name, "[#"));
    return g_hash_table_contains(plan->matches->in_source, bare);
}

void unmatched_warn(const Plan *plan, const char *key, const char *format, ...) {
    if (key && !g_hash_table_add(plan->matches->warned, g_strdup(key)))
        return;
    g_ptr_array_add(plan->matches->warnings, TEXT_FROM_FORMAT(format));
}

void unmatched_check_labels(const Plan *plan, const Condition *condition, const char *place) {
    if (condition->key != KEY_PADDLE || !array_at(plan->interpreters, 0))
        return;
    for (char **value = condition->values; *value; value++) {
        if (condition_is_version(*value))
            continue;
        g_autoptr(GPtrArray) labels = g_ptr_array_new();
        EACH (Interpreter, python, plan->interpreters)
            g_ptr_array_add(labels, (char *)python->label);
        g_autofree char *known = array_join(labels, ", ");
        g_autofree char *key = g_strconcat(place, *value, NULL);
        if (!array_has_string(labels, *value))
            unmatched_warn(plan, key,
                           "%s: no interpreter has the label '%s'; this run has %s, and --python "
                           "LABEL=EXE names one",
                           place, *value, known);
    }
}

static void check_rules(const Plan *plan) {
    EACH (Rule, rule, plan->rules->rules)
        EACH (Condition, condition, rule->conditions)
            if (condition->key == KEY_PADDLE)
                unmatched_check_labels(plan, condition, location_name(rule->where));
    EACH (Pattern, pattern, plan->matches->tried)
        if (!g_hash_table_contains(plan->matches->matched, pattern))
            unmatched_warn(plan, NULL,
                           "%s: '%s' matches no case of %s; 'irmatrix list' shows the names",
                           location_name(pattern->where), pattern->case_glob,
                           (char *)g_hash_table_lookup(plan->matches->tried_on, pattern));
}

/* Only a run of the whole project can tell. */
static void check_declared_cases(const Plan *plan) {
    if (plan->selection->operands && !array_has_string(plan->searched, place_root()))
        return;
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    EACH (TestFile, file, plan->files)
        EACH (Pattern, pattern, file->patterns)
            if (pattern->rule->action == case_kind_action(file->kind))
                g_hash_table_add(used, (Rule *)pattern->rule);
    bool is_whole =
        array_has_string(plan->searched, place_root()) || rules_have(plan->rules, ACTION_TESTPATH);
    EACH (Rule, rule, plan->rules->rules)
        if ((rule->action == ACTION_SCRIPT || rule->action == ACTION_NOTEBOOK ||
             rule->action == ACTION_COMMAND) &&
            !g_hash_table_contains(used, rule))
            unmatched_warn(plan, NULL, "%s: %s '%s' %s", location_name(rule->where),
                           ACTION_NAMES[rule->action], rule->subject,
                           is_whole ? "matches no file"
                                    : "is not under cases/, so it did not run; 'irmatrix run .' "
                                      "takes the whole root");
}

static void check_left_out(const Plan *plan) {
    g_autoptr(GList) paths =
        g_list_sort(g_hash_table_get_keys(plan->left_out), (GCompareFunc)strcmp);
    guint count = 0;
    for (GList *link = paths; link && count < MAX_LEFT_OUT; link = link->next, count++)
        print_error("warning: %s is left out: %s", (char *)link->data,
                    (char *)g_hash_table_lookup(plan->left_out, link->data));
    guint more = g_hash_table_size(plan->left_out) - count;
    if (more)
        print_error("warning: %u more that look like tests are left out; the record's first line "
                    "names all, and a disable rule drops a name",
                    more);
}

static GHashTable *files_by_path(const GPtrArray *files) {
    GHashTable *by_path = g_hash_table_new(NULL, NULL);
    EACH (TestFile, file, files)
        g_hash_table_insert(by_path, (char *)file->path, file);
    return by_path;
}

static void check_columns(const Plan *plan, const Results *results) {
    g_autoptr(GHashTable) modes = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) kinds = g_hash_table_new(NULL, NULL);
    const char *none = g_intern_static_string("none");
    /* Only a suffixed file has cells outside its process's mode, and asking costs each cell. */
    bool may_differ = plan->modes && rules_have(plan->rules, ACTION_SUFFIXED);
    g_autoptr(GHashTable) by_path = files_by_path(may_differ ? plan->files : NULL);
    EACH (Cell, cell, results->cells) {
        const TestFile *file = g_hash_table_lookup(by_path, cell->file);
        if (file)
            g_hash_table_add(modes, (char *)plan_process_mode(plan, file, cell->column));
        g_hash_table_add(modes, (char *)cell->column.mode);
        g_hash_table_add(kinds, (char *)(cell->column.to_static ? cell->column.to_static : none));
    }
    EACH (char, mode, plan->modes)
        if (!g_hash_table_contains(modes, mode))
            unmatched_warn(plan, NULL, "--mode %s: no selected case runs in that mode", mode);
    EACH (char, kind, plan->to_static)
        if (!g_hash_table_contains(kinds, kind))
            unmatched_warn(plan, NULL, "--to-static %s: no selected case has that kind", kind);
}

/* The other shards, or the files that a stopped run never loaded, may hold what this run lacks. */
static void check_options(const Plan *plan, const GPtrArray *files, const Results *results) {
    if (files->len < plan->files->len || plan->selection->failed_in)
        return;
    for (char **keyword = plan->selection->keywords; keyword && *keyword; keyword++)
        if (!g_hash_table_contains(plan->matches->matched, *keyword))
            unmatched_warn(plan, NULL, "-k '%s' matches no case", *keyword);
    if (plan->selection->marks && !results->cells->len)
        unmatched_warn(plan, NULL, "-m '%s' matches no case", plan->selection->marks);
    if (results->cells->len)
        check_columns(plan, results);
}

static bool check_selectors(const Plan *plan, const TestFile *file, bool has_own_row) {
    Listing listing = listing_of(plan, file);
    /* Its row says why nothing is known of its cases. */
    if (listing == NOT_LISTED && has_own_row)
        return true;
    bool all = true;
    EACH (char, selector, file->selectors) {
        if (g_hash_table_contains(plan->matches->matched, selector))
            continue;
        all = false;
        if (listing == READ_FROM_SOURCE)
            print_error("%s has no case '%s' in its source. It was not imported, so name the file "
                        "alone for a case that is inherited or generated",
                        file->path, selector);
        else
            print_error("%s has no case '%s' in these modes; 'irmatrix list %s' shows its cases",
                        file->path, selector, file->path);
    }
    return all;
}

/* A red case that has been renamed or removed has not been shown to pass. */
static bool check_last_failed(const Plan *plan, const GPtrArray *files, const Results *results) {
    const LastFailed *last = plan->selection->failed_in;
    if (!last)
        return true;
    g_autoptr(GHashTable) by_path = files_by_path(files);
    bool all = !last->has_unknown_gaps;
    if (!all)
        print_error("the last run was cut short, and its record does not say what it left out; run "
                    "it again without --failed");
    g_autoptr(GHashTable) rerun = table_by_string(NULL); /* files, and the classes of their cases */
    EACH (Cell, cell, results->cells) {
        g_hash_table_add(rerun, g_strdup(cell->file));
        g_hash_table_add(rerun, g_strdup_printf("%s::%.*s", cell->file,
                                                (int)strcspn(cell->name, "."), cell->name));
    }
    EACH (Cell, cell, last->results->cells) {
        const TestFile *file = g_hash_table_lookup(by_path, cell->file);
        g_autofree char *id = cell_id(cell);
        if (!file || !results_is_red(last->results, cell) || !selection_covers(plan, file, cell) ||
            results_find(results, cell->file, cell->name, cell->column) ||
            ((!*cell->name || cell->outcome.phase != PHASE_CASE) &&
             g_hash_table_contains(rerun, id)))
            continue;
        print_error("%s was red in %s, and is not there now; run its whole file without --failed",
                    id, column_name(cell->column));
        all = false;
    }
    return all;
}

bool unmatched_report(const Plan *plan, const GPtrArray *files, const Results *results) {
    g_autoptr(GHashTable) has_cell = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) has_own_row = g_hash_table_new(NULL, NULL);
    EACH (Cell, cell, results->cells) {
        g_hash_table_add(has_cell, (char *)cell->file);
        if (!*cell->name)
            g_hash_table_add(has_own_row, (char *)cell->file);
    }
    bool all = check_last_failed(plan, files, results);
    bool narrowed =
        plan->selection->keywords || plan->pytest_arguments->len || plan->selection->failed_in;
    EACH (TestFile, file, files) {
        if (!check_selectors(plan, file, g_hash_table_contains(has_own_row, file->path)))
            all = false;
        else if (file->named && !narrowed && !g_hash_table_contains(has_cell, file->path))
            unmatched_warn(plan, NULL, "%s has no selected case in these columns", file->path);
    }
    check_options(plan, files, results);
    check_rules(plan);
    check_declared_cases(plan);
    check_left_out(plan);
    GPtrArray *warnings = plan->matches->warnings;
    for (guint i = 0; i < MIN(warnings->len, MAX_WARNINGS); i++)
        print_error("warning: %s", (char *)warnings->pdata[i]);
    if (warnings->len > MAX_WARNINGS)
        print_error("warning: and %u more", warnings->len - MAX_WARNINGS);
    return all;
}
