#include "session/causes/source_scan.h"

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "rules/test_index.h"
#include "session/causes/explainer.h"

static void add_file(const char *path, bool executable, void *files) {
    if (!g_regex_match_simple("\\.(py|ipynb)$", path, G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return;
    if (g_utf8_validate(path, -1, NULL))
        g_hash_table_add(files, place_absolute(path));
    else
        print_error("warning: the path %s is not UTF-8, so the file is skipped", path);
}

static json_t *find_files(char **paths, GError **error) {
    g_autoptr(GHashTable) files = table_by_string(NULL);
    for (; *paths; paths++) {
        g_autofree char *path = place_in_root(*paths);
        if (g_file_test(*paths, G_FILE_TEST_IS_DIR)) {
            test_index_walk(g_str_equal(path, ".") ? "" : path, add_file, files);
        } else if (g_file_test(*paths, G_FILE_TEST_IS_REGULAR)) {
            g_hash_table_add(files, place_absolute(path));
        } else {
            fail(error, "there is no %s; name the files or folders to scan", *paths);
            return NULL;
        }
    }
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(files), (GCompareFunc)strcmp);
    json_t *list = json_array();
    for (GList *link = sorted; link; link = link->next)
        json_array_append_new(list, json_text(link->data));
    if (!sorted)
        print_error("warning: there is no Python file or notebook to scan");
    return list;
}

static const char *make_relative(json_t *object) {
    g_autofree char *path = path_relative(json_get_string(object, "file"), place_root());
    json_object_set_new(object, "file", json_text(path));
    return json_get_string(object, "file");
}

json_t *source_scan(const GPtrArray *pair, char **paths, guint *skipped, GError **error) {
    json_t *files = find_files(paths, error);
    g_autoptr(json_t) answer =
        files ? explainer_ask(pair, json_pack("{ss so}", "task", "scan", "files", files), error)
              : NULL;
    if (!answer)
        return NULL;
    size_t index;
    json_t *item;
    json_array_foreach (json_object_get(answer, "skipped"), index, item)
        print_error("warning: %s:%d is skipped, since %s", make_relative(item),
                    (int)json_get_integer(item, "line"), json_get_string(item, "reason"));
    *skipped = index;
    json_t *suspects = json_object_get(answer, "suspects");
    json_array_foreach (suspects, index, item)
        make_relative(item);
    return json_incref(suspects);
}
