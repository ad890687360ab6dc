#include "cli/rules/rules_command.h"

#include "base/array.h"
#include "base/text.h"

#include <unistd.h>

bool rules_command_open(RulesCommand *command, RulesUsage usage, const GOptionEntry *entries,
                        int *argc, char **argv, GError **error) {
    const GOptionEntry shared[] = {
        {"dry-run", 'n', 0, G_OPTION_ARG_NONE, &command->dry_run,
         "Print the changes as a diff, and write nothing"},
        {"rules", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &command->sources,
         "Rule files to read; repeatable (default: rules/*.rules)", "FILE|DIR"},
        {0},
    };
    const OptionTable tables[] = {{"Options:", entries}, {"Options:", shared + !usage.edits}, {0}};
    command_parse_tables(usage.operands, usage.summary, tables, argc, argv);
    if (*argc - 1 < usage.fewest || *argc - 1 > usage.most)
        return fail(error, "%s; write: %s [OPTION...] %s",
                    *argc - 1 < usage.fewest ? "an operand is missing" : "too many operands",
                    g_get_prgname(), usage.operands);
    if (!rules_command_load(command, error))
        return false;
    command->tests = test_index_scan(command->rules);
    return true;
}

bool rules_command_load(RulesCommand *command, GError **error) {
    g_clear_pointer(&command->edits, edits_free);
    g_clear_pointer(&command->rules, rules_free);
    if (!(command->rules = rules_load(command->sources, error)))
        return false;
    command->edits = edits_new(command->rules);
    return true;
}

void rules_command_clear(RulesCommand *command) {
    g_strfreev(command->sources);
    g_clear_pointer(&command->edits, edits_free);
    g_clear_pointer(&command->tests, test_index_free);
    g_clear_pointer(&command->rules, rules_free);
}

Rules *rules_command_commit(RulesCommand *command, GError **error) {
    g_autoptr(GPtrArray) changes = edits_changes(command->edits);
    g_autoptr(Rules) after = changes_load(command->rules, changes, error);
    if (!after) {
        g_prefix_error(error, "no file was changed, since the result would not load: ");
        return NULL;
    }
    if (command->dry_run) {
        g_autofree char *diff = changes_diff(changes);
        g_autofree char *shown = isatty(STDOUT_FILENO) ? text_printable(diff, -1) : NULL;
        fputs(shown ? shown : diff, stdout);
        return g_steal_pointer(&after);
    }
    if (!changes_write(changes, error))
        return NULL;
    EACH (FileChange, change, changes)
        rules_command_say(command, "Wrote %s", change->path);
    return g_steal_pointer(&after);
}

void rules_command_say(const RulesCommand *command, const char *format, ...) {
    g_autofree char *line = TEXT_FROM_FORMAT(format);
    g_autofree char *shown = text_one_line(line);
    if (command->dry_run)
        fflush(stdout);
    fprintf(command->dry_run ? stderr : stdout, "%s\n", shown);
}
