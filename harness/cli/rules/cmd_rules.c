#include "cli/commands.h"

#include "cli/rules/rules_command.h"

int rules_main(int argc, char **argv) {
    static const Command commands[] = {
        {"check", rules_check_main, "Find stale, repeated and broken rules; --fix mends them"},
        {"explain", rules_explain_main,
         "Show what the rules decide for a test, and which line did"},
        {"rename", rules_rename_main, "Rename a test in every rule file and imported list"},
        {"update", rules_update_main, "Make the xfail rules match the last run's failures"},
        {"export", rules_export_main, "Print the disabled tests as a pattern for ctest -E"},
        {0},
    };
    return command_dispatch("Keeps the rules true to the tests.", commands, argc, argv);
}
