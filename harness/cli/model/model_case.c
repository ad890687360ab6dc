#include "cli/model/model_case.h"

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "cli/cmd_run.h"
#include "model/describe.h"

#include <math.h>

void input_options_clear(InputOptions *inputs) {
    g_strfreev(inputs->shapes);
}

void input_options_add_options(InputOptions *inputs, GArray *entries) {
    const GOptionEntry table[] = {
        {"shape", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &inputs->shapes,
         "An input's shape, as in x=1,3,48,192; repeatable", "[NAME=]N,..."},
        {"seed", 0, 0, G_OPTION_ARG_INT, &inputs->seed, "Seed of the inputs (default: 0)", "N"},
        {"rtol", 0, 0, G_OPTION_ARG_DOUBLE, &inputs->rtol,
         "Relative tolerance of outputs (default: 1e-4)", "X"},
        {"atol", 0, 0, G_OPTION_ARG_DOUBLE, &inputs->atol,
         "Absolute tolerance of outputs (default: 1e-5)", "X"},
    };
    g_array_append_vals(entries, table, G_N_ELEMENTS(table));
}

/* The input that a --shape is about: the named one, or the only one. NULL if there is none. */
static const Tensor *shaped_input(const char *shape, const Graph *graph) {
    const char *equals = strrchr(shape, '=');
    if (!equals)
        return graph->inputs->len == 1 ? graph->inputs->pdata[0] : NULL;
    g_autofree char *name = g_strndup(shape, equals - shape);
    EACH (const Tensor, input, graph->inputs)
        if (g_str_equal(input->name, name))
            return input;
    return NULL;
}

static json_t *parse_shape(const char *shape, const Tensor *input, GError **error) {
    const char *equals = strrchr(shape, '=');
    g_auto(GStrv) words = g_strsplit_set(equals ? equals + 1 : shape, ",x", -1);
    g_autoptr(json_t) sizes = json_array();
    bool fits = g_strv_length(words) == input->rank;
    for (size_t i = 0; words[i]; i++) {
        gint64 size;
        if (!g_ascii_string_to_signed(g_strstrip(words[i]), 10, 0, G_MAXINT, &size, NULL)) {
            fail(error, "--shape %s: '%s' is not a size; write it as in x=1,3,48,192", shape,
                 words[i]);
            return NULL;
        }
        fits = fits && (input->dims[i] < 0 || input->dims[i] == size);
        json_array_append_new(sizes, json_integer(size));
    }
    g_autofree char *type = tensor_type_text(input);
    if (!fits)
        fail(error, "--shape %s does not fit the input %s, which is %s", shape, input->name, type);
    return fits ? g_steal_pointer(&sizes) : NULL;
}

bool input_options_check(const InputOptions *inputs, const GPtrArray *models, GError **error) {
    if (!(inputs->rtol >= 0 && inputs->atol >= 0 && isfinite(inputs->rtol + inputs->atol)) ||
        inputs->seed < 0)
        return fail(error, "--seed, --rtol and --atol take a number from 0 up");
    for (char **shape = inputs->shapes; shape && *shape; shape++) {
        bool used = false;
        EACH (const Model, model, models) {
            const Tensor *input = shaped_input(*shape, model->graph);
            g_autoptr(json_t) sizes = input ? parse_shape(*shape, input, error) : NULL;
            if (input && !sizes)
                return false;
            used = used || input;
        }
        if (!used)
            return fail(error, "--shape %s names no input; 'irmatrix model inspect' lists them",
                        *shape);
    }
    return true;
}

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
    json_t *shapes = json_object();
    for (char **shape = inputs->shapes; shape && *shape; shape++) {
        const Tensor *input = shaped_input(*shape, model->graph);
        if (input)
            json_object_set_new(shapes, input->name, parse_shape(*shape, input, NULL));
    }
    json_object_set_new(description, "shapes", shapes);
    return description;
}

char *model_case_write(const char *folder, const char *name, const char *function,
                       const Model *const models[2], const InputOptions *inputs, GError **error) {
    g_autoptr(json_t) job =
        json_pack("{s{so so} si s{sf sf}}", "models", "legacy",
                  describe_for_case(models[FORMAT_LEGACY], inputs), "pir",
                  describe_for_case(models[FORMAT_PIR], inputs), "seed", inputs->seed, "tolerance",
                  "rtol", inputs->rtol, "atol", inputs->atol);
    g_autofree char *job_text = json_dumps(job, JSON_COMPACT);
    g_autofree char *job_path = g_strdup_printf("%s/test_%s.json", folder, name);
    g_autofree char *test_path = g_strdup_printf("%s/test_%s.py", folder, name);
    g_autofree char *test_text =
        g_strdup_printf("# Written by `irmatrix model`. The .json of the same name says which "
                        "model this is about.\n"
                        "from irmatrix._model import %s\n\nModel = %s(__file__)\n\n\n"
                        "def load_tests(loader, tests, pattern):  # keeps the project's pytest "
                        "settings out\n    return tests\n",
                        function, function);
    bool written =
        file_write(job_path, job_text, -1, error) && file_write(test_path, test_text, -1, error);
    return written ? g_steal_pointer(&test_path) : NULL;
}

char *model_case_folder(const RunArgs *args, GError **error) {
    g_autofree char *out = place_out(args->out);
    g_autofree char *folder = g_build_filename(out, "models", NULL);
    return folder_make(folder, error) ? g_steal_pointer(&folder) : NULL;
}

int model_case_run(RunArgs *args, GPtrArray *test_files) {
    SelectionOptions *selection = &args->selection;
    g_strfreev(selection->operands);
    selection->operands = g_strdupv(array_vector(test_files));
    /* A load leaves name counters and scopes behind, which change how the next one goes. */
    if (!selection->isolation)
        selection->isolation = g_strdup("case");
    return run_with_args(args);
}
