#include "base/array.h"
#include "base/places.h"
#include "base/text.h"
#include "cli/rules/rules_command.h"
#include "rules/lint/lint.h"

static GPtrArray *find_warnings(const Rules *rules, const TestIndex *tests) {
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *today = g_date_time_format(now, "%F");
    return lint_rules(rules, tests, today);
}

static void print_lists(const RulesCommand *command) {
    EACH (List, imported, command->rules->lists)
        rules_command_say(command, "%5u  %s%s%s", imported->entries->len, imported->path,
                          imported->name ? ":" : "", imported->name ? imported->name : "");
}

static void print_warning(const RulesCommand *command, const Warning *warning, const char *kind) {
    rules_command_say(command, "%s: %s: %s", location_name(warning->where), kind, warning->message);
}

static Rules *fix(RulesCommand *command, int *count, GError **error) {
    if (!command->tests->tests->len)
        return fail_null(error, "there is no test file under %s, so --fix would remove every rule",
                         place_root());
    g_autoptr(GPtrArray) warnings = find_warnings(command->rules, command->tests);
    g_autoptr(GPtrArray) cured = g_ptr_array_new();
    EACH (Warning, warning, warnings)
        if (lint_fix(warning, command->edits))
            g_ptr_array_add(cured, warning);
    Rules *fixed = rules_command_commit(command, error);
    if (!fixed)
        return NULL;
    EACH (Warning, warning, cured)
        print_warning(command, warning, command->dry_run ? "would fix" : "fixed");
    *count = (int)cured->len;
    return fixed;
}

static void print_summary(const RulesCommand *command, const GPtrArray *warnings, int fixed) {
    int curable = 0;
    EACH (Warning, warning, warnings)
        curable += warning->remove || warning->mend;
    g_autoptr(GString) line = g_string_new(NULL);
    guint rules = command->rules->rules->len;
    guint lists = command->rules->lists->len;
    guint tests = command->tests->tests->len;
    g_string_printf(line, "%u rule%s, %u list%s, %u test file%s: %u warning%s", rules,
                    text_plural(rules), lists, text_plural(lists), tests, text_plural(tests),
                    warnings->len, text_plural(warnings->len));
    if (fixed)
        g_string_append_printf(line, " left, %d %s", fixed, command->dry_run ? "to fix" : "fixed");
    if (curable)
        g_string_append_printf(line, "; --fix mends %d", curable);
    rules_command_say(command, "%s", line->str);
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
    g_auto(RulesCommand) command = {0};
    g_autoptr(GError) error = NULL;
    if (!rules_command_open(&command, usage, entries, &argc, argv, &error))
        return exit_usage(error);
    if (!command.rules->files->len)
        return exit_saying("there is no rule file; 'irmatrix init' writes some");
    if (command.dry_run && !fixing)
        return exit_saying("--dry-run shows what --fix would do; give both");
    if (lists)
        print_lists(&command);
    int fixed = 0;
    g_autoptr(Rules) after = fixing ? fix(&command, &fixed, &error) : NULL;
    if (error)
        return exit_usage(error);
    g_autoptr(GPtrArray) warnings = find_warnings(after ? after : command.rules, command.tests);
    EACH (Warning, warning, warnings)
        print_warning(&command, warning, "warning");
    print_summary(&command, warnings, fixed);
    return strict && (warnings->len || (fixed && command.dry_run)) ? EXIT_RED : EXIT_GREEN;
}
