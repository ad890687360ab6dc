#include "rules/edit/xfail_minimize.h"

#include "base/array.h"
#include "rules/edit/case_globs.h"
#include "rules/edit/set_cover.h"

enum { MAX_COLUMNS = 64, MAX_COMBINED = 5 };

/* The columns that one set of conditions picks. */
typedef struct {
    guint64 values[KEY_COUNT]; /* a bit for each of the file's; 0 for no condition */
    guint64 columns;
    int cost;
} ColumnSet;

struct Minimizer {
    const FileResults *file;
    bool all_modes;
    GArray *column_sets; /* the widest first, then the simplest */
    CaseGlobs *globs;
};

typedef struct {
    GPtrArray *sets;    /* the wanted cells of each candidate, */
    GPtrArray *targets; /* and its words */
    guint *columns;     /* the index of each wanted cell's column */
} Candidates;

/* A rule without a condition also holds in columns that did not run. */
static bool needs_condition(const Minimizer *minimizer, ConditionKey key) {
    if (key == KEY_TO_STATIC)
        return !minimizer->file->whole && !array_has_string(minimizer->file->seen[key], "none");
    return key == KEY_MODE && !minimizer->all_modes;
}

/* Two versions do not show where a change lies, and labels have no order. */
static bool has_series_of_releases(const FileResults *file) {
    EACH (char, label, file->seen[KEY_PADDLE])
        if (!version_is_release(label) ||
            !g_str_equal(file_results_context(file, (Column){label}).version, label))
            return false;
    return file->seen[KEY_PADDLE]->len >= 3;
}

static void add_column_sets(Minimizer *minimizer, ColumnSet set, ConditionKey key);

static void add_limited_sets(Minimizer *minimizer, ColumnSet set, ConditionKey key,
                             guint64 values) {
    const FileResults *file = minimizer->file;
    set.values[key] = values;
    set.cost += 100 + 10 * (key == KEY_TO_STATIC ? KEY_COUNT : key) + __builtin_popcountll(values);
    for (guint i = 0; i < file->columns->len; i++) {
        guint index = 0;
        const char *value = column_value(g_array_index(file->columns, Column, i), key);
        if (!value ||
            !g_ptr_array_find_with_equal_func(file->seen[key], value, g_str_equal, &index) ||
            !(values >> index & 1))
            set.columns &= ~(1ULL << i);
    }
    if (set.columns)
        add_column_sets(minimizer, set, key + 1);
}

static void add_column_sets(Minimizer *minimizer, ColumnSet set, ConditionKey key) {
    if (key == (int)KEY_COUNT) {
        g_array_append_val(minimizer->column_sets, set);
        return;
    }
    if (!needs_condition(minimizer, key))
        add_column_sets(minimizer, set, key + 1);
    guint count = key == KEY_PLATFORM ? 0 : minimizer->file->seen[key]->len;
    for (guint64 values = 1; count <= MAX_COMBINED && values < 1ULL << count; values++)
        add_limited_sets(minimizer, set, key, values);
    bool has_order = key == KEY_PADDLE && has_series_of_releases(minimizer->file);
    for (guint first = 0; count > MAX_COMBINED && first < count; first++)
        for (guint last = first; last < (has_order ? count : first + 1); last++)
            add_limited_sets(minimizer, set, key, (2ULL << last) - (1ULL << first));
}

static int compare_column_sets(const void *first, const void *second) {
    const ColumnSet *a = first;
    const ColumnSet *b = second;
    int wider = __builtin_popcountll(b->columns) - __builtin_popcountll(a->columns);
    return wider ? wider : a->cost - b->cost;
}

Minimizer *minimizer_new(const FileResults *file, bool all_modes, GError **error) {
    if (file->columns->len > MAX_COLUMNS)
        return fail_null(error, "%s ran in more than %d columns; update from runs with fewer",
                         file->path, MAX_COLUMNS);
    Minimizer *minimizer = NEW(Minimizer, file, all_modes,
                               g_array_new(FALSE, FALSE, sizeof(ColumnSet)), case_globs_new(file));
    ColumnSet all = {0};
    for (guint i = 0; i < file->columns->len; i++)
        all.columns |= 1ULL << i;
    add_column_sets(minimizer, all, 0);
    g_array_sort(minimizer->column_sets, compare_column_sets);
    return minimizer;
}

void minimizer_free(Minimizer *minimizer) {
    g_array_unref(minimizer->column_sets);
    case_globs_free(minimizer->globs);
    g_free(minimizer);
}

static void target_free(void *pointer) {
    XfailTarget *target = pointer;
    for (ConditionKey key = 0; target && key < (int)KEY_COUNT; key++)
        g_free(target->values[key]);
    g_free(target);
}

