#include "plan/unmatched.h"

#include "base/array.h"
#include "base/places.h"
#include "plan/selection.h"

enum { MAX_WARNINGS = 20, MAX_LEFT_OUT = 8 };

static void check_rules(Matches *matches, const Plan *plan) {
    EACH (Rule, rule, plan->rules->rules)
        EACH (Condition, condition, rule->conditions)
            if (condition->key == KEY_PADDLE)
                matches_check_labels(matches, plan, condition, location_name(rule->where));
    EACH (Pattern, pattern, matches->tried)
        if (!g_hash_table_contains(matches->matched, pattern))
            matches_warn(matches, NULL,
                         "%s: '%s' matches no case of %s; 'irmatrix list' shows the names",
                         location_name(pattern->where), pattern->case_glob,
                         (char *)g_hash_table_lookup(matches->tried_on, pattern));
}

/* Only a run of the whole project can tell. */
static void check_declared_cases(Matches *matches, const Plan *plan) {
    if (plan->settings.operands && !array_has_string(plan->searched, place_root()))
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
            matches_warn(matches, NULL, "%s: %s '%s' %s", location_name(rule->where),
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

static void check_columns(Matches *matches, const Plan *plan, const Results *results) {
    g_autoptr(GHashTable) modes = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) kinds = g_hash_table_new(NULL, NULL);
    const char *none = g_intern_string("none");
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
            matches_warn(matches, NULL, "--mode %s: no selected case runs in that mode", mode);
    EACH (char, kind, plan->to_static)
        if (!g_hash_table_contains(kinds, kind))
            matches_warn(matches, NULL, "--to-static %s: no selected case has that kind", kind);
}

/* The other shards, or the files that a stopped run never loaded, may hold what this run lacks. */
static void check_options(Matches *matches, const Plan *plan, const GPtrArray *files,
                          const Results *results) {
    if (files->len < plan->files->len || plan->failed_in)
        return;
    for (char **keyword = plan->settings.keywords; keyword && *keyword; keyword++)
        if (!g_hash_table_contains(matches->matched, *keyword))
            matches_warn(matches, NULL, "-k '%s' matches no case", *keyword);
    if (plan->settings.marks && !results->cells->len)
        matches_warn(matches, NULL, "-m '%s' matches no case", plan->settings.marks);
    if (results->cells->len)
        check_columns(matches, plan, results);
}

static bool check_selectors(const Matches *matches, const TestFile *file, bool has_own_row) {
    Listing listing = matches_listing(matches, file);
    /* Its row says why nothing is known of its cases. */
    if (listing == NOT_LISTED && has_own_row)
        return true;
    bool all = true;
    EACH (char, selector, file->selectors) {
        if (g_hash_table_contains(matches->matched, selector))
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
    const LastFailed *last = plan->failed_in;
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
        /* An upgrade tries legacy IR only while a case breaks. */
        bool is_extra =
            last->is_upgrade && !plan->modes && g_str_equal(cell->column.mode, "legacy");
        if (!file || is_extra || !results_is_red(last->results, cell) ||
            !selection_covers(plan, file, cell) ||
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

bool unmatched_report(Matches *matches, const Plan *plan, const GPtrArray *files,
                      const Results *results) {
    g_autoptr(GHashTable) has_cell = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) has_own_row = g_hash_table_new(NULL, NULL);
    EACH (Cell, cell, results->cells) {
        g_hash_table_add(has_cell, (char *)cell->file);
        if (!*cell->name)
            g_hash_table_add(has_own_row, (char *)cell->file);
    }
    bool all = check_last_failed(plan, files, results);
    bool narrowed = plan->settings.keywords || plan->pytest_arguments->len || plan->failed_in;
    EACH (TestFile, file, files) {
        if (!check_selectors(matches, file, g_hash_table_contains(has_own_row, file->path)))
            all = false;
        else if (file->named && !narrowed && !g_hash_table_contains(has_cell, file->path))
            matches_warn(matches, NULL, "%s has no selected case in these columns", file->path);
    }
    check_options(matches, plan, files, results);
    check_rules(matches, plan);
    check_declared_cases(matches, plan);
    check_left_out(plan);
    GPtrArray *warnings = matches->warnings;
    for (guint i = 0; i < MIN(warnings->len, MAX_WARNINGS); i++)
        print_error("warning: %s", (char *)warnings->pdata[i]);
    if (warnings->len > MAX_WARNINGS)
        print_error("warning: and %u more", warnings->len - MAX_WARNINGS);
    return all;
}
