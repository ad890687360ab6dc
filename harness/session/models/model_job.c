#include "session/models/model_job.h"

#include "base/array.h"
#include "base/files.h"
#include "model/model_json.h"
#include "model/op_table.h"
#include "record/output.h"

#include <math.h>

void input_options_clear(InputOptions *inputs) {
    g_strfreev(inputs->shapes);
    g_strfreev(inputs->files);
    json_decref(inputs->given);
}

static bool is_tolerance(double value) {
    return value == NOT_GIVEN || (value >= 0 && isfinite(value));
}

bool input_options_check(InputOptions *inputs, const Model *const *models, size_t count,
                         const Settings *chosen, GError **error) {
    if (!is_tolerance(inputs->rtol) || !is_tolerance(inputs->atol) || inputs->seed < 0)
        return fail(error, "--seed, --rtol and --atol take a number from 0 up");
    if (!inputs->shapes && !inputs->files)
        return true;
    g_autoptr(GPtrArray) interpreters =
        interpreters_choose(chosen->pythons, chosen->paddles, chosen->withs, error);
    if (!interpreters)
        return false;
    json_t *tensors = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(tensors, describe_tensors(models[i]->graph->inputs));
    json_t *question = json_pack("{so so so}", "shapes", json_text_vector(inputs->shapes), "files",
                                 json_text_vector(inputs->files), "inputs", tensors);
    const Interpreter *python = interpreters->pdata[0];
    inputs->given = interpreter_ask(python->program, "model-inputs", question, NULL, error);
    if (json_is_string(inputs->given))
        return fail(error, "%s", json_string_value(inputs->given));
    return inputs->given != NULL;
}

/* The case runs in another folder than this command. */
static void make_absolute(json_t *description, const char *key) {
    const char *path = json_get_string(description, key);
    g_autofree char *working = g_get_current_dir();
    if (path && !g_path_is_absolute(path))
        json_object_set_new(description, key, json_sprintf("%s/%s", working, path));
}

static gboolean add_if_unknown(void *type, void *count, void *unknown) {
    if (!op_history(type))
        json_array_append_new(unknown, json_text(type));
    return FALSE;
}

static json_t *describe_for_case(const Model *model) {
    g_autoptr(GPtrArray) findings = model_findings(model);
    json_t *description = describe_model(model, findings, false, NULL);
    make_absolute(description, "path");
    make_absolute(description, "params_path");
    make_absolute(description, "info_path");
    json_t *unknown = json_array();
    g_tree_foreach(model->graph->op_counts, add_if_unknown, unknown);
    json_object_set_new(description, "unknown_ops", unknown);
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

char *model_job_write(const char *folder, const char *name, const ModelJob *job, GError **error) {
    const InputOptions *inputs = job->inputs;
    g_autoptr(json_t) described =
        json_pack("{s[oo] si so so sO? sO? ss}", "models", describe_for_case(job->models[0]),
                  describe_for_case(job->models[1]), "seed", inputs->seed, "rtol",
                  tolerance_json(inputs->rtol), "atol", tolerance_json(inputs->atol),
                  "interpreters", job->interpreters, "given", inputs->given, "task", job->task);
    g_autofree char *text = json_dumps(described, JSON_COMPACT);
    g_autofree char *test_file = g_strdup_printf("models/%s.py", name);
    g_autofree char *job_file = model_job_path(test_file);
    g_autofree char *operand = g_build_filename(folder, test_file, NULL);
    g_autofree char *parent = g_path_get_dirname(operand);
    /* The job would also hide a test file of the user's that has this name. */
    if (!folder_make(parent, error) || !output_check(folder, test_file, error) ||
        !output_write(folder, job_file, text, -1, error))
        return NULL;
    return g_steal_pointer(&operand);
}

json_t *model_job_answer(const Results *results) {
    EACH (const Cell, cell, results->cells)
        if (cell->outcome.verdict == VERDICT_PASS && cell->outcome.answer)
            return json_loads(cell->outcome.answer, 0, NULL);
    return NULL;
}
