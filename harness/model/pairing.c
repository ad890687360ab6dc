/* Which parameter of one model is which of another, though Paddle may have renamed them. */
#include "model/param_diff.h"

#include "base/array.h"

/* The name under which a tensor looks for its partner, or NULL. The caller frees it. */
typedef char *KeyOf(const Tensor *tensor);

static const char *name_in_graph(const Tensor *tensor) {
    return tensor->variable ? tensor->variable : tensor->name;
}

static char *structured_name(const Tensor *tensor) {
    return g_strdup(tensor->is_entry ? tensor->name : tensor->structured_name);
}

static char *own_name(const Tensor *tensor) {
    return g_strdup(name_in_graph(tensor));
}

/* The length of the name without a final `mark` and number; the whole length if it has none. */
static size_t without_counter(const char *name, size_t length, const char *mark) {
    size_t end = length;
    while (end > 0 && g_ascii_isdigit(name[end - 1]))
        end--;
    size_t size = strlen(mark);
    return end < length && end > size && memcmp(name + end - size, mark, size) == 0 ? end - size
                                                                                    : length;
}

/* Copying or loading a layer appends "_deepcopy_3", ".load_0" or "_0". The last is taken for a
 * suffix only after another number, because "linear_0.w_0" and "linear_0.w_1" are two tensors. */
static char *original_name(const Tensor *tensor) {
    const char *name = name_in_graph(tensor);
    size_t length = strlen(name);
    for (size_t before = 0; before != length;) {
        before = length;
        length = without_counter(name, without_counter(name, length, "_deepcopy_"), ".load_");
        size_t shorter = without_counter(name, length, "_");
        if (length == before && g_ascii_isdigit(name[shorter ? shorter - 1 : 0]))
            length = shorter;
    }
    return g_strndup(name, length);
}

/* A name that the user chose, such as "weight", has no number before its suffix. */
static char *shortened_name(const Tensor *tensor) {
    char *name = original_name(tensor);
    name[without_counter(name, strlen(name), "_")] = '\0';
    return name;
}

/* The tensors that have no partner yet, by key. A key that several share leads to NULL. */
static GHashTable *unpaired_by_key(GHashTable *partners, const GPtrArray *tensors, KeyOf *key_of) {
    GHashTable *table = table_by_string(NULL);
    EACH (Tensor, tensor, tensors) {
        char *key = g_hash_table_contains(partners, tensor) ? NULL : key_of(tensor);
        if (key)
            g_hash_table_insert(table, key, g_hash_table_contains(table, key) ? NULL : tensor);
    }
    return table;
}

static bool are_entries(const GPtrArray *tensors) {
    return tensors->len && ((const Tensor *)tensors->pdata[0])->is_entry;
}

GHashTable *pair_by_name(const GPtrArray *left, const GPtrArray *right) {
    static KeyOf *const rounds[][2] = {
        {structured_name, structured_name}, {own_name, own_name},
        {original_name, original_name},     {original_name, shortened_name},
        {shortened_name, original_name},
    };
    GHashTable *partners = g_hash_table_new(NULL, NULL);
    /* A checkpoint is loaded by its keys, so between two of them nothing else counts. */
    size_t count = are_entries(left) && are_entries(right) ? 1 : G_N_ELEMENTS(rounds);
    for (size_t i = 0; i < count; i++) {
        g_autoptr(GHashTable) lefts = unpaired_by_key(partners, left, rounds[i][0]);
        g_autoptr(GHashTable) rights = unpaired_by_key(partners, right, rounds[i][1]);
        GHashTableIter iterator;
        void *key;
        void *tensor;
        for (g_hash_table_iter_init(&iterator, lefts);
             g_hash_table_iter_next(&iterator, &key, &tensor);) {
            void *partner = g_hash_table_lookup(rights, key);
            if (tensor && partner) {
                g_hash_table_insert(partners, tensor, partner);
                g_hash_table_insert(partners, partner, tensor);
            }
        }
    }
    return partners;
}
