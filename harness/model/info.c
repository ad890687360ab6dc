#include "model/info.h"

#include "base/array.h"
#include "base/files.h"
#include "model/bounds.h"
#include "model/pickle.h"

/* Paddle writes three keys for each variable. */
enum { MAX_FACTS = 64 };

GHashTable *info_parse(const char *bytes, size_t size, GError **error) {
    g_autoptr(FILE) file = fmemopen((void *)bytes, size, "r");
    if (!file)
        return fail_null(error, "cannot be read");
    g_autoptr(Pickle) pickle = pickle_parse(file, size, PICKLE_ONLY_NAMES, error);
    if (!pickle)
        return NULL;
    if (!pickled_is(pickle->root, PICKLED_DICT))
        return fail_null(error, "is damaged: it holds no dict; download or save it again");
    if (pickle->root->items.count / 2 > MAX_TENSORS)
        return fail_null(error, "is over the limit of %d names", MAX_TENSORS);
    GHashTable *names = table_by_string((GDestroyNotify)g_ref_string_release);
    for (size_t i = 0; i < pickle->root->items.count; i += 2) {
        const Pickled *facts = pickled_item(pickle->root, i + 1);
        if (facts->items.count / 2 > MAX_FACTS)
            continue;
        g_autofree char *variable = pickled_text(pickle, pickled_item(pickle->root, i));
        g_autofree char *name = pickled_text(pickle, pickled_get(pickle, facts, "structured_name"));
        if (variable && name)
            g_hash_table_insert(names, g_steal_pointer(&variable), g_ref_string_new_intern(name));
    }
    return names;
}
