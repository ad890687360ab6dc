#include "base/array.h"
#include "base/places.h"
#include "cli/commands.h"
#include "session/recorded_run.h"

#define SUMMARY                                                                                    \
    "Joins the results, logs and coverage of several runs or shards into one.\n"                   \
    "It is red if a shard is missing or was cut short."

static bool spares_inputs(const MergeInputs *parts, const char *out, GError **error) {
    g_autofree char *real_out = realpath(out, NULL);
    EACH (char, folder, parts->folders) {
        g_autofree char *real = realpath(folder, NULL);
        if (g_strcmp0(real, real_out) == 0)
            return fail(error, "%s is to be merged, so it cannot be written; choose another --out",
                        folder);
    }
    return true;
}

int merge_main(int argc, char **argv) {
    g_autofree char *out = NULL;
    const GOptionEntry entries[] = {
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &out, "Where the whole goes (default: reports/)",
         "DIR"},
        {0},
    };
    g_autoptr(GError) error = NULL;
    command_parse("DIR...", SUMMARY, entries, &argc, argv);
    if (argc < 2)
        return exit_saying(
            "merge needs the output folders to join, as in: irmatrix merge shard-*/ --out all");
    g_autofree char *folder = place_out(out);
    g_autoptr(MergeInputs) parts = merge_inputs_read(argv + 1, &error);
    if (!parts || !spares_inputs(parts, folder, &error))
        return exit_usage(error);
    RunInfo info = merge_inputs_info(parts);
    return recorded_merge(parts, &info, folder);
}
