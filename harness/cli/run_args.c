#include "cli/run_args.h"

#include "base/places.h"
#include "cli/command.h"
#include "cli/run_option_tables.h"
#include "env/cores.h"

enum { DEFAULT_MAX_RETRIED = 50, MAX_JOBS = 1024, MAX_TRIES = 10000 };

static bool within(int value, int least, int most, const char *option, GError **error) {
    return (value >= least && value <= most) ||
           fail(error, "%s takes a number from %d to %d", option, least, most);
}

bool run_args_finish(RunArgs *args, GError **error) {
    RunOptions *options = &args->options;
    if (args->wrap && !g_shell_parse_argv(args->wrap, NULL, &options->wrapper, error))
        return false;
    options->debug |= args->wrap != NULL;
    args->failed |= args->still_failing;
    Settings *selection = &args->selection;
    if (selection->changed && (selection->no_trace || args->failed || options->debug ||
                               args->hosts || args->coverage || args->cover))
        return fail(
            error,
            "--changed does not go with --failed, --still-failing, --debug, --hosts, --coverage or "
            "--no-trace; leave one of them out");
    selection->no_trace |= options->debug || args->coverage || args->cover;
    options->traces_programs = selection->changed;
    args->out_folder = place_out(args->out);
    return within(options->jobs, 1, MAX_JOBS, "-j", error) &&
           within(options->retries, 0, MAX_TRIES, "--retries", error) &&
           within(options->max_retried, 0, G_MAXINT, "--most-retried", error) &&
           within(options->repeat, 1, MAX_TRIES, "--repeat", error);
}

RunArgs run_args_defaults(void) {
    return (RunArgs){
        .selection.timeout = DEFAULT_TIMEOUT,
        .options = {.jobs = cores_available(), .max_retried = DEFAULT_MAX_RETRIED, .repeat = 1}};
}

bool run_args_parse(RunArgs *args, const char *operands, const char *summary, OptionGroups groups,
                    const GOptionEntry *own, int argc, char **argv, GError **error) {
    *args = run_args_defaults();
    args->argv = g_strdupv(argv + 1);
    if (!run_option_tables_parse(args, operands, summary, groups, own, &argc, argv, error))
        return false;
    args->selection.operands = argc > 1 ? g_strdupv(argv + 1) : NULL;
    return run_args_finish(args, error);
}

void run_args_clear(RunArgs *args) {
    Settings *selection = &args->selection;
    char **vectors[] = {selection->operands,
                        selection->rules,
                        selection->pythons,
                        selection->paddles,
                        selection->modes,
                        selection->to_static,
                        selection->keywords,
                        args->options.wrapper,
                        args->argv,
                        args->cover,
                        selection->withs,
                        selection->paths,
                        selection->pytest_arguments};
    char *texts[] = {selection->platform, selection->isolation, args->out,       args->shard,
                     args->timings,       args->hosts,          args->wrap,      args->baseline,
                     selection->marks,    selection->cwd,       args->out_folder};
    for (size_t i = 0; i < G_N_ELEMENTS(vectors); i++)
        g_strfreev(vectors[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
}
