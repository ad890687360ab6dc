#include "cli/model/translate.h"

#include "base/files.h"
#include "base/list.h"
#include "base/tree.h"
#include "model/convert.h"
#include "model/legacy.h"
#include "model/publish.h"

void translation_clear(Translation *translation) {
    trial_clear(&translation->trial);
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
    trial_add_options(&translation->trial, entries);
}

static bool parse_line(const Translation *translation, RunLine *line, GError **error) {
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
    if (!run_line_parse(line, "", "", 0, NULL, (int)words->len, list_vector(words), error))
        return false;
    bool several = translation->paddle && (translation->python || strchr(translation->paddle, ','));
    return !several || fail(error, "--to pir takes one Paddle: a single --python or --paddle");
}

/* Paddle gets a copy whose constants are Scalars already, since its own upgrade loses some. */
static char *prepare(const char *work, Model *model, const Trial *trial, GError **error) {
    g_autoptr(GPtrArray) models = g_ptr_array_new();
    g_ptr_array_add(models, model);
    Conversion done;
    if (!trial_check(trial, models, error) ||
        !graph_convert(model->graph, FORM_SCALAR, false, &done, error))
        return NULL;
    g_autoptr(GBytes) graph = legacy_serialize(model->graph);
    g_autofree char *prefix = g_build_filename(work, "legacy", NULL);
    g_autoptr(Model) copy =
        publish(prefix, graph, model, error) ? model_open(prefix, NULL, error) : NULL;
    return copy ? job_write(work, "to_pir", "translation_case", (const Model *[]){copy, copy},
                            trial, error)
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

int translation_run(const Translation *translation, Model *model, const char *prefix) {
    g_autoptr(GError) error = NULL;
    g_auto(RunLine) line;
    if (!parse_line(translation, &line, &error) ||
        (model_lacks_params(model) && !model_require_params(model, &error)))
        return refuse(error);
    g_autofree char *folder = job_folder(&line, &error);
    if (!folder)
        return refuse(error);
    g_autofree char *work = g_build_filename(folder, "translation-XXXXXX", NULL);
    if (!g_mkdtemp(work)) {
        fail_errno(&error, "cannot make a folder in %s", folder);
        return refuse(error);
    }
    g_autoptr(GPtrArray) files = list_of_strings();
    g_ptr_array_add(files, prepare(work, model, &translation->trial, &error));
    int status = error ? refuse(error) : job_run(&line, files);
    if (status == EXIT_RED) {
        /* The work stays, for the rerun command that was printed. */
        complain("%s was not converted, and nothing was written to %s", model->path, prefix);
        return status;
    }
    if (status == EXIT_GREEN && !deliver(work, prefix, &error))
        status = refuse(error);
    tree_remove(work);
    if (status == EXIT_GREEN)
        model_say("Wrote %s.json%s. Its outputs under PIR agree with the legacy model's.", prefix,
                  model->storage == STORAGE_NONE ? "" : " and its parameters");
    return status;
}
