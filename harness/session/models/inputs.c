#include "session/models/inputs.h"

#include <math.h>
#include <string.h>

#include "base/array.h"
#include "env/interpreter.h"

void input_options_clear(InputOptions *inputs) {
    g_strfreev(inputs->shapes);
    g_strfreev(inputs->files);
    json_decref(inputs->arrays);
}

/* The named input, or without a name the only one. NULL if there is none. */
static const Tensor *input_named(const Graph *graph, const char *name) {
    if (!name)
        return graph->inputs->len == 1 ? graph->inputs->pdata[0] : NULL;
    EACH (const Tensor, input, graph->inputs)
        if (g_str_equal(input->name, name))
            return input;
    return NULL;
}

static json_t *parse_shape(const char *shape, GError **error) {
    const char *equals = strrchr(shape, '=');
    g_auto(GStrv) words = g_strsplit_set(equals ? equals + 1 : shape, ",x", -1);
    g_autoptr(json_t) sizes = json_array();
    for (char **word = words; *word; word++) {
        gint64 size;
        if (!g_ascii_string_to_signed(g_strstrip(*word), 10, 0, G_MAXINT, &size, NULL)) {
            fail(error, "--shape %s: '%s' is not a size; write it as in x=1,3,48,192", shape,
                 *word);
            return NULL;
        }
        json_array_append_new(sizes, json_integer(size));
    }
    g_autofree char *name = equals ? g_strndup(shape, equals - shape) : NULL;
    return json_pack("{so so sO}", "option", json_sprintf("--shape %s", shape), "name",
                     json_text(name), "shape", sizes);
}

static bool add_shapes(InputOptions *inputs, GError **error) {
    for (char **shape = inputs->shapes; shape && *shape; shape++) {
        g_autofree char *valid = g_utf8_make_valid(*shape, -1);
        if (json_array_append_new(inputs->arrays, parse_shape(valid, error)) != 0)
            return false;
    }
    return true;
}

/* A path may hold an equals sign too. */
static const char *path_in(const char *word) {
    const char *equals = strchr(word, '=');
    return equals && !g_file_test(word, G_FILE_TEST_EXISTS) ? equals + 1 : word;
}

static bool add_file(InputOptions *inputs, const char *word, json_t *listed, GError **error) {
    const char *path = path_in(word);
    g_autofree char *name = path == word ? NULL : g_strndup(word, path - word - 1);
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    size_t count = json_array_size(listed);
    if (!count)
        return fail(error, "--input: cannot read %s: %s", path,
                    json_is_string(listed) ? json_string_value(listed) : "it holds no array");
    size_t added = 0;
    for (size_t i = 0; i < count; i++) {
        json_t *array = json_array_get(listed, i);
        const char *key = json_get_string(array, "key");
        if (name && count > 1 && g_strcmp0(key, name) != 0)
            continue;
        bool is_unnamed = !key || (count == 1 && g_str_equal(key, "arr_0"));
        g_autofree char *option = name || is_unnamed
                                      ? g_strdup_printf("--input %s", word)
                                      : g_strdup_printf("the array %s of --input %s", key, word);
        json_object_set_new(array, "option", json_text(option));
        json_object_set_new(array, "name", json_text(name || is_unnamed ? name : key));
        json_object_set_new(array, "file", json_text(absolute));
        json_array_append(inputs->arrays, array);
        added++;
    }
    return added || fail(error, "--input %s: that file has several arrays, and none is called %s",
                         word, name);
}

static bool add_files(InputOptions *inputs, const Settings *chosen, GError **error) {
    g_autoptr(GPtrArray) interpreters =
        interpreters_choose(chosen->pythons, chosen->paddles, chosen->withs, error);
    if (!interpreters)
        return false;
    const Interpreter *python = interpreters->pdata[0];
    json_t *paths = json_array();
    for (char **word = inputs->files; *word; word++)
        json_array_append_new(paths, json_text(path_in(*word)));
    g_autoptr(json_t) listings = interpreter_ask(python->program, "arrays", paths, NULL, error);
    for (size_t i = 0; i < json_array_size(listings); i++)
        if (!add_file(inputs, inputs->files[i], json_array_get(listings, i), error))
            return false;
    return listings != NULL;
}

static bool check_fit(const json_t *array, const Tensor *input, GError **error) {
    const json_t *shape = json_object_get(array, "shape");
    const char *option = json_get_string(array, "option");
    const char *dtype = json_get_string(array, "dtype");
    const Dtype *given = dtype ? dtype_named(dtype) : NULL;
    if (dtype && !given)
        return fail(error, "%s holds %s, not numbers, and is never unpickled; save a numeric array",
                    option, dtype);
    /* An array is converted to the input's dtype, but never from fractions to integers. */
    bool fits =
        json_array_size(shape) == input->rank &&
        (!given || !input->dtype || given->kind < DTYPE_REAL || given->kind <= input->dtype->kind);
    for (size_t i = 0; fits && i < input->rank; i++)
        fits = input->dims[i] < 0 || input->dims[i] == json_integer_value(json_array_get(shape, i));
    g_autofree char *type = tensor_type_text(input);
    g_autofree char *sizes = json_dumps(shape, 0);
    g_autofree char *held =
        dtype ? g_strdup_printf(", which is %s %s,", dtype, sizes) : g_strdup("");
    return fits || fail(error, "%s%s does not fit the input %s, which is %s", option, held,
                        input->name, type);
}

static bool is_tolerance(double value) {
    return value == NOT_GIVEN || (value >= 0 && isfinite(value));
}

bool input_options_check(InputOptions *inputs, const GPtrArray *models, const Settings *chosen,
                         GError **error) {
    if (!is_tolerance(inputs->rtol) || !is_tolerance(inputs->atol) || inputs->seed < 0)
        return fail(error, "--seed, --rtol and --atol take a number from 0 up");
    inputs->arrays = json_array();
    if (!add_shapes(inputs, error) || (inputs->files && !add_files(inputs, chosen, error)))
        return false;
    size_t index;
    json_t *array;
    json_array_foreach (inputs->arrays, index, array) {
        bool used = false;
        EACH (const Model, model, models) {
            const Tensor *input = input_named(model->graph, json_get_string(array, "name"));
            if (input && !check_fit(array, input, error))
                return false;
            used = used || input;
        }
        if (!used)
            return fail(error, "%s names no input; 'irmatrix model inspect' lists them",
                        json_get_string(array, "option"));
    }
    return true;
}

void input_options_apply(const InputOptions *inputs, const Model *model, json_t *description) {
    size_t index;
    json_t *array;
    json_array_foreach (inputs->arrays, index, array) {
        guint place;
        if (!g_ptr_array_find(model->graph->inputs,
                              input_named(model->graph, json_get_string(array, "name")), &place))
            continue;
        json_t *tensor = json_array_get(json_object_get(description, "inputs"), place);
        json_object_set(tensor, "shape", json_object_get(array, "shape"));
        if (json_object_get(array, "file"))
            json_object_set(tensor, "source", array);
    }
}
