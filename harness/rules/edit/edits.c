#include "rules/edit/edits.h"

#include "base/array.h"

struct Edits {
    const Rules *rules;
    GHashTable *by_path; /* of GArray of Edit */
    GHashTable *removed; /* the set of ListEntry to go */
};

static void edit_clear(void *edit) {
    g_free(((Edit *)edit)->text);
}

static GArray *edit_array(void) {
    GArray *array = g_array_new(FALSE, FALSE, sizeof(Edit));
    g_array_set_clear_func(array, edit_clear);
    return array;
}

Edits *edits_new(const Rules *rules) {
    return NEW(Edits, rules, table_by_string((GDestroyNotify)g_array_unref),
               g_hash_table_new(NULL, NULL));
}

void edits_free(Edits *edits) {
    g_hash_table_unref(edits->by_path);
    g_hash_table_unref(edits->removed);
    g_free(edits);
}

static const char *text_of(const Edits *edits, const char *path) {
    const char *text = g_hash_table_lookup(edits->rules->texts, path);
    return text ? text : "";
}

void edits_replace(Edits *edits, const char *path, Span span, const char *text) {
    GArray *array = g_hash_table_lookup(edits->by_path, path);
    if (!array)
        g_hash_table_insert(edits->by_path, g_strdup(path), array = edit_array());
    Edit edit = {span, g_strdup(text)};
    g_array_append_val(array, edit);
}

static Span rule_line(const Edits *edits, const Rule *rule) {
    return source_lines(text_of(edits, rule->where.file), rule->subject_span);
}

void edits_remove(Edits *edits, const Pattern *pattern) {
    if (pattern->entry)
        g_hash_table_add(edits->removed, (ListEntry *)pattern->entry);
    else
        edits_replace(edits, pattern->where.file, rule_line(edits, pattern->rule), "");
}

static void insert_line(Edits *edits, const char *path, size_t at, const char *line) {
    g_autofree char *text = g_strconcat(line, source_newline(text_of(edits, path)), NULL);
    edits_replace(edits, path, (Span){at, at}, text);
}

void edits_insert(Edits *edits, const Rule *rule, const char *line) {
    insert_line(edits, rule->where.file, rule_line(edits, rule).start, line);
}

void edits_append(Edits *edits, const char *path, const char *line) {
    /* The last edit often is at the end already, which spares measuring a long file again. */
    const char *text = text_of(edits, path);
    const GArray *earlier = g_hash_table_lookup(edits->by_path, path);
    size_t from = earlier ? g_array_index(earlier, Edit, earlier->len - 1).span.start : 0;
    insert_line(edits, path, from + strlen(text + from), line);
}

/* An entry that has its line to itself takes the line, and its own comment, with it. */
static Span cut_of_entry(const char *text, const ListEntry *entry) {
    Span line = source_lines(text, entry->whole);
    Span cut = {entry->whole.start, entry->whole.end + strspn(text + entry->whole.end, " \t")};
    bool first = line.start + strspn(text + line.start, " \t") == cut.start;
    if (!strchr("#\r\n", text[cut.end]))
        return cut;
    while (!first && strchr(" \t", text[cut.start - 1]))
        cut.start--;
    return first ? line : (Span){cut.start, entry->whole.end};
}

/* Each entry goes with the bar after it, or with the one before it once no kept entry follows. */
static void cut_shell_entries(Edits *edits, const List *list) {
    const ListEntry *const *entries = (const ListEntry *const *)list->entries->pdata;
    guint count = list->entries->len;
    guint kept_end = count;
    while (kept_end > 0 && g_hash_table_contains(edits->removed, entries[kept_end - 1]))
        kept_end--;
    for (guint i = 0; i + 1 < kept_end; i++)
        if (g_hash_table_contains(edits->removed, entries[i]))
            edits_replace(edits, list->path,
                          (Span){entries[i]->whole.start, entries[i + 1]->whole.start}, "");
    if (kept_end == count)
        return;
    /* Scripts join these variables with '|', so an empty one would be an empty alternative. */
    g_autofree char *sentinel = g_strdup_printf("^%s$", list->name);
    size_t start = kept_end ? entries[kept_end - 1]->whole.end : entries[0]->whole.start;
    edits_replace(edits, list->path, (Span){start, entries[count - 1]->whole.end},
                  kept_end ? "" : sentinel);
}

