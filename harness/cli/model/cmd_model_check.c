#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "base/text.h"
#include "cli/model/model_case.h"
#include "record/record_reader.h"

#define SUMMARY                                                                                    \
    "Tries each of Paddle's loaders on saved models, in each column, and compares the outputs\n"   \
    "with those of the unoptimised graph, and between columns.\nPATH is a file, a prefix or a "    \
    "folder."

/* A file name of letters, digits and '_' from the end of the model's path, unlike those `taken`. */
static char *case_name(const Model *model, GHashTable *taken) {
    g_autofree char *absolute = g_canonicalize_filename(model->path, NULL);
    g_autofree char *prefix = locate_prefix(absolute);
    g_autofree char *folder = g_path_get_dirname(prefix);
    g_autofree char *stem =
        g_strdup_printf("%.60s_%.60s", strrchr(folder, '/') + 1, strrchr(prefix, '/') + 1);
    g_strcanon(stem, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    char *name = g_strdup(stem);
    for (int number = 2; g_hash_table_contains(taken, name); number++) {
        g_free(name);
        name = g_strdup_printf("%s_%d", stem, number);
    }
    g_hash_table_add(taken, name);
    return name;
}

/* Two Models for each path: the one that a legacy column would pick, then a PIR column's. */
static GPtrArray *open_models(char **paths, const ModelOptions *options, GError **error) {
    if (!paths) {
        fail(error, "model check takes at least one PATH: a file, a prefix or a folder");
        return NULL;
    }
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

static GPtrArray *write_cases(const RunArgs *args, const GPtrArray *models,
                              const InputOptions *inputs, GError **error) {
    g_autofree char *folder = model_case_folder(args, error);
    g_autoptr(GHashTable) taken = table_by_string(NULL);
    g_autoptr(GPtrArray) files = array_of_strings();
    for (guint i = 0; folder && i < models->len; i += 2) {
        ModelCase loads = {"load_cases", {models->pdata[i], models->pdata[i + 1]}, inputs};
        char *file = model_case_write(folder, case_name(loads.models[0], taken), &loads, error);
        if (!file)
            return NULL;
        g_ptr_array_add(files, file);
    }
    return folder ? g_steal_pointer(&files) : NULL;
}

/* A case writes the findings that apply to it into its log, where they outlast a crash. */
static GPtrArray *logs_of_red_cells(const Results *results, const char *out,
                                    const char *test_file) {
    enum { LARGEST_LOG = 64 << 20 };
    g_autofree char *file = place_in_root(test_file);
    GPtrArray *logs = array_of_strings();
    EACH (const Cell, cell, results->cells) {
        if (!g_str_equal(cell->file, file) || !results_is_red(results, cell) || !cell->outcome.log)
            continue;
        g_autofree char *path = g_build_filename(out, cell->outcome.log, NULL);
        char *log = file_read(path, LARGEST_LOG, NULL, NULL);
        if (log)
            g_ptr_array_add(logs, log);
    }
    return logs;
}

static void explain_model(const Model *model, const GPtrArray *logs) {
    g_autoptr(GPtrArray) findings = model_findings(model);
    EACH (const Finding, finding, findings) {
        size_t cells = 0;
        EACH (const char, log, logs)
            cells += strstr(log, finding->message) != NULL;
        if (cells == 0)
            continue;
        model_say("%s: %zu red cell%s", model->path, cells, text_plural(cells));
        model_print_finding(finding);
    }
}

/* The tracebacks are long, so the causes come once more, at the end. */
static void explain_red_cells(const RunArgs *args, const GPtrArray *models,
                              const GPtrArray *files) {
    g_autofree char *out = place_out(args->out);
    g_autoptr(Results) results = results_read(out, NULL);
    model_say(" ");
    for (guint i = 0; results && i < files->len; i++) {
        g_autoptr(GPtrArray) logs = logs_of_red_cells(results, out, files->pdata[i]);
        const Model *for_legacy = models->pdata[2 * i];
        const Model *for_pir = models->pdata[2 * i + 1];
        explain_model(for_legacy, logs);
        if (!g_str_equal(for_legacy->path, for_pir->path))
            explain_model(for_pir, logs);
    }
}

int model_check_main(int argc, char **argv) {
    g_auto(ModelOptions) options = {0};
    g_auto(InputOptions) inputs = INPUT_DEFAULTS;
    g_autoptr(GArray) own = model_entries(NULL);
    input_options_add_options(&inputs, own);
    model_add_options(&options, false, own);
    g_autoptr(GError) error = NULL;
    g_auto(RunArgs) args;
    if (!run_args_parse(&args, "PATH...", SUMMARY, OPTIONS_RUNNING, (GOptionEntry *)own->data, argc,
                        argv, &error))
        return exit_usage(error);
    g_autoptr(GPtrArray) models = open_models(args.selection.operands, &options, &error);
    g_autoptr(GPtrArray) files = models && model_case_check_inputs(&args, &inputs, models, &error)
                                     ? write_cases(&args, models, &inputs, &error)
                                     : NULL;
    if (!files)
        return exit_usage(error);
    int status = model_case_run(&args, files);
    if (status == EXIT_RED)
        explain_red_cells(&args, models, files);
    return status;
}
