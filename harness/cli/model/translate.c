#include "cli/model/translate.h"

#include "base/array.h"
#include "base/files.h"
#include "base/tree.h"
#include "model/convert.h"
#include "model/legacy.h"
#include "model/publish.h"

void translation_clear(Translation *translation) {
    input_options_clear(&translation->inputs);
    g_free(translation->python);
    g_free(translation->paddle);
    g_free(translation->timeout);
    g_free(translation->out);
}

void translation_add_options(Translation *translation, GArray *entries) {
    const GOptionEntry table[] = {
        {"python", 0, 0, G_OPTION_ARG_FILENAME, &translation->python,
         "For --to pir: an interpreter that has Paddle 3", "EXE"},
        {"paddle", 0, 0, G_OPTION_ARG_FILENAME, &translation->paddle,
         "For --to pir: a Paddle version, installed once into a cache", "VERSION"},
        {"timeout", 0, 0, G_OPTION_ARG_FILENAME, &translation->timeout,
         "For --to pir: the time limit (default: 120)", "SECONDS"},
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &translation->out,
         "For --to pir: where its log and report go (default: reports/)", "DIR"},
    };
    g_array_append_vals(entries, table, G_N_ELEMENTS(table));
    input_options_add_options(&translation->inputs, entries);
}

static bool parse_line(const Translation *translation, RunArgs *args, GError **error) {
    const char *const options[][2] = {
        {"--mode", "legacy"},
        {"--python", translation->python},
        {"--paddle", translation->paddle},
        {"--timeout", translation->timeout},
        {"--out", translation->out},
    };
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    g_ptr_array_add(words, "convert");
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        for (size_t j = 0; j < 2 && options[i][1]; j++)
            g_ptr_array_add(words, (char *)options[i][j]);
    if (!run_args_parse(args, "", "", 0, NULL, (int)words->len, array_vector(words), error))
        return false;
    bool several = translation->paddle && (translation->python || strchr(translation->paddle, ','));
    return !several || fail(error, "--to pir takes one Paddle: a single --python or --paddle");
}

/* Paddle gets a copy whose constants are Scalars already, since its own upgrade loses some. */
static char *prepare(const char *work, Model *model, const InputOptions *inputs, GError **error) {
    Conversion done;
    if (!graph_convert(model->graph, FORM_SCALAR, false, &done, error))
        return NULL;
    g_autoptr(GBytes) graph = legacy_serialize(model->graph);
    g_autofree char *prefix = g_build_filename(work, "legacy", NULL);
    g_autoptr(Model) copy =
        publish(prefix, graph, model, error) ? model_open(prefix, NULL, error) : NULL;
    return copy ? model_case_write(work, "to_pir",
                                   &(ModelCase){"translation_case", {copy, copy}, inputs}, error)
                : NULL;
}

/* The case gives its result this name only after the outputs have agreed. */
static bool deliver(const char *work, const char *prefix, GError **error) {
    g_autofree char *agreed = g_build_filename(work, "agreed", "model.json", NULL);
    if (!g_file_test(agreed, G_FILE_TEST_EXISTS))
        return fail(error, "the translation did not run; does a rule disable it?");
    g_autoptr(Model) translated = model_open(agreed, NULL, error);
    size_t size;
    char *bytes = translated && model_require_params(translated, error)
                      ? file_read(agreed, MAX_GRAPH_BYTES, &size, error)
                      : NULL;
    g_autoptr(GBytes) graph = bytes ? g_bytes_new_take(bytes, size) : NULL;
    return graph && publish(prefix, graph, translated, error);
}

static void print_outcome(const json_t *answer, const Model *model, const char *prefix) {
    const char *uncompared = json_get_string(answer, "uncompared");
    const json_t *warning = json_object_get(answer, "warning");
    model_say("Wrote %s.json%s. %s%s.", prefix,
              model->storage == STORAGE_NONE ? "" : " and its parameters",
              uncompared ? "It runs under PIR, but "
                         : "Its outputs under PIR agree with the legacy model's",
              uncompared ? uncompared
              : warning  ? ", except in the default predictor"
                         : "");
    if (!warning)
        return;
    const char *cure = json_get_string(warning, "cure");
    model_say("warning: %s", json_get_string(warning, "found"));
    model_say("  Cause  %s", json_get_string(warning, "summary"));
    model_say("  Cure   %s", cure ? cure : "unknown");
}

int translation_run(Translation *translation, Model *model, const char *prefix) {
    g_autoptr(GError) error = NULL;
    g_auto(RunArgs) args;
    g_autoptr(GPtrArray) models = g_ptr_array_new();
    g_ptr_array_add(models, model);
    if (!parse_line(translation, &args, &error) ||
        !model_case_check_inputs(&args, &translation->inputs, models, &error) ||
        (model_lacks_params(model) && !model_require_params(model, &error)))
        return exit_usage(error);
    g_autofree char *folder = model_case_folder(&args, &error);
    if (!folder)
        return exit_usage(error);
    g_autofree char *work = g_build_filename(folder, "translation-XXXXXX", NULL);
    if (!g_mkdtemp(work)) {
        fail_errno(&error, "cannot make a folder in %s", folder);
        return exit_usage(error);
    }
    g_autoptr(GPtrArray) files = array_of_strings();
    g_ptr_array_add(files, prepare(work, model, &translation->inputs, &error));
    int status = error ? exit_usage(error) : model_case_run(&args, files);
    if (status == EXIT_RED) {
        /* The work stays, for the rerun command that was printed. */
        print_error("%s was not converted, and nothing was written to %s", model->path, prefix);
        return status;
    }
    if (status == EXIT_GREEN && !deliver(work, prefix, &error))
        status = exit_usage(error);
    g_autoptr(json_t) answer = model_case_answer(work);
    tree_remove(work);
    if (status == EXIT_GREEN)
        print_outcome(answer, model, prefix);
    return status;
}
