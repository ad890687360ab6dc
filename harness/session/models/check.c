#include "session/models/check.h"

#include "base/array.h"
#include "base/places.h"

/* A file name of letters, digits and '_' from the end of the model's path, unlike those `taken`. */
static char *case_name(const Model *model, GHashTable *taken) {
    g_autofree char *absolute = g_canonicalize_filename(model->path, NULL);
    g_autofree char *prefix = locate_prefix(absolute);
    g_autofree char *folder = g_path_get_dirname(prefix);
    g_autofree char *stem =
        g_strdup_printf("test_%.60s_%.60s", strrchr(folder, '/') + 1, strrchr(prefix, '/') + 1);
    g_strcanon(stem, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    char *name = g_strdup(stem);
    for (int number = 2; g_hash_table_contains(taken, name); number++) {
        g_free(name);
        name = g_strdup_printf("%s_%d", stem, number);
    }
    g_hash_table_add(taken, name);
    return name;
}

char **model_check_prepare(const char *out, const GPtrArray *models, const InputOptions *inputs,
                           GError **error) {
    g_autoptr(GHashTable) taken = table_by_string(NULL);
    g_auto(GStrv) operands = g_new0(char *, models->len / 2 + 1);
    for (guint i = 0; i < models->len; i += 2) {
        ModelJob job = {
            .task = "check", .models = {models->pdata[i], models->pdata[i + 1]}, .inputs = inputs};
        operands[i / 2] = model_job_write(out, case_name(job.models[0], taken), &job, error);
        if (!operands[i / 2])
            return NULL;
    }
    return g_steal_pointer(&operands);
}

size_t model_check_count(const Results *results, const char *operand, const Model *model,
                         guint place) {
    g_autofree char *file = place_in_root(operand);
    size_t count = 0;
    EACH (const Cell, cell, results->cells) {
        if (!g_str_equal(cell->file, file) || !results_is_red(results, cell) ||
            !cell->outcome.answer)
            continue;
        g_autoptr(json_t) answer = json_loads(cell->outcome.answer, 0, NULL);
        if (g_strcmp0(json_get_string(answer, "format"), format_name(model->graph->format)) != 0)
            continue;
        size_t index;
        json_t *expected;
        json_array_foreach (json_object_get(answer, "findings"), index, expected)
            count += json_integer_value(expected) == place;
    }
    return count;
}
