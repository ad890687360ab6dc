#include "base/array.h"
#include "base/glob.h"
#include "base/places.h"
#include "base/text.h"
#include "rules/after.h"
#include "rules/lint/case_names.h"
#include "rules/lint/lint_context.h"
#include "rules/scope.h"

static void warning_free(void *warning) {
    g_free(((Warning *)warning)->message);
    g_free(warning);
}

/* The search passes over hidden folders, all outside the root and files that only pytest's plugins
 * know, but a run can name them. */
static bool exists_unsearched(const char *literal) {
    return strpbrk(literal, "/.") && place_is(literal, G_FILE_TEST_IS_REGULAR);
}

static bool is_external(const Rules *rules, const Pattern *pattern) {
    g_autofree char *literal = glob_literal(pattern->file_glob);
    EACH (Pattern, other, rules->patterns) {
        if (other->rule->action != ACTION_EXTERNAL)
            continue;
        if (literal ? glob_matches(other->file_glob, literal)
                    : glob_matches(pattern->file_glob, other->file_glob) ||
                          glob_matches(other->file_glob, pattern->file_glob))
            return true;
    }
    return false;
}

/* What a pattern that matches nothing may have meant: a folder's files, Windows' way of writing a
 * path, or a name that is spelled much the same. */
static char *guess_meaning(const TestIndex *tests, const char *glob) {
    g_autofree char *slashed = g_strdelimit(g_strdup(glob), "\\", '/');
    g_autofree char *below = g_build_filename(slashed, "*", NULL);
    if (!strchr(glob, '\\') && !place_is(slashed, G_FILE_TEST_IS_DIR))
        return test_index_nearest(tests, glob);
    g_autoptr(GPtrArray) same = test_index_find(tests, slashed);
    g_autoptr(GPtrArray) inside = test_index_find(tests, below);
    return g_strdup(same->len ? slashed : inside->len ? below : NULL);
}

static Warning *warn_stale(LintContext *lint, const Pattern *pattern, const char *what,
                           const char *meant, const char *otherwise) {
    const char *text = pattern_text(pattern);
    return meant ? lint_warn(lint, pattern->where, "'%s' matches no %s; did you mean '%s'?", text,
                             what, meant)
                 : lint_warn(lint, pattern->where, "'%s' matches no %s; %s", text, what, otherwise);
}

static void check_file_name(LintContext *lint, const Pattern *pattern) {
    g_autofree char *literal = glob_literal(pattern->file_glob);
    if ((literal && exists_unsearched(literal)) || is_external(lint->rules, pattern))
        return;
    g_autofree char *meant = guess_meaning(lint->tests, pattern->file_glob);
    warn_stale(lint, pattern, "test", meant, "remove it, or declare it with 'external'")->remove =
        pattern;
}

static void free_names(void *names) {
    if (names)
        g_ptr_array_unref(names);
}

static GPtrArray *names_in(GHashTable *known, const char *path) {
    if (!g_hash_table_contains(known, path)) {
        g_autofree char *source = g_str_has_suffix(path, ".py") ? source_read(path, NULL) : NULL;
        g_hash_table_insert(known, g_strdup(path),
                            source ? case_names_possible(source_start(source)) : NULL);
    }
    return g_hash_table_lookup(known, path);
}

static bool matches_any(const char *glob, const GPtrArray *names) {
    EACH (char, name, names)
        if (glob_matches(glob, name))
            return true;
    return false;
}

static void check_case_name(LintContext *lint, const Pattern *pattern, GHashTable *known) {
    if (g_str_equal(pattern->case_glob, "script"))
        return;
    /* Parameters and the numbers of repeated names are not in the source. */
    g_autofree char *glob = g_strndup(pattern->case_glob, strcspn(pattern->case_glob, "[#"));
    g_autofree char *as_class = g_strconcat(glob, ".*", NULL);
    g_autofree char *as_method = g_strconcat("*.", glob, NULL);
    /* A class's bare name is the row of its teardown, which can only be expected to fail. */
    bool names_rows = pattern->rule->action == ACTION_XFAIL;
    GPtrArray *names = NULL;
    EACH (char, path, lint->files->pdata[pattern->order])
        if (!*glob || !(names = names_in(known, path)) || matches_any(glob, names) ||
            (names_rows && matches_any(as_class, names)))
            return;
    const char *meant = matches_any(as_class, names)    ? as_class
                        : matches_any(as_method, names) ? as_method
                                                        : NULL;
    if (!meant && names)
        meant = text_nearest_in(glob, names);
    warn_stale(lint, pattern, "test case", meant, "cases are named Class.method");
}

static void check_folder(LintContext *lint, const Rule *rule, const char *folder) {
    if (folder && !place_is(folder, G_FILE_TEST_EXISTS))
        lint_warn(lint, rule->where, "there is no folder '%s'; write it from the root", folder);
}

