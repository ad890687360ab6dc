#include "rules/edit/case_globs.h"

#include "base/array.h"
#include "base/glob.h"
#include "base/glob_index.h"

struct CaseGlobs {
    guint columns;
    GPtrArray *all;
    GHashTable *texts; /* a set */
    GHashTable *by_name;
};

static void case_glob_free(void *glob) {
    g_free(((CaseGlob *)glob)->text);
    g_free(glob);
}

static void add_glob(CaseGlobs *globs, const char *text) {
    if (text && g_hash_table_contains(globs->texts, text))
        return;
    CaseGlob *glob = g_malloc0(sizeof *glob + globs->columns * sizeof *glob->cells_by_column);
    glob->text = g_strdup(text);
    glob->rank = (int)globs->all->len;
    g_ptr_array_add(globs->all, glob);
    if (text)
        g_hash_table_add(globs->texts, glob->text);
}

/* The name with bytes [start, end) kept and a star for what is cut off on either side. */
static void add_part(CaseGlobs *globs, const char *name, size_t start, size_t end) {
    g_autofree char *part = g_strndup(name + start, end - start);
    g_autofree char *escaped = glob_escape(part);
    for (char *at = escaped; *at; at++)
        if (g_ascii_iscntrl(*at)) /* a rule has one line */
            *at = '?';
    g_autofree char *text = g_strconcat(start ? "*" : "", escaped, name[end] ? "*" : "", NULL);
    add_glob(globs, text);
}

/* A parametrised function, the methods generated from one, a class, a method in all classes. */
static void add_families(CaseGlobs *globs, const char *name) {
    size_t bare = strcspn(name, "[");
    const char *dot = memrchr(name, '.', bare);
    const char *suffix = g_strrstr_len(name, bare, "__");
    if (name[bare])
        add_part(globs, name, 0, bare + 1);
    if (suffix)
        add_part(globs, name, 0, suffix + 2 - name);
    if (dot) {
        add_part(globs, name, 0, dot + 1 - name);
        add_part(globs, name, dot - name, bare + (name[bare] != '\0'));
    }
}

/* Narrow ones come first. A file that fails to import is the exception: once it is mended, its
 * cases must show that. */
static void add_globs(CaseGlobs *globs, const FileResults *file) {
    bool has_own_row = !*((Cell *)file->cells->pdata[0])->name;
    if (file->whole && has_own_row)
        add_glob(globs, NULL);
    EACH (Cell, cell, file->cells)
        add_part(globs, cell->name, 0, strlen(cell->name));
    if (!file->whole)
        return;
    EACH (Cell, cell, file->cells)
        add_families(globs, cell->name);
    if (!has_own_row)
        add_glob(globs, NULL);
}

CaseGlobs *case_globs_new(const FileResults *file) {
    CaseGlobs *globs =
        NEW(CaseGlobs, file->columns->len, g_ptr_array_new_with_free_func(case_glob_free),
            g_hash_table_new(g_str_hash, g_str_equal),
            table_by_string((GDestroyNotify)g_ptr_array_unref));
    add_globs(globs, file);
    g_autoptr(GlobIndex) index = glob_index_new();
    EACH (CaseGlob, glob, globs->all)
        glob_index_add(index, glob->text ? glob->text : "*", glob);
    EACH (Cell, cell, file->cells) {
        GPtrArray *matching = g_hash_table_lookup(globs->by_name, cell->name);
        if (!matching)
            g_hash_table_insert(globs->by_name, g_strdup(cell->name),
                                matching = glob_index_find(index, cell->name));
        EACH (CaseGlob, glob, matching)
            glob->cells_by_column[column_index(file->columns, cell->column)]++;
    }
    return globs;
}

void case_globs_free(CaseGlobs *globs) {
    g_hash_table_unref(globs->by_name);
    g_hash_table_unref(globs->texts);
    g_ptr_array_unref(globs->all);
    g_free(globs);
}

const GPtrArray *case_globs_matching(const CaseGlobs *globs, const char *name) {
    return g_hash_table_lookup(globs->by_name, name);
}
