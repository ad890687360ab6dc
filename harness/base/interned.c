#include "base/interned.h"

#include <stdbool.h>

void *intern_bytes(const void *bytes, size_t size) {
    static GHashTable *kept;
    if (!kept)
        kept = g_hash_table_new(g_bytes_hash, g_bytes_equal);
    g_autoptr(GBytes) wanted = g_bytes_new(bytes, size);
    if (!g_hash_table_contains(kept, wanted))
        g_hash_table_add(kept, g_bytes_ref(wanted));
    return (void *)g_bytes_get_data(g_hash_table_lookup(kept, wanted), NULL);
}

#ifdef __SANITIZE_ADDRESS__
/* In place of GLib's, which abandons its table as that grows. LeakSanitizer cannot see whose that
 * was, so no suppression fits. g_intern_static_string must therefore not be used. */
const char *g_intern_string(const char *text) {
    return text ? intern_bytes(text, strlen(text) + 1) : NULL;
}
#endif

char **texts_intern(const GPtrArray *texts) {
    if (!texts)
        return NULL;
    g_autofree const char **vector = g_new0(const char *, texts->len + 1);
    for (guint i = 0; i < texts->len; i++)
        vector[i] = g_intern_string(texts->pdata[i]);
    return intern_bytes(vector, (texts->len + 1) * sizeof *vector);
}

char **texts_append(char **texts, const char *text) {
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    EACH_TEXT (old, texts)
        g_ptr_array_add(all, *old);
    g_ptr_array_add(all, (char *)text);
    return texts_intern(all);
}

char **texts_with(char **texts, const char *text) {
    bool has_it = texts && g_strv_contains((const char *const *)texts, text);
    return has_it ? texts : texts_append(texts, text);
}
