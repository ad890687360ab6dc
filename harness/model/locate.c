#include "model/locate.h"

#include "base/array.h"
#include "base/files.h"
#include "model/content.h"

static bool is_folder(const char *path) {
    return g_file_test(path, G_FILE_TEST_IS_DIR);
}

/* A dangling link counts, so that reading it reports the cause. */
static bool is_file(const char *path) {
    return !is_folder(path) && g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK);
}

static char *existing(const char *prefix, const char *suffix) {
    g_autofree char *path = g_strconcat(prefix, suffix, NULL);
    return is_file(path) ? g_steal_pointer(&path) : NULL;
}

static char *beside(const char *path, const char *name) {
    const char *slash = strrchr(path, '/');
    return g_strdup_printf("%.*s%s", slash ? (int)(slash + 1 - path) : 0, path, name);
}

static bool has_suffix(const char *path, const char *suffix) {
    size_t length = strlen(path);
    return length >= strlen(suffix) &&
           g_ascii_strcasecmp(path + length - strlen(suffix), suffix) == 0;
}

char *locate_prefix(const char *path) {
    static const char *const suffixes[] = {".pdmodel", ".json", PARAMS_SUFFIX, INFO_SUFFIX};
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++)
        if (has_suffix(path, suffixes[i]))
            return g_strndup(path, strlen(path) - strlen(suffixes[i]));
    return g_strdup(path);
}

static ModelFormat format_by_name(const char *path) {
    return has_suffix(path, ".json") ? FORMAT_PIR : FORMAT_LEGACY;
}

static GPtrArray *graphs_of_prefix(const char *prefix) {
    GPtrArray *graphs = array_of_strings();
    for (ModelFormat format = FORMAT_LEGACY; format <= FORMAT_PIR; format++) {
        char *path = existing(prefix, format_suffix(format));
        if (path)
            g_ptr_array_add(graphs, path);
    }
    return graphs;
}

static bool is_graph(const char *path, const char *name) {
    if (!is_file(path) || g_str_has_prefix(name, "._"))
        return false;
    if (has_suffix(name, ".pdmodel") || g_str_equal(name, "__model__") ||
        g_str_equal(name, "model"))
        return true;
    if (!has_suffix(name, ".json"))
        return false;
    /* Folders hold other JSON too. One that has parameters is a graph, however damaged. */
    g_autofree char *prefix = locate_prefix(path);
    g_autofree char *params = existing(prefix, PARAMS_SUFFIX);
    Content content = CONTENT_UNKNOWN;
    content_of_file(path, &content, NULL);
    return content == CONTENT_PIR || content == CONTENT_LFS_POINTER ||
           (params && content != CONTENT_OTHER_JSON);
}

static GPtrArray *graphs_of_folder(const char *folder, GError **error) {
    g_autoptr(GPtrArray) names = folder_names(folder, error);
    if (!names)
        return NULL;
    GPtrArray *graphs = array_of_strings();
    EACH (char, name, names) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (is_graph(path, name))
            g_ptr_array_add(graphs, g_steal_pointer(&path));
    }
    return graphs;
}

static char *choose(const char *path, GPtrArray *graphs, const ModelQuery *query, GError **error) {
    g_autoptr(GPtrArray) fitting = g_ptr_array_new();
    EACH (char, graph, graphs)
        if (query->choice == CHOOSE_SOLE || format_by_name(graph) == query->format)
            g_ptr_array_add(fitting, graph);
    GPtrArray *chosen = fitting->len == 0 && query->choice == CHOOSE_PREFER ? graphs : fitting;
    if (chosen->len == 1)
        return g_strdup(chosen->pdata[0]);
    if (graphs->len == 0)
        return fail_null(
            error,
            "no model at %s; give a graph file, its path without .pdmodel or .json, or "
            "the folder that holds it",
            path);
    if (chosen->len == 0)
        return fail_null(error, "%s has no %s graph (%s), only %s; change --mode or leave it out",
                         path, format_name(query->format), format_suffix(query->format),
                         (char *)graphs->pdata[0]);
    return fail_null(error, "%s could mean %s or %s; name the file%s", path,
                     (char *)chosen->pdata[0], (char *)chosen->pdata[1],
                     format_by_name(chosen->pdata[0]) == format_by_name(chosen->pdata[1])
                         ? ""
                         : ", or choose with --mode");
}

/* A parameter file stands for its model: the names are in the graph. */
static char *graph_of_params(const char *path, const ModelQuery *query, GError **error) {
    g_autofree char *prefix = locate_prefix(path);
    g_autoptr(GPtrArray) graphs = graphs_of_prefix(prefix);
    if (graphs->len > 0)
        return choose(prefix, graphs, query, error);
    return fail_null(
        error,
        "%s has no .pdmodel or .json beside it; give the graph file, and this one with "
        "--params-filename",
        path);
}

char *locate_graph(const char *typed, const ModelQuery *query, GError **error) {
    if (query->model_filename && !is_folder(typed))
        return fail_null(error, "%s is not a folder, which --model-filename needs", typed);
    g_autofree char *path = g_build_filename(typed, query->model_filename, NULL);
    if (is_file(path)) {
        bool params = has_suffix(path, PARAMS_SUFFIX) || has_suffix(path, INFO_SUFFIX);
        return params && !query->model_filename && !query->params_filename
                   ? graph_of_params(path, query, error)
                   : g_steal_pointer(&path);
    }
    g_autoptr(GPtrArray) graphs = graphs_of_prefix(path);
    if (!is_folder(path))
        return choose(path, graphs, query, error);
    if (graphs->len > 0)
        return fail_null(error,
                         "%s is both a folder and the prefix of %s; name that file, or write %s/",
                         path, (char *)graphs->pdata[0], path);
    g_autoptr(GPtrArray) inside = graphs_of_folder(path, error);
    return inside ? choose(path, inside, query, error) : NULL;
}

bool locate_params(const char *graph, const ModelQuery *query, char **params, GError **error) {
    const char *name = query->params_filename;
    if (name) {
        g_autofree char *path = g_path_is_absolute(name) ? g_strdup(name) : beside(graph, name);
        *params = is_file(path) ? g_strdup(path) : existing(path, PARAMS_SUFFIX);
        return *params || fail(error,
                               "there is no parameter file %s; --params-filename is taken from "
                               "the graph's folder",
                               path);
    }
    g_autofree char *prefix = locate_prefix(graph);
    *params = existing(prefix, PARAMS_SUFFIX);
    if (!*params && g_str_equal(prefix, graph)) {
        /* What Paddle 1.x users called the combined file. */
        *params = locate_variable(graph, "__params__");
        *params = *params ? *params : locate_variable(graph, "params");
    }
    return true;
}

char *locate_info(const char *graph, const char *params) {
    g_autofree char *prefix = locate_prefix(graph);
    char *info = params ? existing(params, ".info") : NULL;
    return info ? info : existing(prefix, INFO_SUFFIX);
}

char *locate_variable(const char *graph, const char *name) {
    /* The name comes from the graph, and must not lead out of its folder. */
    g_auto(GStrv) parts = g_strsplit(name, "/", -1);
    if (name[0] == '/' || g_strv_contains((const char *const *)parts, ".."))
        return NULL;
    g_autofree char *path = beside(graph, name);
    return existing(path, "");
}
