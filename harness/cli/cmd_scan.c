#include "base/array.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/run_args.h"
#include "report/terminal/terminal.h"
#include "session/causes/source_scan.h"
#include "session/upgrade.h"

#include <stdio.h>

#define SUMMARY                                                                                    \
    "Reads Python files and notebooks, without running them, and lists the lines that work on\n"   \
    "the old Paddle and would not on the new. The comment '# irmatrix: ignore' silences one.\n\n"  \
    "Exit status: 0 nothing found, 1 something found, 2 bad usage or environment."

static void print_items(const GPtrArray *items, guint skipped) {
    char *fence = terminal_fence();
    EACH (WorkItem, item, items)
        terminal_suspect(item);
    terminal_unfence(fence);
    printf("%u suspect%s", items->len, text_plural(items->len));
    if (skipped)
        printf("; %u file%s could not be read", skipped, text_plural(skipped));
    putchar('\n');
}

int scan_main(int argc, char **argv) {
    gboolean as_json = FALSE;
    const GOptionEntry entries[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print the items as JSON"},
        {0},
    };
    g_autoptr(GError) error = NULL;
    Settings settings = run_args_parse_only(
        "[PATH...]", SUMMARY, (const char *[]){"from", "to", NULL}, entries, argc, argv);
    settings.no_requirements = true;
    g_autoptr(GPtrArray) interpreters = upgrade_choose_paddles(&settings, &error);
    char *here[] = {".", NULL};
    g_auto(SourceScan) scan = {0};
    if (!interpreters ||
        !source_scan(interpreters, settings.operands ? settings.operands : here, &scan, &error))
        return exit_usage(error);
    g_autoptr(GPtrArray) items = work_list_of_suspects(scan.suspects);
    if (as_json) {
        g_autoptr(json_t) whole = work_list_to_json(items);
        json_print_line(whole);
    } else {
        print_items(items, scan.skipped);
    }
    return items->len ? EXIT_RED : EXIT_GREEN;
}
