/* What the `irmatrix model` commands share. */
#pragma once

#include "base/json.h"
#include "cli/commands.h"
#include "model/findings.h"
#include "session/models/model_job.h"

/* The options that say which files a PATH means. */
typedef struct {
    char *mode, *model_filename, *params_filename;
} ModelOptions;

void model_options_clear(ModelOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ModelOptions, model_options_clear)

/* The options of a command, for g_free: its own, those of a PATH, and those of any `inputs`.
 * `check` has the --mode of a run in place of a PATH's. Only `options` is needed. */
GOptionEntry *model_entries(const GOptionEntry *own, ModelOptions *options, bool with_mode,
                            InputOptions *inputs);

/* Without --mode, `choice` says what to do with a prefix that has both formats. */
Model *model_open_typed(const char *path, const ModelOptions *options, FormatChoice choice,
                        GError **error);

/* Prints a line, with whatever control characters a model's names brought made visible. */
void model_say(const char *format, ...) G_GNUC_PRINTF(1, 2);

void model_print_finding(const ModelFinding *finding);
