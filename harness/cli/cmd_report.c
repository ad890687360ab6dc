#include "cli/commands.h"

#include "base/places.h"
#include "base/text.h"
#include "record/record_reader.h"
#include "record/views/breaks.h"
#include "report/reports.h"

int report_main(int argc, char **argv) {
    g_autofree char *out = NULL;
    const GOptionEntry entries[] = {
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &out, "The run's folder (default: reports/)", "DIR"},
        {0},
    };
    g_autoptr(GError) error = NULL;
    command_parse("[DIR]",
                  "Makes index.html and junit.xml again from a run's results.jsonl and logs.\n"
                  "Exits as that run did; an incomplete one is red.",
                  entries, &argc, argv);
    if (argc > (out ? 1 : 2))
        return exit_saying("report takes one folder; 'irmatrix merge' joins several");
    g_autofree char *path = place_out(argc > 1 ? argv[1] : out);
    g_autofree char *folder = results_folder(path);
    g_autoptr(Results) results = results_read(path, &error);
    if (!results || !reports_write(results, folder, &error))
        return exit_usage(error);
    text_print_line("Wrote %s/index.html and junit.xml", folder);
    if (!results->complete)
        print_error("the record has no end line: the run was killed or is still going");
    return results->exit_status == EXIT_GREEN ? run_judge(results) : results->exit_status;
}
