/* The command line of run, and of the commands that share its options. */
#pragma once

#include "plan/plan.h"
#include "runner/run_options.h"

enum { DEFAULT_TIMEOUT = 120 };

typedef struct {
    Settings selection;
    RunOptions options;
    char *out;
    char *out_folder; /* absolute */
    gboolean fail_on_flaky;
    gboolean quiet;
    gboolean verbose;
    gboolean failed; /* also set by --still-failing */
    gboolean still_failing;
    char *shard;
    gboolean allow_empty;
    char *timings;
    char *hosts;
    char *wrap;
    char *baseline;
    gboolean coverage;
    char **cover;
    char **argv; /* the whole command line after the command's name, before parsing */
} RunArgs;

/* Which tables of options a command takes, besides those that choose cells. */
typedef enum {
    OPTIONS_RUNNING = 1 << 0,   /* retries and the like */
    OPTIONS_WHOLE_RUN = 1 << 1, /* --hosts, --failed, --debug */
    OPTIONS_SHARD = 1 << 2,
    OPTIONS_COVERAGE = 1 << 3,
} OptionGroups;

/* `own` is the command's own options, or NULL. Clear the arguments even after a failure. */
bool run_args_parse(RunArgs *args, const char *operands, const char *summary, OptionGroups groups,
                    const GOptionEntry *own, int argc, char **argv, GError **error);

/* For a command that fills the struct itself: before that, and after it. */
RunArgs run_args_defaults(void);
bool run_args_finish(RunArgs *args, GError **error);

void run_args_clear(RunArgs *args);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunArgs, run_args_clear)
