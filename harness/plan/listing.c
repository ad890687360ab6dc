#include "plan/listing.h"

#include "base/list.h"

static void listed_free(void *listed) {
    g_free(((Listed *)listed)->name);
    g_free(listed);
}

static const char *text_or_empty(const json_t *object, const char *key) {
    const char *text = json_get_string(object, key);
    return text ? text : "";
}

GPtrArray *listing_read(const json_t *cases) {
    GPtrArray *listing = g_ptr_array_new_with_free_func(listed_free);
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    size_t index;
    json_t *item;
    json_array_foreach (cases, index, item)
        g_hash_table_add(taken, (char *)text_or_empty(item, "name"));
    json_array_foreach (cases, index, item) {
        Listed *listed = g_new0(Listed, 1);
        listed->plain = text_or_empty(item, "name");
        listed->group = text_or_empty(item, "group");
        listed->line = (int)json_get_integer(item, "line");
        listed->marks = json_object_get(item, "marks");
        listed->occurrence = GPOINTER_TO_INT(g_hash_table_lookup(counts, listed->plain)) + 1;
        g_hash_table_insert(counts, (char *)listed->plain, GINT_TO_POINTER(listed->occurrence));
        listed->name = g_strdup(listed->plain);
        /* Another case may itself be called "name#2". */
        for (int number = listed->occurrence;
             number > 1 && g_hash_table_contains(taken, listed->name); number++) {
            g_free(listed->name);
            listed->name = g_strdup_printf("%s#%d", listed->plain, number);
        }
        if (listed->occurrence > 1)
            g_hash_table_add(taken, listed->name);
        g_ptr_array_add(listing, listed);
    }
    return listing;
}
