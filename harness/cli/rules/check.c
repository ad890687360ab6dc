#include "upkeep/check.h"
#include "base/list.h"
#include "base/places.h"
#include "base/text.h"
#include "cli/rules/session.h"

static GPtrArray *find_warnings(const Rules *rules, const Inventory *inventory) {
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *today = g_date_time_format(now, "%F");
    return check_rules(rules, inventory, today);
}

static void print_lists(const RulesSession *session) {
    EACH (List, imported, session->rules->lists)
        rules_session_say(session, "%5u  %s%s%s", imported->entries->len, imported->path,
                          imported->name ? ":" : "", imported->name ? imported->name : "");
}

static void print_warning(const RulesSession *session, const Warning *warning, const char *kind) {
    rules_session_say(session, "%s: %s: %s", location_name(warning->where), kind, warning->message);
}

static Rules *fix(RulesSession *session, int *count, GError **error) {
    if (!session->inventory->tests->len) {
        fail(error, "there is no test file under %s, so --fix would remove every rule",
             place_root());
        return NULL;
    }
    g_autoptr(GPtrArray) warnings = find_warnings(session->rules, session->inventory);
    g_autoptr(GPtrArray) cured = g_ptr_array_new();
    EACH (Warning, warning, warnings)
        if (check_fix(warning, session->edits))
            g_ptr_array_add(cured, warning);
    Rules *fixed = rules_session_commit(session, error);
    EACH (Warning, warning, fixed ? cured : NULL)
        print_warning(session, warning, session->dry_run ? "would fix" : "fixed");
    *count = (int)cured->len;
    return fixed;
}

static void print_summary(const RulesSession *session, const GPtrArray *warnings, int fixed) {
    int curable = 0;
    EACH (Warning, warning, warnings)
        curable += warning->remove || warning->mend;
    g_autoptr(GString) line = g_string_new(NULL);
    guint rules = session->rules->rules->len;
    guint lists = session->rules->lists->len;
    guint tests = session->inventory->tests->len;
    g_string_printf(line, "%u rule%s, %u list%s, %u test file%s: %u warning%s", rules,
                    text_plural(rules), lists, text_plural(lists), tests, text_plural(tests),
                    warnings->len, text_plural(warnings->len));
    if (fixed)
        g_string_append_printf(line, " left, %d %s", fixed, session->dry_run ? "to fix" : "fixed");
    if (curable)
        g_string_append_printf(line, "; --fix mends %d", curable);
    rules_session_say(session, "%s", line->str);
}

int rules_check_main(int argc, char **argv) {
    gboolean strict = FALSE;
    gboolean fixing = FALSE;
    gboolean lists = FALSE;
    const GOptionEntry entries[] = {
        {"strict", 0, 0, G_OPTION_ARG_NONE, &strict, "Exit 1 if there is a warning"},
        {"fix", 0, 0, G_OPTION_ARG_NONE, &fixing,
         "Remove stale and repeated entries, and mend broken lists"},
        {"lists", 0, 0, G_OPTION_ARG_NONE, &lists, "Also print the size of each imported list"},
        {0},
    };
    RulesUsage usage = {"", 0, 0, true,
                        "Checks the rules and their lists against the test files under the root.\n"
                        "No test is imported."};
    g_auto(RulesSession) session = {0};
    g_autoptr(GError) error = NULL;
    if (!rules_session_open(&session, usage, entries, &argc, argv, &error))
        return refuse(error);
    if (!session.rules->files->len || (session.dry_run && !fixing)) {
        complain(session.rules->files->len ? "--dry-run shows what --fix would do; give both"
                                           : "there is no rule file; 'irmatrix init' writes some");
        return EXIT_USAGE;
    }
    if (lists)
        print_lists(&session);
    int fixed = 0;
    g_autoptr(Rules) after = fixing ? fix(&session, &fixed, &error) : NULL;
    if (error)
        return refuse(error);
    g_autoptr(GPtrArray) warnings = find_warnings(after ? after : session.rules, session.inventory);
    EACH (Warning, warning, warnings)
        print_warning(&session, warning, "warning");
    print_summary(&session, warnings, fixed);
    return strict && (warnings->len || (fixed && session.dry_run)) ? EXIT_RED : EXIT_GREEN;
}
