#include "base/glob_index.h"

#include "base/array.h"
#include "base/glob.h"

/* A glob is filed under its longest run of literal characters, which any match must hold. */
typedef enum { ANCHOR_WHOLE, ANCHOR_START, ANCHOR_END, ANCHOR_INSIDE, ANCHOR_COUNT } Anchor;

typedef struct {
    const char *glob;
    const void *value;
    guint order;
} IndexedGlob;

struct GlobIndex {
    GHashTable *by_run[ANCHOR_COUNT]; /* of GArray of IndexedGlob */
    GArray *lengths[ANCHOR_COUNT];    /* of those runs, each once */
    guint count;
};

GlobIndex *glob_index_new(void) {
    GlobIndex *index = g_new0(GlobIndex, 1);
    for (Anchor anchor = 0; anchor < ANCHOR_COUNT; anchor++) {
        index->by_run[anchor] = table_by_string((GDestroyNotify)g_array_unref);
        index->lengths[anchor] = g_array_new(FALSE, FALSE, sizeof(size_t));
    }
    return index;
}

void glob_index_free(GlobIndex *index) {
    for (Anchor anchor = 0; anchor < ANCHOR_COUNT; anchor++) {
        g_hash_table_unref(index->by_run[anchor]);
        g_array_unref(index->lengths[anchor]);
    }
    g_free(index);
}

static char *longest_run(const char *glob, Anchor *anchor) {
    char *longest = g_strdup("");
    *anchor = *glob ? ANCHOR_START : ANCHOR_WHOLE;
    for (const char *at = glob; *at; at += *at != '\0') {
        bool first = at == glob;
        g_autoptr(GString) run = g_string_new(NULL);
        for (; *at && *at != '*' && *at != '?'; at++) {
            at += at[0] == '\\' && at[1];
            g_string_append_c(run, *at);
        }
        if (run->len <= strlen(longest))
            continue;
        g_free(longest);
        longest = g_strdup(run->str);
        if (first)
            *anchor = *at ? ANCHOR_START : ANCHOR_WHOLE;
        else
            *anchor = *at ? ANCHOR_INSIDE : ANCHOR_END;
    }
    return longest;
}

static void add_length(GArray *lengths, size_t length) {
    for (guint i = 0; i < lengths->len; i++)
        if (g_array_index(lengths, size_t, i) == length)
            return;
    g_array_append_val(lengths, length);
}

void glob_index_add(GlobIndex *index, const char *glob, const void *value) {
    Anchor anchor;
    g_autofree char *run = longest_run(glob, &anchor);
    GArray *globs = g_hash_table_lookup(index->by_run[anchor], run);
    if (!globs) {
        add_length(index->lengths[anchor], strlen(run));
        globs = g_array_new(FALSE, FALSE, sizeof(IndexedGlob));
        g_hash_table_insert(index->by_run[anchor], g_steal_pointer(&run), globs);
    }
    g_array_append_vals(globs, &(IndexedGlob){glob, value, index->count++}, 1);
}

/* `text` is changed for a moment, to end the run that is looked up. */
static void find_with_run(GHashTable *by_run, char *text, size_t start, size_t length,
                          GArray *found) {
    char after = text[start + length];
    text[start + length] = '\0';
    const GArray *globs = g_hash_table_lookup(by_run, text + start);
    text[start + length] = after;
    for (guint i = 0; globs && i < globs->len; i++)
        if (glob_matches(g_array_index(globs, IndexedGlob, i).glob, text))
            g_array_append_val(found, g_array_index(globs, IndexedGlob, i));
}

static int compare_order(const void *a, const void *b) {
    return (int)((const IndexedGlob *)a)->order - (int)((const IndexedGlob *)b)->order;
}

GPtrArray *glob_index_find(const GlobIndex *index, const char *text) {
    g_autofree char *copy = g_strdup(text);
    size_t size = strlen(text);
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(IndexedGlob));
    find_with_run(index->by_run[ANCHOR_WHOLE], copy, 0, size, found);
    for (Anchor anchor = ANCHOR_START; anchor < ANCHOR_COUNT; anchor++) {
        for (guint i = 0; i < index->lengths[anchor]->len; i++) {
            size_t length = g_array_index(index->lengths[anchor], size_t, i);
            if (length > size)
                continue;
            size_t last = anchor == ANCHOR_START ? 0 : size - length;
            for (size_t start = anchor == ANCHOR_END ? last : 0; start <= last; start++)
                find_with_run(index->by_run[anchor], copy, start, length, found);
        }
    }
    g_array_sort(found, compare_order);
    GPtrArray *values = g_ptr_array_sized_new(found->len);
    const IndexedGlob *globs = (const IndexedGlob *)found->data;
    for (guint i = 0; i < found->len; i++)
        if (i == 0 || globs[i].order != globs[i - 1].order)
            g_ptr_array_add(values, (void *)globs[i].value);
    return values;
}
