#include "session/causes/source_scan.h"

#include "base/array.h"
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

bool source_scan(const GPtrArray *pair, char **paths, SourceScan *scan, GError **error) {
    json_t *files = find_files(paths, error);
    if (!files)
        return false;
    g_autoptr(json_t) answer =
        explainer_ask(pair, json_pack("{ss so}", "task", "scan", "files", files), error);
    size_t index;
    json_t *item;
    const char *last = NULL;
    json_array_foreach (json_object_get(answer, "skipped"), index, item) {
        CodeSpan span = finding_from_driver(item).span;
        print_error("warning: %s:%d is skipped, since %s", span.file, span.line,
                    json_get_string(item, "reason"));
        scan->skipped += span.file != last;
        last = span.file;
    }
    json_array_foreach (json_object_get(answer, "suspects"), index, item)
        finding_list_add(&scan->suspects, finding_from_driver(item));
    scan->calls = answer ? json_object() : NULL;
    const char *file;
    json_object_foreach (json_object_get(answer, "calls"), file, item) {
        g_autofree char *path = place_in_root(file);
        json_object_set(scan->calls, path, item);
    }
    scan->shims = json_incref(json_object_get(answer, "shims"));
    return answer != NULL;
}

void source_scan_clear(SourceScan *scan) {
    g_clear_pointer(&scan->suspects, g_ptr_array_unref);
    json_decref(scan->shims);
    json_decref(scan->calls);
}
