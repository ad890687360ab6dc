#include "cli/model/model_case.h"

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "cli/cmd_run.h"
#include "env/interpreter.h"
#include "model/describe.h"
#include "record/output.h"
#include "session/causes/model_ops.h"

#include <math.h>

/* The case runs in another folder than this command. */
static void make_absolute(json_t *description, const char *key) {
    const char *path = json_get_string(description, key);
    g_autofree char *working = g_get_current_dir();
    if (path && !g_path_is_absolute(path))
        json_object_set_new(description, key, json_sprintf("%s/%s", working, path));
}

static json_t *describe_for_case(const Model *model, const InputOptions *inputs) {
    g_autoptr(GPtrArray) findings = model_findings(model);
    json_t *description = describe_model(model, findings, false, NULL);
    make_absolute(description, "path");
    make_absolute(description, "params_path");
    make_absolute(description, "info_path");
    input_options_apply(inputs, model, description);
    for (guint i = 0; !model->mismatch && i < model->stored->len; i++) {
        const Tensor *stored = model->stored->pdata[i];
        json_t *param = json_array_get(json_object_get(description, "params"), i);
        json_object_update_new(param, json_pack("{so sI sI}", "file", json_text(stored->path),
                                                "offset", (json_int_t)stored->offset, "bytes",
                                                (json_int_t)stored->bytes));
        make_absolute(param, "file");
    }
    return description;
}

static json_t *tolerance_json(double value) {
    return value == NOT_GIVEN ? json_null() : json_real(value);
}

char *model_case_write(const char *folder, const char *name, const ModelCase *model_case,
                       GError **error) {
    const InputOptions *inputs = model_case->inputs;
    g_autoptr(json_t) job = json_pack(
        "{s[oo] si so so sO?}", "models", describe_for_case(model_case->models[0], inputs),
        describe_for_case(model_case->models[1], inputs), "seed", inputs->seed, "rtol",
        tolerance_json(inputs->rtol), "atol", tolerance_json(inputs->atol), "interpreters",
        model_case->interpreters);
    g_autofree char *job_text = json_dumps(job, JSON_COMPACT);
    g_autofree char *job_path = g_strdup_printf("%s/test_%s.json", folder, name);
    g_autofree char *test_path = g_strdup_printf("%s/test_%s.py", folder, name);
    g_autofree char *test_text = g_strdup_printf(
        MODEL_CASE_HEADING " The .json of the same name says which "
                           "model this is about.\n"
                           "from irmatrix._model import %s\n\nModel = %s(__file__)\n\n\n"
                           "def load_tests(loader, tests, pattern):  # keeps the project's pytest "
                           "settings out\n    return tests\n",
        model_case->function, model_case->function);
    g_autofree char *out = g_path_get_dirname(folder);
    size_t skipped = strlen(out) + 1;
    bool written = output_write(out, job_path + skipped, job_text, -1, error) &&
                   output_write(out, test_path + skipped, test_text, -1, error);
    return written ? g_steal_pointer(&test_path) : NULL;
}

char *model_case_folder(const RunArgs *args, GError **error) {
    g_autofree char *out = place_out(args->out);
    g_autofree char *folder = g_build_filename(out, "models", NULL);
    return folder_make(folder, error) ? g_steal_pointer(&folder) : NULL;
}

int model_case_run(RunArgs *args, GPtrArray *test_files) {
    Settings *selection = &args->selection;
    g_strfreev(selection->operands);
    selection->operands = g_strdupv(array_vector(test_files));
    /* A load leaves name counters and scopes behind, which change how the next one goes. */
    if (!selection->isolation)
        selection->isolation = g_strdup("case");
    return run_with_args(args);
}

bool model_case_check_inputs(const RunArgs *args, InputOptions *inputs, const GPtrArray *models,
                             GError **error) {
    const Settings *chosen = &args->selection;
    g_autoptr(GPtrArray) interpreters =
        inputs->files ? interpreters_choose(chosen->pythons, chosen->paddles, chosen->withs, error)
                      : NULL;
    return (interpreters || !inputs->files) &&
           input_options_check(inputs, models, interpreters, error);
}

json_t *model_case_answer(const char *folder) {
    g_autofree char *path = g_build_filename(folder, "answer.json", NULL);
    return json_load_file(path, 0, NULL);
}
