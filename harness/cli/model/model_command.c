#include "cli/model/model_command.h"

#include "base/text.h"

void model_options_clear(ModelOptions *options) {
    g_free(options->mode);
    g_free(options->model_filename);
    g_free(options->params_filename);
}

GOptionEntry *model_entries(const GOptionEntry *own, ModelOptions *options, bool with_mode,
                            InputOptions *inputs) {
    GArray *entries = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    for (; own && own->long_name; own++)
        g_array_append_vals(entries, own, 1);
    const GOptionEntry table[] = {
        {"model-filename", 0, 0, G_OPTION_ARG_FILENAME, &options->model_filename,
         "The graph's file in the folder PATH", "NAME"},
        {"params-filename", 0, 0, G_OPTION_ARG_FILENAME, &options->params_filename,
         "The combined parameter file, beside the graph", "NAME"},
        {"mode", 0, 0, G_OPTION_ARG_FILENAME, &options->mode,
         "Resolve a prefix as Paddle does: legacy or pt to .pdmodel, pir to .json", "MODE"},
    };
    g_array_append_vals(entries, table, G_N_ELEMENTS(table) - !with_mode);
    if (inputs) {
        const GOptionEntry more[] = {
            {"input", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &inputs->files,
             "Feed an array from a .npy file, or those of a .npz; repeatable", "[NAME=]FILE"},
            {"shape", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &inputs->shapes,
             "A random input's shape, as in x=1,3,48,192; repeatable", "[NAME=]N,..."},
            {"seed", 0, 0, G_OPTION_ARG_INT, &inputs->seed, "Seed of random inputs (default: 0)",
             "N"},
            {"rtol", 0, 0, G_OPTION_ARG_DOUBLE, &inputs->rtol,
             "Relative tolerance (default for outputs: 1e-4)", "X"},
            {"atol", 0, 0, G_OPTION_ARG_DOUBLE, &inputs->atol,
             "Absolute tolerance (default for outputs: 1e-5 of the largest element)", "X"},
        };
        g_array_append_vals(entries, more, G_N_ELEMENTS(more));
    }
    return (GOptionEntry *)g_array_free(entries, FALSE);
}

Model *model_open_typed(const char *path, const ModelOptions *options, FormatChoice choice,
                        GError **error) {
    static const char *const modes[] = {"legacy", "pt", "pir", NULL};
    if (options->mode && !g_strv_contains(modes, options->mode)) {
        g_autofree char *hint = text_suggest(options->mode, modes);
        fail(error, "unknown mode '%s'; %s", options->mode, hint);
        return NULL;
    }
    ModelQuery query = {options->mode ? CHOOSE_REQUIRE : choice,
                        g_strcmp0(options->mode, "pir") == 0 ? FORMAT_PIR : FORMAT_LEGACY,
                        options->model_filename, options->params_filename};
    return model_open(path, &query, error);
}

void model_say(const char *format, ...) {
    g_autofree char *line = TEXT_FROM_FORMAT(format);
    text_print_line("%s", g_strchomp(line));
}

static void say_wrapped(const char *label, const char *text) {
    enum { WIDTH = 88 };
    for (; *text; label = "") {
        size_t length = strcspn(text, " ");
        while (text[length] && length + 1 + strcspn(text + length + 1, " ") <= WIDTH)
            length += 1 + strcspn(text + length + 1, " ");
        model_say("    %-6s%.*s", label, (int)length, text);
        text += length + (text[length] == ' ');
    }
}

void model_print_finding(const ModelFinding *finding) {
    model_say("  %s: %s", severity_name(finding->severity), finding->id);
    say_wrapped("why", finding->message);
    say_wrapped("cure", finding->cure);
}
