#include "plan/collection.h"

#include "base/array.h"

static void collected_case_free(void *collected) {
    g_free(((CollectedCase *)collected)->name);
    g_free(collected);
}

static const char *text_or_empty(const json_t *object, const char *key) {
    const char *text = json_get_string(object, key);
    return text ? text : "";
}

GPtrArray *collection_read(const json_t *cases) {
    GPtrArray *collection = g_ptr_array_new_with_free_func(collected_case_free);
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    size_t index;
    json_t *item;
    json_array_foreach (cases, index, item)
        g_hash_table_add(taken, (char *)text_or_empty(item, "name"));
    json_array_foreach (cases, index, item) {
        CollectedCase *collected = g_new0(CollectedCase, 1);
        collected->plain = text_or_empty(item, "name");
        collected->group = text_or_empty(item, "group");
        collected->line = (int)json_get_integer(item, "line");
        collected->marks = json_object_get(item, "marks");
        collected->keywords = json_object_get(item, "keywords");
        collected->deselected = json_get_bool(item, "deselected");
        collected->occurrence = GPOINTER_TO_INT(g_hash_table_lookup(counts, collected->plain)) + 1;
        g_hash_table_insert(counts, (char *)collected->plain,
                            GINT_TO_POINTER(collected->occurrence));
        collected->name = g_strdup(collected->plain);
        /* Another case may itself be called "name#2". */
        for (int number = collected->occurrence;
             number > 1 && g_hash_table_contains(taken, collected->name); number++) {
            g_free(collected->name);
            collected->name = g_strdup_printf("%s#%d", collected->plain, number);
        }
        if (collected->occurrence > 1)
            g_hash_table_add(taken, collected->name);
        g_ptr_array_add(collection, collected);
    }
    return collection;
}
