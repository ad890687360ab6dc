#include "model/model.h"

#include "base/array.h"
#include "base/files.h"
#include "base/text.h"
#include "model/content.h"
#include "model/info.h"
#include "model/params.h"

static bool detect_format(const char *path, ModelFormat *format, GError **error) {
    Content content;
    if (!content_of_file(path, &content, error))
        return false;
    if (content != CONTENT_LEGACY && content != CONTENT_PIR)
        return fail_content(error, path, content, "a model's graph");
    *format = content == CONTENT_PIR ? FORMAT_PIR : FORMAT_LEGACY;
    ModelFormat other = content == CONTENT_PIR ? FORMAT_LEGACY : FORMAT_PIR;
    return !g_str_has_suffix(path, format_suffix(other)) ||
           fail(error,
                "%s holds a %s graph under the other format's suffix; rename it to end in %s", path,
                format_name(*format), format_suffix(*format));
}

static Graph *read_graph(const char *path, GError **error) {
    ModelFormat format = FORMAT_LEGACY;
    size_t size;
    g_autofree char *bytes =
        detect_format(path, &format, error) ? file_read(path, MAX_GRAPH_BYTES, &size, error) : NULL;
    if (!bytes)
        return NULL;
    Graph *graph = (format == FORMAT_PIR ? pir_parse : legacy_parse)(bytes, size, error);
    if (!graph)
        g_prefix_error(error, "%s ", path);
    return graph;
}

static bool read_info(Model *model, GError **error) {
    if (!content_expect(model->info_path, CONTENT_PICKLE, "a list of parameter names", error))
        return false;
    size_t size;
    g_autofree char *bytes = file_read(model->info_path, MAX_INFO_BYTES, &size, error);
    if (!bytes)
        return false;
    g_autoptr(GHashTable) names = info_parse(bytes, size, error);
    if (!names)
        return fail_prefix(error, "%s ", model->info_path);
    EACH (Tensor, param, model->graph->params) {
        char *name = g_hash_table_lookup(names, param->name);
        param->structured_name = name ? g_ref_string_acquire(name) : NULL;
    }
    return true;
}

static bool fits(const Tensor *stored, const Tensor *declared) {
    bool same = stored->dtype == declared->dtype && stored->rank == declared->rank;
    for (size_t i = 0; same && i < stored->rank; i++)
        same = declared->dims[i] < 0 || declared->dims[i] == stored->dims[i];
    return same;
}

/* Gives a stored tensor its name, and notes the first one that contradicts the graph. */
static void adopt(Model *model, Tensor *stored, const Tensor *declared) {
    g_free(stored->name);
    stored->name = g_strdup(declared->name);
    if (declared->structured_name)
        stored->structured_name = g_ref_string_acquire(declared->structured_name);
    if (model->mismatch || fits(stored, declared))
        return;
    g_autofree char *wanted = tensor_type_text(declared);
    g_autofree char *found = tensor_type_text(stored);
    model->mismatch = g_strdup_printf("%s is %s in the graph but %s in %s", declared->name, wanted,
                                      found, stored->path);
}

static bool read_combined(Model *model, const char *path, GError **error) {
    const GPtrArray *declared = model->graph->params;
    Content content;
    if (!content_of_file(path, &content, error))
        return false;
    /* A record that is no dense tensor may start with any bytes. */
    bool plausible = content == CONTENT_TENSORS || content == CONTENT_UNKNOWN;
    if ((model->opaque && plausible) || (content == CONTENT_EMPTY && declared->len == 0))
        return true;
    if (!params_scan(path, model->stored, error))
        return false;
    guint count = model->stored->len;
    for (guint i = 0; i < MIN(count, declared->len); i++)
        adopt(model, model->stored->pdata[i], declared->pdata[i]);
    if (count < declared->len && !model->mismatch)
        return fail(
            error,
            "%s is cut short: it holds %u of the graph's %u parameters, and ends before %s; "
            "download or save it again",
            path, count, declared->len, ((Tensor *)declared->pdata[count])->name);
    if (count != declared->len) {
        g_free(model->mismatch);
        model->mismatch = g_strdup_printf("the graph has %u parameter%s but %s holds %u",
                                          declared->len, text_plural(declared->len), path, count);
    }
    return true;
}

static bool read_separate(Model *model, GError **error) {
    const Tensor *absent = NULL;
    EACH (const Tensor, declared, model->graph->params) {
        char *path = locate_variable(model->path, declared->name);
        if (!path) {
            absent = absent ? absent : declared;
            continue;
        }
        model->storage = STORAGE_SEPARATE;
        g_ptr_array_add(model->params_paths, path);
        if (model->opaque)
            continue;
        guint before = model->stored->len;
        if (!params_scan(path, model->stored, error))
            return false;
        if (model->stored->len != before + 1)
            return fail(error,
                        "%s holds %u tensors, not one; name a combined file with --params-filename",
                        path, model->stored->len - before);
        adopt(model, model->stored->pdata[before], declared);
    }
    if (absent && model->storage == STORAGE_SEPARATE && !model->mismatch)
        model->mismatch =
            g_strdup_printf("only %u of the %u parameters have a file; %s has none",
                            model->params_paths->len, model->graph->params->len, absent->name);
    return true;
}

static bool read_params(Model *model, const ModelQuery *query, GError **error) {
    char *combined;
    if (!locate_params(model->path, query, &combined, error))
        return false;
    if (combined) {
        model->storage = STORAGE_COMBINED;
        g_ptr_array_add(model->params_paths, combined);
    }
    EACH (const Tensor, param, model->graph->params)
        if (!param->dtype && !model->opaque)
            model->opaque = param;
    model->info_path = locate_info(model->path, combined);
    if (model->info_path && !read_info(model, error))
        return false;
    return combined ? read_combined(model, combined, error) : read_separate(model, error);
}

Model *model_open(const char *path, const ModelQuery *query, GError **error) {
    static const ModelQuery plain = {CHOOSE_SOLE};
    query = query ? query : &plain;
    g_autoptr(Model) model = g_new0(Model, 1);
    model->params_paths = array_of_strings();
    model->stored = tensors_new();
    model->path = locate_graph(path, query, error);
    model->graph = model->path ? read_graph(model->path, error) : NULL;
    if (model->graph && read_params(model, query, error))
        return g_steal_pointer(&model);
    if (error) {
        /* Names from a file can hold line breaks, and a message is one line. */
        g_autofree char *message = (*error)->message;
        (*error)->message = text_one_line(message);
    }
    return NULL;
}

void model_free(Model *model) {
    g_free(model->path);
    g_clear_pointer(&model->graph, graph_free);
    g_ptr_array_unref(model->params_paths);
    g_free(model->info_path);
    g_ptr_array_unref(model->stored);
    g_free(model->mismatch);
    g_free(model);
}

bool model_lacks_params(const Model *model) {
    return model->storage == STORAGE_NONE && model->graph->params->len > 0;
}

bool model_require_params(const Model *model, GError **error) {
    if (model_lacks_params(model))
        return fail(error, "%s has no parameter file beside it; name one with --params-filename",
                    model->path);
    if (model->opaque)
        return fail(error, "the parameters of %s cannot be read: %s is not a dense tensor",
                    model->path, model->opaque->name);
    return !model->mismatch ||
           fail(error, "the parameters do not belong to %s: %s", model->path, model->mismatch);
}

const Tensor *model_param(const Model *model, const char *name) {
    EACH (const Tensor, param, model->stored)
        if (g_str_equal(param->name, name) || g_strcmp0(param->structured_name, name) == 0)
            return param;
    return NULL;
}