static void cut_entries(Edits *edits, const List *list) {
    if (list->shape == SHAPE_SHELL) {
        cut_shell_entries(edits, list);
        return;
    }
    EACH (ListEntry, entry, list->entries)
        if (g_hash_table_contains(edits->removed, entry))
            edits_replace(edits, list->path, cut_of_entry(text_of(edits, list->path), entry), "");
}

/* At one place: insertions in the order given, then the widest edit. */
static int compare_edits(const void *first, const void *second) {
    Span a = ((const Edit *)first)->span;
    Span b = ((const Edit *)second)->span;
    if (a.start != b.start)
        return a.start < b.start ? -1 : 1;
    size_t a_end = a.end == a.start ? G_MAXSIZE : a.end;
    size_t b_end = b.end == b.start ? G_MAXSIZE : b.end;
    return (a_end < b_end) - (a_end > b_end);
}

static bool lacks_line_end(const GString *text) {
    return *source_start(text->str) && !strchr("\r\n", text->str[text->len - 1]);
}

static FileChange *file_change_new(const char *path, const char *old, GArray *wanted) {
    FileChange change = {g_intern_string(path), old, edit_array()};
    old = old ? old : "";
    g_array_sort(wanted, compare_edits);
    GString *text = g_string_new(NULL);
    size_t done = 0;
    for (guint i = 0; i < wanted->len; i++) {
        Edit edit = g_array_index(wanted, Edit, i);
        if (edit.span.start < done && (edit.span.end <= done || *edit.text))
            continue;
        edit.span.start = MAX(edit.span.start, done);
        g_string_append_len(text, old + done, edit.span.start - done);
        bool appends = !old[edit.span.start] && lacks_line_end(text);
        edit.text = g_strconcat(appends ? source_newline(old) : "", edit.text, NULL);
        g_string_append(text, edit.text);
        g_array_append_val(change.edits, edit);
        done = edit.span.end;
    }
    change.text = g_string_free(g_string_append(text, old + done), FALSE);
    return g_memdup2(&change, sizeof change);
}

static void file_change_free(void *change) {
    g_array_unref(((FileChange *)change)->edits);
    g_free(((FileChange *)change)->text);
    g_free(change);
}

GPtrArray *edits_changes(Edits *edits) {
    EACH (List, imported, edits->rules->lists)
        cut_entries(edits, imported);
    g_hash_table_remove_all(edits->removed);
    GPtrArray *changes = g_ptr_array_new_with_free_func(file_change_free);
    g_autoptr(GList) paths =
        g_list_sort(g_hash_table_get_keys(edits->by_path), (GCompareFunc)strcmp);
    for (const GList *path = paths; path; path = path->next) {
        FileChange *change =
            file_change_new(path->data, g_hash_table_lookup(edits->rules->texts, path->data),
                            g_hash_table_lookup(edits->by_path, path->data));
        if (g_strcmp0(change->old, change->text) != 0)
            g_ptr_array_add(changes, change);
        else
            file_change_free(change);
    }
    return changes;
}

static void copy_text(void *path, void *text, void *texts) {
    g_hash_table_insert(texts, g_strdup(path), g_strdup(text));
}

Rules *changes_load(const Rules *rules, const GPtrArray *changes, GError **error) {
    g_autoptr(Rules) after = rules_new();
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_ptr_array_extend(files, rules->files, NULL, NULL);
    g_hash_table_foreach(rules->texts, copy_text, after->texts);
    EACH (FileChange, change, changes) {
        copy_text((char *)change->path, change->text, after->texts);
        if (!change->old)
            g_ptr_array_add(files, (char *)change->path);
    }
    EACH (char, path, files) {
        g_autofree char *text = g_strdup(g_hash_table_lookup(after->texts, path));
        if (!rules_add_text(after, text, path, error))
            return NULL;
    }
    return g_steal_pointer(&after);
}
