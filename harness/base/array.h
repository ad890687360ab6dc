/* Conveniences for GPtrArray, and for what it holds. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <string.h>

/* EACH (Rule, rule, rules) { ... } visits a GPtrArray of non-NULL pointers; NULL counts as empty.
 */
// NOLINTBEGIN(bugprone-macro-parentheses): a type and a declared name cannot be parenthesised
#define EACH(Type, item, array)                                                                    \
    for (Type * item, *item##_at = NULL;                                                           \
         (item = array_at(array, GPOINTER_TO_SIZE(item##_at))) != NULL;                            \
         item##_at = GSIZE_TO_POINTER(GPOINTER_TO_SIZE(item##_at) + 1))
// NOLINTEND(bugprone-macro-parentheses)

/* A struct on the heap with these initialisers, for g_free. */
#define NEW(Type, ...) ((Type *)g_memdup2(&(Type){__VA_ARGS__}, sizeof(Type)))

static inline void *array_at(const GPtrArray *array, size_t index) {
    return array && index < array->len ? array->pdata[index] : NULL;
}

static inline int array_compare_strings(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static inline int array_compare_versions(const void *a, const void *b) {
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

/* For a GTree whose keys are strings. */
static inline int tree_compare_strings(const void *a, const void *b, void *unused) {
    return strcmp(a, b);
}

static inline bool array_has_string(GPtrArray *strings, const char *wanted) {
    return strings && g_ptr_array_find_with_equal_func(strings, wanted, g_str_equal, NULL);
}

/* Both borrow the strings. The vector ends with NULL. */
static inline void array_add_once(GPtrArray *strings, const char *string) {
    if (!array_has_string(strings, string))
        g_ptr_array_add(strings, (char *)string);
}

static inline void array_add_all(GPtrArray *strings, const char *const *vector) {
    for (; *vector; vector++)
        g_ptr_array_add(strings, (char *)*vector);
}

/* An array that owns its strings. */
static inline GPtrArray *array_of_strings(void) {
    return g_ptr_array_new_with_free_func(g_free);
}

/* The strings as a NULL-terminated vector, which lasts until the array changes. */
static inline char **array_vector(GPtrArray *strings) {
    g_ptr_array_add(strings, NULL);
    strings->len--;
    return (char **)strings->pdata;
}

static inline char *array_join(GPtrArray *strings, const char *separator) {
    return g_strjoinv(separator, array_vector(strings));
}

/* A hash table that owns its string keys. */
static inline GHashTable *table_by_string(GDestroyNotify free_value) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_value);
}
