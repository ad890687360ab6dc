#include "cli/commands.h"

#include "base/text.h"
#include "record/record_reader.h"
#include "record/views/baseline.h"
#include "report/page/page.h"
#include "report/terminal/changes.h"
#include "report/terminal/terminal.h"

enum { CELLS_OF_A_KIND = 50 };

static Results *read_pair(const char *old, const char *new, GError **error) {
    g_autoptr(Results) before = results_read(old, error);
    Results *now = before ? results_read(new, error) : NULL;
    if (!now)
        return NULL;
    const char *from = results_only_paddle(before);
    const char *to = results_only_paddle(now);
    if (from && to && from != to)
        text_print_line("Comparing Paddle %s with %s", from, to);
    if (!before->complete)
        print_error("%s is incomplete, so cells that it lacks count as new", old);
    /* Red cells are judged anew against OLD; any other reason for NEW's status stands. */
    if (now->complete && now->exit_status == EXIT_RED && results_judge(now) == EXIT_RED)
        now->exit_status = EXIT_GREEN;
    baseline_set(now, g_steal_pointer(&before), to);
    return now;
}

int diff_main(int argc, char **argv) {
    g_autofree char *html = NULL;
    gboolean all = FALSE;
    const GOptionEntry entries[] = {
        {"html", 0, 0, G_OPTION_ARG_FILENAME, &html,
         "Where to write the page (default: diff.html beside NEW's record)", "FILE"},
        {"all", 0, 0, G_OPTION_ARG_NONE, &all, "Print every changed cell, not 50 of each kind"},
        {0},
    };
    g_autoptr(GError) error = NULL;
    command_parse("OLD NEW",
                  "Compares two runs, each given as its folder or its results.jsonl.\n"
                  "Exits 1 if a cell has regressed or NEW did not run to its end.",
                  entries, &argc, argv);
    if (argc != 3)
        return exit_saying("diff takes two runs, OLD and NEW, each a folder or a results.jsonl");
    g_autoptr(Results) results = read_pair(argv[1], argv[2], &error);
    if (!results)
        return exit_usage(error);
    char *fence = terminal_fence();
    changes_print(results, all ? G_MAXUINT : CELLS_OF_A_KIND);
    terminal_unfence(fence);
    g_autoptr(Summary) summary = summary_new(results);
    if (summary->trouble)
        print_error("%s: %s", argv[2], summary->trouble);

    g_autofree char *folder = results_folder(argv[2]);
    g_autofree char *path = html ? g_strdup(html) : g_build_filename(folder, "diff.html", NULL);
    if ((html || output_check(folder, "diff.html", &error)) &&
        page_write(summary, folder, path, &error))
        text_print_line("Page: %s", path);
    else if (html)
        return exit_usage(error);
    else
        print_error("%s. --html names another place for this page", error->message);
    return summary->green ? EXIT_GREEN : EXIT_RED;
}