/* An end that is also the end of what ran stays open. */
static void find_bounds(const FileResults *file, guint64 values, XfailTarget *target) {
    const GPtrArray *seen = file->seen[KEY_PADDLE];
    guint first = __builtin_ctzll(values);
    guint last = first + __builtin_popcountll(values) - 1;
    bool is_one_inner = first == last && first > 0 && last + 1 < seen->len;
    if (values != (2ULL << last) - (1ULL << first) || is_one_inner)
        return;
    target->oldest = first > 0 ? seen->pdata[first] : NULL;
    target->newest = last + 1 < seen->len ? seen->pdata[last] : NULL;
}

static void add_candidate(const FileResults *file, const CaseGlob *glob, const GArray *matched,
                          const ColumnSet *set, Candidates *candidates) {
    XfailTarget *target = g_new0(XfailTarget, 1);
    target->case_glob = glob->text;
    for (ConditionKey key = 0; key < (int)KEY_COUNT; key++) {
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        for (guint i = 0; i < file->seen[key]->len; i++)
            if (set->values[key] >> i & 1)
                g_ptr_array_add(names, file->seen[key]->pdata[i]);
        target->values[key] = names->len ? array_join(names, ",") : NULL;
    }
    if (set->values[KEY_PADDLE] && has_series_of_releases(file))
        find_bounds(file, set->values[KEY_PADDLE], target);
    GArray *cells = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < matched->len; i++)
        if (set->columns >> candidates->columns[g_array_index(matched, guint, i)] & 1)
            g_array_append_val(cells, g_array_index(matched, guint, i));
    target->example = g_array_index(cells, guint, 0);
    g_ptr_array_add(candidates->sets, cells);
    g_ptr_array_add(candidates->targets, target);
}

/* Offers the glob with each widest set of columns in which it matches wanted cells only. */
static void try_glob(const Minimizer *minimizer, const CaseGlob *glob, const GArray *matched,
                     Candidates *candidates) {
    guint counts[MAX_COLUMNS] = {0};
    for (guint i = 0; i < matched->len; i++)
        counts[candidates->columns[g_array_index(matched, guint, i)]]++;
    guint64 fitting = 0;
    for (guint i = 0; i < minimizer->file->columns->len; i++)
        fitting |= (guint64)(counts[i] && counts[i] == glob->cells_by_column[i]) << i;
    g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(guint64));
    for (guint i = 0; fitting && i < minimizer->column_sets->len; i++) {
        const ColumnSet *set = &g_array_index(minimizer->column_sets, ColumnSet, i);
        bool useless = set->columns & ~fitting;
        for (guint j = 0; j < taken->len && !useless; j++)
            useless = !(set->columns & ~g_array_index(taken, guint64, j));
        if (!useless) {
            g_array_append_val(taken, set->columns);
            add_candidate(minimizer->file, glob, matched, set, candidates);
        }
    }
}

static int compare_ranks(const void *a, const void *b) {
    return (*(CaseGlob *const *)a)->rank - (*(CaseGlob *const *)b)->rank;
}

static int compare_targets(const void *a, const void *b) {
    return g_strcmp0((*(XfailTarget *const *)a)->case_glob, (*(XfailTarget *const *)b)->case_glob);
}

GPtrArray *xfail_minimize(const Minimizer *minimizer, const GPtrArray *wanted) {
    g_autoptr(GPtrArray) globs = g_ptr_array_new();
    g_autoptr(GHashTable) matched =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_autofree guint *columns = g_new0(guint, wanted->len);
    for (guint i = 0; i < wanted->len; i++) {
        const Cell *cell = wanted->pdata[i];
        const GPtrArray *matching = case_globs_matching(minimizer->globs, cell->name);
        columns[i] = column_index(minimizer->file->columns, cell->column);
        EACH (CaseGlob, glob, matching) {
            GArray *cells = g_hash_table_lookup(matched, glob);
            if (!cells) {
                g_hash_table_insert(matched, glob,
                                    cells = g_array_new(FALSE, FALSE, sizeof(guint)));
                g_ptr_array_add(globs, glob);
            }
            g_array_append_val(cells, i);
        }
    }
    g_ptr_array_sort(globs, compare_ranks);
    g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GPtrArray) targets = g_ptr_array_new_with_free_func(target_free);
    EACH (CaseGlob, glob, globs)
        try_glob(minimizer, glob, g_hash_table_lookup(matched, glob),
                 &(Candidates){sets, targets, columns});

    g_autoptr(GArray) fewest = set_cover(sets, wanted->len);
    GPtrArray *chosen = g_ptr_array_new_with_free_func(target_free);
    for (guint i = 0; i < fewest->len; i++)
        g_ptr_array_add(chosen, g_steal_pointer(&targets->pdata[g_array_index(fewest, guint, i)]));
    g_ptr_array_sort(chosen, compare_targets);
    return chosen;
}