/* Upstream gives its reasons in the lists, so a rule that imports one needs none. */
static void check_rule(LintContext *lint, const Rule *rule, const char *today) {
    if (rule->action == ACTION_DISABLE && !*rule->reason && !rule->list)
        lint_warn(lint, rule->where, "disable has no reason; add one after a '#'");
    if (rule->until && strcmp(rule->until, today) < 0)
        lint_warn(lint, rule->where,
                  "%s is past its date, until=%s; mend the test and remove the rule, or move "
                  "the date",
                  ACTION_NAMES[rule->action], rule->until);
    if (!scope_is_possible(lint->rules, rule))
        lint_warn(lint, rule->where,
                  "contradictory conditions: all must hold, and these never do; for \"or\" use a "
                  "comma, as in mode=legacy,pir");
    if (rule->action == ACTION_PATH)
        EACH (char, folder, rule->arguments)
            check_folder(lint, rule, folder);
    check_folder(lint, rule,
                 rule->action == ACTION_TESTPATH ? rule->subject : rule_cwd_folder(rule));
}

static void check_patterns(LintContext *lint) {
    g_autoptr(GHashTable) known = table_by_string(free_names);
    EACH (Pattern, pattern, lint->rules->patterns) {
        const GPtrArray *files = lint->files->pdata[pattern->order];
        if (!files->len && pattern->rule->action != ACTION_EXTERNAL)
            check_file_name(lint, pattern);
        if (files->len && pattern->case_glob)
            check_case_name(lint, pattern, known);
        lint_overlaps(lint, pattern);
    }
}

/* One circle can be entered at each of its files, so a rule gets one warning. */
static void check_order(LintContext *lint) {
    g_autoptr(AfterGraph) graph = after_graph_new(lint->rules, lint->tests);
    g_autoptr(GHashTable) warned = g_hash_table_new(NULL, NULL);
    EACH (Pattern, pattern, lint->rules->patterns) {
        if (pattern->rule->action != ACTION_AFTER)
            continue;
        EACH (char, path, lint->files->pdata[pattern->order]) {
            g_autoptr(GError) error = NULL;
            const Rule *blamed;
            if (!after_graph_links(graph, g_intern_string(path), &blamed, &error) &&
                g_hash_table_add(warned, (Rule *)blamed))
                lint_warn(lint, blamed->where, "%s", error->message);
        }
    }
}

static int compare_warnings(const void *first, const void *second) {
    const Warning *a = *(Warning *const *)first;
    const Warning *b = *(Warning *const *)second;
    int order = strcmp(a->where.file, b->where.file);
    order = order ? order : a->where.line - b->where.line;
    return order ? order : strcmp(a->message, b->message);
}

static const void *cured_thing(const Warning *warning) {
    if (!warning->remove)
        return warning->mend;
    return warning->remove->entry ? (const void *)warning->remove->entry : warning->remove;
}

/* A list that two rules import is still one list. */
static void drop_repeats(GPtrArray *warnings) {
    for (guint i = warnings->len; i-- > 1;)
        if (compare_warnings(&warnings->pdata[i - 1], &warnings->pdata[i]) == 0 &&
            cured_thing(warnings->pdata[i - 1]) == cured_thing(warnings->pdata[i]))
            g_ptr_array_remove_index(warnings, i);
}

GPtrArray *lint_rules(const Rules *rules, const TestIndex *tests, const char *today) {
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_file =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    LintContext lint = {rules, tests, files, by_file, g_ptr_array_new_with_free_func(warning_free)};
    while (files->len < rules->patterns->len)
        g_ptr_array_add(files, g_ptr_array_new());
    EACH (char, path, tests->all) {
        GPtrArray *patterns = rules_for_file(rules, path);
        g_hash_table_insert(by_file, path, patterns);
        EACH (Pattern, pattern, patterns)
            g_ptr_array_add(files->pdata[pattern->order], path);
    }

    EACH (Rule, rule, rules->rules)
        check_rule(&lint, rule, today);
    check_patterns(&lint);
    check_order(&lint);
    EACH (List, imported, rules->lists)
        EACH (ListFlaw, flaw, imported->flaws)
            lint_warn(&lint, (Location){imported->path, flaw->line}, "%s", flaw->message)->mend =
                flaw;
    g_ptr_array_sort(lint.warnings, compare_warnings);
    drop_repeats(lint.warnings);
    return lint.warnings;
}

bool lint_fix(const Warning *warning, Edits *edits) {
    if (warning->remove)
        edits_remove(edits, warning->remove);
    if (warning->mend)
        edits_replace(edits, warning->where.file, warning->mend->span, warning->mend->mended);
    return warning->remove || warning->mend;
}
