#include "base/text.h"
#include "cli/model/model_command.h"
#include "cli/run_args.h"
#include "session/models/check.h"
#include "session/run.h"

#define SUMMARY                                                                                    \
    "Tries each of Paddle's loaders on saved models, in each column, and compares the outputs\n"   \
    "with those of the unoptimised graph, and between columns.\nPATH is a file, a prefix or a "    \
    "folder."

/* The pairs that model_check_prepare takes. */
static GPtrArray *open_models(char **paths, const ModelOptions *options, GError **error) {
    if (!paths)
        return fail_null(error,
                         "model check takes at least one PATH: a file, a prefix or a folder");
    g_autoptr(GPtrArray) models = g_ptr_array_new_with_free_func((GDestroyNotify)model_free);
    for (; *paths; paths++) {
        for (ModelFormat format = FORMAT_LEGACY; format <= FORMAT_PIR; format++) {
            ModelQuery query = {CHOOSE_PREFER, format, options->model_filename,
                                options->params_filename};
            Model *model = model_open(*paths, &query, error);
            if (!model)
                return NULL;
            g_ptr_array_add(models, model);
        }
    }
    return g_steal_pointer(&models);
}

static void explain_model(const Results *results, const char *operand, const Model *model) {
    g_autoptr(GPtrArray) findings = model_findings(model);
    for (guint i = 0; i < findings->len; i++) {
        size_t cells = model_check_count(results, operand, model, i);
        if (cells == 0)
            continue;
        model_say("%s: %zu red cell%s", model->path, cells, text_plural(cells));
        model_print_finding(findings->pdata[i]);
    }
}

/* The tracebacks are long, so the causes come once more, at the end. */
static void explain_red_cells(const Results *results, char **operands, const GPtrArray *models) {
    model_say(" ");
    for (size_t i = 0; operands[i]; i++) {
        const Model *for_legacy = models->pdata[2 * i];
        const Model *for_pir = models->pdata[2 * i + 1];
        explain_model(results, operands[i], for_legacy);
        if (!g_str_equal(for_legacy->path, for_pir->path))
            explain_model(results, operands[i], for_pir);
    }
}

int model_check_main(int argc, char **argv) {
    g_auto(ModelOptions) options = {0};
    g_auto(InputOptions) inputs = INPUT_DEFAULTS;
    g_autofree GOptionEntry *own = model_entries(NULL, &options, false, &inputs);
    g_autoptr(GError) error = NULL;
    Settings settings = run_args_parse("PATH...", SUMMARY, FOR_RUNNING, own, argc, argv);
    g_autoptr(GPtrArray) models = open_models(settings.operands, &options, &error);
    if (!models || !input_options_check(&inputs, (const Model **)models->pdata, models->len,
                                        &settings, &error))
        return exit_usage(error);
    g_auto(GStrv) operands = model_check_prepare(settings_out(&settings), models, &inputs, &error);
    if (!operands)
        return exit_usage(error);
    settings.operands = NULL;
    EACH_TEXT (operand, operands)
        settings.operands = texts_append(settings.operands, *operand);
    g_autoptr(Results) results = NULL;
    int status = run_start(settings, &results);
    if (status == EXIT_RED)
        explain_red_cells(results, operands, models);
    return status;
}
