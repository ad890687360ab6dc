/* Rules, lists and test files that exist in memory only. */
#pragma once

#include "base/array.h"
#include "rules/edit/edits.h"
#include "rules/test_index.h"
#include "tests/unit/testing.h"

/* The text is a.rules; `list_path` may be NULL. */
static inline Rules *rules_from(const char *text, const char *list_path, const char *list_text) {
    Rules *rules = rules_new();
    if (list_path)
        g_hash_table_insert(rules->texts, g_strdup(list_path), g_strdup(list_text));
    g_autoptr(GError) error = NULL;
    if (!rules_add_text(rules, text, "a.rules", &error) || !rules_check_modes(rules, &error))
        assert_string_equal(error->message, "");
    return rules;
}

static inline TestIndex *test_index_from(const char *paths) {
    TestIndex *tests = test_index_new();
    g_auto(GStrv) each = g_strsplit(paths, " ", -1);
    for (char **path = each; *path; path++)
        test_index_add(tests, *path);
    return tests;
}

static inline Rules *rules_edited(const Rules *rules, Edits *edits) {
    g_autoptr(GPtrArray) changes = edits_changes(edits);
    g_autoptr(GError) error = NULL;
    Rules *after = changes_load(rules, changes, &error);
    assert_string_equal(error ? error->message : "", "");
    return after;
}

static inline const char *text_in(const Rules *rules, const char *path) {
    return g_hash_table_lookup(rules->texts, path);
}
