#include "session/models/translate.h"

#include "base/files.h"
#include "base/tree.h"
#include "model/convert.h"
#include "model/legacy.h"

/* Paddle gets a copy whose constants are Scalars already, since its own upgrade loses some. */
static Model *copy_with_scalars(const char *work, Model *model, GError **error) {
    Conversion done;
    if (!graph_convert(model->graph, FORM_SCALAR, false, &done, error))
        return NULL;
    g_autoptr(GBytes) graph = legacy_serialize(model->graph);
    g_autofree char *prefix = g_build_filename(work, "legacy", NULL);
    if (!publish((Destination){.prefix = prefix}, graph, model, error))
        return NULL;
    return model_open(prefix, NULL, error);
}

char *translation_prepare(const char *out, Model *model, const InputOptions *inputs,
                          GError **error) {
    g_autofree char *folder = g_build_filename(out, "models", NULL);
    g_autofree char *work = g_build_filename(folder, "translation-XXXXXX", NULL);
    if (!folder_make(folder, error))
        return NULL;
    if (!g_mkdtemp(work)) {
        fail_errno(error, "cannot make a folder in %s", folder);
        return NULL;
    }
    g_autoptr(Model) copy = copy_with_scalars(work, model, error);
    g_autofree char *name = g_strconcat(work + strlen(folder) + 1, "/test_to_pir", NULL);
    ModelJob job = {.task = "translate", .models = {copy, copy}, .inputs = inputs};
    char *operand = copy ? model_job_write(out, name, &job, error) : NULL;
    if (!operand)
        tree_remove(work);
    return operand;
}

bool translation_deliver(const char *operand, Destination to, GError **error) {
    g_autofree char *work = g_path_get_dirname(operand);
    g_autofree char *path = g_build_filename(work, "pir", "model.json", NULL);
    g_autoptr(Model) translated = model_open(path, NULL, error);
    if (!translated || !model_require_params(translated, error))
        return false;
    size_t size;
    char *bytes = file_read(path, MAX_GRAPH_BYTES, &size, error);
    g_autoptr(GBytes) graph = bytes ? g_bytes_new_take(bytes, size) : NULL;
    return graph && publish(to, graph, translated, error);
}

void translation_remove(const char *operand) {
    g_autofree char *work = g_path_get_dirname(operand);
    tree_remove(work);
}
