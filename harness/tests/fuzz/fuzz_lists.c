/* The three shapes of list. One that is read stays readable when entries go and flaws are mended.
 */
#include "base/array.h"
#include "rules/edit/edits.h"

static void try_shape(const char *text, const char *path, const char *rule) {
    g_autoptr(Rules) rules = rules_new();
    g_hash_table_insert(rules->texts, g_strdup(path), g_strdup(text));
    if (!rules_add_text(rules, rule, "a.rules", NULL))
        return;
    const List *list = rules->lists->pdata[0];
    EACH (ListEntry, entry, list->entries)
        g_assert_true(entry->whole.start <= entry->name.start &&
                      entry->name.start <= entry->name.end && entry->name.end <= entry->whole.end &&
                      entry->whole.end <= strlen(text));
    g_autoptr(Edits) edits = edits_new(rules);
    EACH (ListFlaw, flaw, list->flaws)
        edits_replace(edits, path, flaw->span, flaw->mended);
    EACH (Pattern, pattern, rules->patterns)
        if (strchr(pattern->file_glob, 'x'))
            edits_remove(edits, pattern);
    g_autoptr(GPtrArray) changes = edits_changes(edits);
    g_free(changes_diff(changes));
    g_autoptr(Rules) after = changes_load(rules, changes, NULL);
    guint kept = 0;
    EACH (Pattern, pattern, rules->patterns)
        kept += !strchr(pattern->file_glob, 'x');
    /* A command writes nothing if the result does not load. */
    g_assert_true(!after || after->patterns->len == kept);
}

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size) {
    g_autofree char *text = g_strndup((const char *)data, size);
    try_shape(text, "list.py", "serial @list.py:L");
    try_shape(text, "list.sh", "serial @list.sh:L");
    try_shape(text, "list", "serial @list");
    return 0;
}
