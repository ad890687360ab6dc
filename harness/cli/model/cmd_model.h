/* What the `irmatrix model` commands share. */
#pragma once

#include "base/json.h"
#include "cli/command.h"
#include "model/findings.h"
#include "session/models/inputs.h"

CommandMain model_inspect_main, model_diff_main, model_convert_main, model_check_main;

/* The options that say which files a PATH means. */
typedef struct {
    char *mode, *model_filename, *params_filename;
} ModelOptions;

void model_options_clear(ModelOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ModelOptions, model_options_clear)

/* Appends them to an array of GOptionEntry. `check` has the --mode of a run instead. */
void model_add_options(ModelOptions *options, bool with_mode, GArray *entries);
void model_add_input_options(InputOptions *inputs, GArray *entries);

/* A zero-terminated array of GOptionEntry that starts with `own`, which may be NULL. */
GArray *model_entries(const GOptionEntry *own);

/* Without --mode, `choice` says what to do with a prefix that has both formats. */
Model *model_open_typed(const char *path, const ModelOptions *options, FormatChoice choice,
                        GError **error);

/* Prints a line, with whatever control characters a model's names brought made visible. */
void model_say(const char *format, ...) G_GNUC_PRINTF(1, 2);

void model_print_finding(const ModelFinding *finding);
void model_print_json(const json_t *value);
