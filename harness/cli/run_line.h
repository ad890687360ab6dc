/* The command line of run, and of the commands that share its options. */
#pragma once

#include "exec/options.h"
#include "plan/plan.h"

enum { DEFAULT_TIMEOUT = 120 };

typedef struct {
    Choices choices;
    RunOptions options;
    char *out;
    gboolean fail_on_flaky;
    gboolean quiet;
    gboolean failed;
    char *shard;
    char *timings;
    char *hosts;
    char *wrap;
    char *baseline;
    gboolean coverage;
    char **cover;
    char **typed; /* the whole command line after the command's name, before parsing */
} RunLine;

/* Which tables of options a command takes, besides those that choose cells. */
typedef enum {
    TAKES_RUNNING = 1 << 0,   /* retries and the like */
    TAKES_WHOLE_RUN = 1 << 1, /* --hosts, --failed, --debug */
    TAKES_SHARD = 1 << 2,
} Takes;

/* `own` is the command's own options, or NULL. Clear the line even after a failure. */
bool run_line_parse(RunLine *line, const char *operands, const char *summary, Takes takes,
                    const GOptionEntry *own, int argc, char **argv, GError **error);
void run_line_clear(RunLine *line);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunLine, run_line_clear)

/* The plan's files, or those of the line's shard, which is then noted in any header. */
GPtrArray *run_line_files(const RunLine *line, const Plan *plan, json_t *header, GError **error);
