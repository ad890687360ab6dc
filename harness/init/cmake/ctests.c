#include "init/cmake/ctests.h"

#include "base/array.h"

static void ctest_free(void *pointer) {
    Ctest *test = pointer;
    g_free(test->name);
    g_free(test->folder);
    g_ptr_array_unref(test->command);
    g_hash_table_unref(test->properties);
    g_free(test);
}

GHashTable *ctests_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, ctest_free);
}

/* The place of the keyword, or the number of words. */
static guint place_of(GPtrArray *words, const char *keyword) {
    guint place = words->len;
    g_ptr_array_find_with_equal_func(words, keyword, g_str_equal, &place);
    return place;
}

static void add_test(GHashTable *tests, const char *folder, GPtrArray *words) {
    bool has_keywords = place_of(words, "NAME") == 0;
    const char *name = array_at(words, has_keywords);
    guint end = place_of(words, "WORKING_DIRECTORY");
    const char *working = array_at(words, end + 1);
    if (!name)
        return;
    Ctest test = {g_strdup(name), g_canonicalize_filename(working ? working : ".", folder),
                  array_of_strings(), table_by_string(g_free)};
    for (guint i = has_keywords ? 3 : 1; i < end; i++)
        g_ptr_array_add(test.command, g_strdup(words->pdata[i]));
    g_hash_table_replace(tests, test.name, g_memdup2(&test, sizeof test));
}

/* For the tests that are named before `end`. */
static void set_property(GHashTable *tests, GPtrArray *words, guint end, const char *property,
                         const char *value, bool appends) {
    for (guint i = 0; i < end; i++) {
        Ctest *test = g_hash_table_lookup(tests, words->pdata[i]);
        const char *old = test && appends ? g_hash_table_lookup(test->properties, property) : NULL;
        if (test)
            g_hash_table_insert(test->properties, g_strdup(property),
                                old ? g_strconcat(old, ";", value, NULL) : g_strdup(value));
    }
}

bool ctests_apply(GHashTable *tests, const char *folder, const char *command, GPtrArray *words) {
    if (g_str_equal(command, "add_test")) {
        add_test(tests, folder, words);
    } else if (g_str_equal(command, "set_tests_properties")) {
        guint end = place_of(words, "PROPERTIES");
        for (guint i = end + 1; i + 1 < words->len; i += 2)
            set_property(tests, words, end, words->pdata[i], words->pdata[i + 1], false);
    } else if (g_str_equal(command, "set_property") && place_of(words, "TEST") == 0) {
        guint end = place_of(words, "PROPERTY");
        if (end + 1 >= words->len)
            return false;
        g_autofree char *value = g_strjoinv(";", array_vector(words) + end + 2);
        set_property(tests, words, end, words->pdata[end + 1], value,
                     place_of(words, "APPEND") < end);
    } else {
        return false;
    }
    return true;
}
