/* `rules rename` and `rules update`. */
#include "base/array.h"
#include "base/places.h"
#include "base/text.h"
#include "cli/rules/rules_command.h"
#include "record/record_reader.h"
#include "rules/edit/rename.h"
#include "rules/edit/update.h"

/* A path is typed from the working directory, and a stem or a case as it is. */
static char *name_from_root(const char *typed) {
    const char *split = strstr(typed, "::");
    g_autofree char *file = g_strndup(typed, split ? (size_t)(split - typed) : strlen(typed));
    if (!strchr(file, '/'))
        return g_strdup(typed);
    g_autofree char *path = place_in_root(file);
    return g_strconcat(strchr(path, '/') ? "" : "./", path, g_str_has_suffix(file, "/") ? "/" : "",
                       split, NULL);
}

int rules_rename_main(int argc, char **argv) {
    RulesUsage usage = {
        "OLD NEW", 2, 2, true,
        "Renames a test in every rule file and imported list. A name is a stem, a\n"
        "path, FILE::CLASS, FILE::CASE or FOLDER/. The test's own file is not moved."};
    g_auto(RulesCommand) command = {0};
    g_autoptr(GError) error = NULL;
    if (!rules_command_open(&command, usage, NULL, &argc, argv, &error))
        return exit_usage(error);
    g_autofree char *old = name_from_root(argv[1]);
    g_autofree char *now = name_from_root(argv[2]);
    g_autoptr(GPtrArray) notes = array_of_strings();
    if (!rename_test(command.rules, command.tests, old, now, command.edits, notes, &error))
        return exit_usage(error);
    g_autoptr(Rules) after = rules_command_commit(&command, &error);
    if (!after)
        return exit_usage(error);
    EACH (char, note, notes)
        rules_command_say(&command, "%s", note);
    return EXIT_GREEN;
}

/* Without --rules, the rules to update are those that the run had. */
static bool recall_rules(RulesCommand *command, const Results *results, GError **error) {
    Settings recalled = DEFAULT_SETTINGS;
    run_info_recall(&results->info, &recalled);
    if (command->sources || !recalled.rules)
        return true;
    command->sources = g_strdupv(recalled.rules);
    return rules_command_load(command, error);
}

/* New rules must land in a file that the same --rules will load again. */
static char *choose_target(const RulesCommand *command, const char *typed, GError **error) {
    const char *last =
        command->sources ? command->sources[g_strv_length(command->sources) - 1] : NULL;
    g_autofree char *inside = last && g_file_test(last, G_FILE_TEST_IS_DIR)
                                  ? g_build_filename(last, "expected.rules", NULL)
                                  : g_strdup(last);
    g_autofree char *target =
        typed || inside ? place_in_root(typed ? typed : inside) : g_strdup(EXPECTED_RULES);
    if (place_is(target, G_FILE_TEST_EXISTS) ? array_has_string(command->rules->files, target)
                                             : g_str_has_suffix(target, ".rules"))
        return g_steal_pointer(&target);
    return fail_null(
        error, "%s is not one of the rule files; give --rules for it, or a new NAME.rules", target);
}

static int report_update(const RulesCommand *command, const Rules *after, const Results *results,
                         RuleCounts counts) {
    g_autoptr(GPtrArray) red = update_still_red(after, results);
    EACH (Cell, cell, red) {
        g_autofree char *id = cell_id(cell);
        rules_command_say(command, "still red: %s in %s is %s%s%s", id, column_name(cell->column),
                          verdict_name(cell->outcome.verdict), cell->rule ? "; see " : "",
                          cell->rule ? cell->rule : "");
    }
    if (counts.added || counts.removed)
        rules_command_say(command, "%d xfail rule%s added, %d removed", counts.added,
                          text_plural(counts.added), counts.removed);
    else
        rules_command_say(command, "No xfail rule needs to change");
    return red->len ? EXIT_RED : EXIT_GREEN;
}

int rules_update_main(int argc, char **argv) {
    g_autofree char *out = NULL;
    g_autofree char *to = NULL;
    const GOptionEntry entries[] = {
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &out, "The run's folder (default: reports/)", "DIR"},
        {"to", 0, 0, G_OPTION_ARG_FILENAME, &to, "Where new rules go (default: " EXPECTED_RULES ")",
         "FILE"},
        {0},
    };
    RulesUsage usage = {
        "[DIR]", 0, 1, true,
        "Writes the last run's failures as the fewest xfail rules that cover exactly\n"
        "them, and narrows or removes the rules of cells that pass now."};
    g_auto(RulesCommand) command = {0};
    g_autoptr(GError) error = NULL;
    if (!rules_command_open(&command, usage, entries, &argc, argv, &error))
        return exit_usage(error);
    g_autofree char *folder = place_out(argc > 1 ? argv[1] : out);
    g_autoptr(Results) results = results_read(folder, &error);
    g_autofree char *target = results && recall_rules(&command, results, &error)
                                  ? choose_target(&command, to, &error)
                                  : NULL;
    RuleCounts counts = {0};
    if (!target || !update_rules(command.rules, command.tests, results, target, command.edits,
                                 &counts, &error))
        return exit_usage(error);
    g_autoptr(Rules) after = rules_command_commit(&command, &error);
    return after ? report_update(&command, after, results, counts) : exit_usage(error);
}
