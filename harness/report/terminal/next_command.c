#include "report/terminal/next_command.h"

#include "base/text.h"
#include "record/views/breaks.h"
#include "report/terminal/terminal_style.h"

#include <errno.h>
#include <stdio.h>

static void add_words(GString *command, char **words) {
    EACH_TEXT (word, words) {
        g_autofree char *quoted = text_shell_word(*word);
        g_string_append_printf(command, " %s", quoted);
    }
}

static void print_command(const char *purpose, const char *name, const Settings *settings) {
    g_autoptr(GString) command = g_string_new(NULL);
    add_words(command, (char *[]){program_invocation_name, (char *)name, NULL});
    add_words(command, settings->operands);
    EACH_OPTION (option)
        add_words(command, settings_words(settings, option));
    printf("\n%s\n", purpose);
    style_line(STYLE_BOLD, " %s", command->str);
}

static void print_for_ci(Settings next, const Results *results) {
    const RunInfo *info = &results->info;
    PaddleInfo newer = run_info_paddle(info, info->to);
    settings_set(&next, option_named(newer.chosen_by[0]), newer.chosen_by[1], NULL);
    next.withs = next.paddles ? next.withs : NULL;
    next.modes = run_info_modes(info);
    next.auto_setup = !next.no_requirements;
    if (next.no_requirements) {
        next.cwd = info->settings.cwd;
        next.paths = info->settings.paths;
    }
    next.from = next.to = NULL;
    next.no_requirements = next.no_compare_values = false;
    g_autoptr(Breaks) breaks = breaks_new(results);
    print_command(breaks->failed->len
                      ? "Run this in CI, once you have mended what was failing before, or have "
                        "accepted it with `irmatrix rules update` after a first run:"
                      : "To keep it so, run this in CI:",
                  "run", &next);
}

void next_command_print(const Settings *typed, const Results *results, int status) {
    if (typed->shard || (status != EXIT_GREEN && status != EXIT_RED))
        return;
    Settings next = *typed;
    next.diff = next.fix = next.failed = next.still_failing = false;
    bool has_patch = typed->diff && json_get_integer(results->edits, "edits");
    if (status == EXIT_GREEN && !has_patch) {
        print_for_ci(next, results);
    } else if (results->edits && !has_patch) {
        print_command("Mend the lines that are left, and then run:", "upgrade", &next);
    } else {
        next.fix = true;
        next.no_compare_values = next.coverage = false;
        print_command("To make the edits that prove to work on both Paddles, run:", "upgrade",
                      &next);
    }
}
