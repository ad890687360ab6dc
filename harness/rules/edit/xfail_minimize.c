#include "rules/edit/xfail_minimize.h"

#include "base/array.h"
#include "base/glob.h"
#include "rules/edit/set_cover.h"

enum { MAX_COLUMNS = 64, MAX_COMBINED = 5 };

/* The columns that one set of conditions picks. */
typedef struct {
    guint64 values[KEY_COUNT]; /* a bit for each of the grid's; 0 for no condition */
    guint64 columns;
    int cost;
} Box;

typedef struct {
    const Grid *grid;
    GHashTable *wanted;
    GArray *columns;   /* of Column */
    guint64 *bits;     /* for each cell: its column */
    GArray *boxes;     /* the widest first, then the simplest */
    GHashTable *rows;  /* by name: a GArray of cell indices */
    GHashTable *tried; /* globs */
    GPtrArray *sets;   /* the candidates: their cells, */
    GPtrArray *picks;  /* and their words */
} Picker;

static const char *value_of(Column column, ConditionKey key) {
    if (key == KEY_TO_STATIC)
        return column.to_static ? column.to_static : "none";
    return key == KEY_MODE ? column.mode : key == KEY_PADDLE ? column.paddle : NULL;
}

Grid *grid_new(const char *path, const char *platform) {
    Grid *grid = g_new0(Grid, 1);
    grid->path = path;
    grid->cells = g_ptr_array_new();
    for (ConditionKey key = 0; key < (int)KEY_COUNT; key++)
        grid->seen[key] = g_ptr_array_new();
    g_ptr_array_add(grid->seen[KEY_PLATFORM], (char *)platform);
    return grid;
}

void grid_add(Grid *grid, const Cell *cell) {
    g_ptr_array_add(grid->cells, (Cell *)cell);
    for (ConditionKey key = 0; key < (int)KEY_COUNT; key++) {
        const char *value = value_of(cell->column, key);
        if (value && !array_has_string(grid->seen[key], value)) {
            g_ptr_array_add(grid->seen[key], (char *)value);
            g_ptr_array_sort(grid->seen[key], array_compare_strings);
        }
    }
}

void grid_free(Grid *grid) {
    g_ptr_array_unref(grid->cells);
    for (ConditionKey key = 0; key < (int)KEY_COUNT; key++)
        g_ptr_array_unref(grid->seen[key]);
    g_free(grid);
}

static void pick_free(void *pointer) {
    Pick *pick = pointer;
    if (!pick)
        return;
    g_free(pick->case_glob);
    for (ConditionKey key = 0; key < (int)KEY_COUNT; key++)
        g_free(pick->values[key]);
    g_free(pick);
}

/* A rule without a condition also holds in columns that did not run. */
static bool needs_condition(const Grid *grid, ConditionKey key) {
    if (key == KEY_TO_STATIC)
        return !grid->whole && !array_has_string(grid->seen[key], "none");
    return key == KEY_MODE && !grid->all_modes;
}

static void add_boxes(Picker *picker, Box box, ConditionKey key);

static void add_limited_boxes(Picker *picker, Box box, ConditionKey key, guint64 values) {
    box.values[key] = values;
    box.cost += 100 + 10 * (key == KEY_TO_STATIC ? KEY_COUNT : key) + __builtin_popcountll(values);
    for (guint i = 0; i < picker->columns->len; i++) {
        guint index = 0;
        const char *value = value_of(g_array_index(picker->columns, Column, i), key);
        if (!value ||
            !g_ptr_array_find_with_equal_func(picker->grid->seen[key], value, g_str_equal,
                                              &index) ||
            !(values >> index & 1))
            box.columns &= ~(1ULL << i);
    }
    if (box.columns)
        add_boxes(picker, box, key + 1);
}

static void add_boxes(Picker *picker, Box box, ConditionKey key) {
    if (key == (int)KEY_COUNT) {
        g_array_append_val(picker->boxes, box);
        return;
    }
    if (!needs_condition(picker->grid, key))
        add_boxes(picker, box, key + 1);
    guint count = key == KEY_PLATFORM ? 0 : picker->grid->seen[key]->len;
    for (guint64 values = 1; count <= MAX_COMBINED && values < 1ULL << count; values++)
        add_limited_boxes(picker, box, key, values);
    for (guint i = 0; count > MAX_COMBINED && i < count; i++)
        add_limited_boxes(picker, box, key, 1ULL << i);
}

static int compare_boxes(const void *first, const void *second) {
    const Box *a = first;
    const Box *b = second;
    int wider = __builtin_popcountll(b->columns) - __builtin_popcountll(a->columns);
    return wider ? wider : a->cost - b->cost;
}

static void add_candidate(Picker *picker, const char *glob, const GArray *matched, const Box *box) {
    Pick *pick = g_new0(Pick, 1);
    pick->case_glob = g_strdup(glob);
    for (ConditionKey key = 0; key < (int)KEY_COUNT; key++) {
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        for (guint i = 0; i < picker->grid->seen[key]->len; i++)
            if (box->values[key] >> i & 1)
                g_ptr_array_add(names, picker->grid->seen[key]->pdata[i]);
        pick->values[key] = names->len ? array_join(names, ",") : NULL;
    }
    GArray *set = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < matched->len; i++)
        if (picker->bits[g_array_index(matched, guint, i)] & box->columns)
            g_array_append_val(set, g_array_index(matched, guint, i));
    pick->example = picker->grid->cells->pdata[g_array_index(set, guint, 0)];
    g_ptr_array_add(picker->sets, set);
    g_ptr_array_add(picker->picks, pick);
}

static GArray *match_cells(const Picker *picker, const char *glob) {
    g_autofree char *literal = glob ? glob_literal(glob) : NULL;
    if (literal)
        return g_array_ref(g_hash_table_lookup(picker->rows, literal));
    GArray *matched = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < picker->grid->cells->len; i++)
        if (!glob || glob_matches(glob, ((Cell *)picker->grid->cells->pdata[i])->name))
            g_array_append_val(matched, i);
    return matched;
}

/* Offers the glob with each widest box in whose every column it matches wanted cells only. */
static void try_glob(Picker *picker, const char *glob) {
    if (glob && !g_hash_table_add(picker->tried, g_strdup(glob)))
        return;
    g_autoptr(GArray) matched = match_cells(picker, glob);
    guint64 fitting = 0;
    guint64 barred = 0;
    for (guint i = 0; i < matched->len; i++) {
        guint cell = g_array_index(matched, guint, i);
        bool wanted = g_hash_table_contains(picker->wanted, picker->grid->cells->pdata[cell]);
        *(wanted ? &fitting : &barred) |= picker->bits[cell];
    }
    g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(guint64));
    for (guint i = 0; i < picker->boxes->len; i++) {
        const Box *box = &g_array_index(picker->boxes, Box, i);
        bool useless = box->columns & (barred | ~fitting);
        for (guint j = 0; j < taken->len && !useless; j++)
            useless = !(box->columns & ~g_array_index(taken, guint64, j));
        if (!useless) {
            g_array_append_val(taken, box->columns);
            add_candidate(picker, glob, matched, box);
        }
    }
}

/* Tries the name with bytes [start, end) kept and a star for what is cut off on either side. */
static void try_part(Picker *picker, const char *name, size_t start, size_t end) {
    g_autofree char *part = g_strndup(name + start, end - start);
    g_autofree char *escaped = glob_escape(part);
    for (char *at = escaped; *at; at++)
        if (g_ascii_iscntrl(*at)) /* a rule has one line */
            *at = '?';
    g_autofree char *glob = g_strconcat(start ? "*" : "", escaped, name[end] ? "*" : "", NULL);
    try_glob(picker, glob);
}

/* A parametrised function, the methods generated from one, a class, a method in all classes. */
static void try_families(Picker *picker, const char *name) {
    size_t bare = strcspn(name, "[");
    const char *dot = memrchr(name, '.', bare);
    const char *suffix = g_strrstr_len(name, bare, "__");
    if (name[bare])
        try_part(picker, name, 0, bare + 1);
    if (suffix)
        try_part(picker, name, 0, suffix + 2 - name);
    if (dot) {
        try_part(picker, name, 0, dot + 1 - name);
        try_part(picker, name, dot - name, bare + (name[bare] != '\0'));
    }
}

/* Of candidates with the same cells the first is taken, so narrow ones come first. A file that
 * fails to import is the exception: once it is mended, its cases must show that. */
static void find_candidates(Picker *picker) {
    const Grid *grid = picker->grid;
    const GArray *own_rows = g_hash_table_lookup(picker->rows, "");
    if (grid->whole && own_rows)
        try_glob(picker, NULL);
    EACH (Cell, cell, grid->cells)
        if (g_hash_table_contains(picker->wanted, cell))
            try_part(picker, cell->name, 0, strlen(cell->name));
    EACH (Cell, cell, grid->whole ? grid->cells : NULL)
        if (g_hash_table_contains(picker->wanted, cell))
            try_families(picker, cell->name);
    if (grid->whole && !own_rows)
        try_glob(picker, NULL);
}

static bool index_cells(Picker *picker, GError **error) {
    for (guint i = 0; i < picker->grid->cells->len; i++) {
        const Cell *cell = picker->grid->cells->pdata[i];
        guint column = 0;
        while (column < picker->columns->len &&
               !column_equal(g_array_index(picker->columns, Column, column), cell->column))
            column++;
        if (column == MAX_COLUMNS)
            return fail(error, "%s ran in more than %d columns; update from runs with fewer",
                        cell->file, MAX_COLUMNS);
        if (column == picker->columns->len)
            g_array_append_val(picker->columns, cell->column);
        picker->bits[i] = 1ULL << column;
        GArray *row = g_hash_table_lookup(picker->rows, cell->name);
        if (!row)
            g_hash_table_insert(picker->rows, g_strdup(cell->name),
                                row = g_array_new(FALSE, FALSE, sizeof(guint)));
        g_array_append_val(row, i);
    }
    return true;
}

static int compare_picks(const void *a, const void *b) {
    return g_strcmp0((*(Pick *const *)a)->case_glob, (*(Pick *const *)b)->case_glob);
}

GPtrArray *grid_pick(const Grid *grid, GHashTable *wanted, GError **error) {
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(Column));
    g_autofree guint64 *bits = g_new0(guint64, grid->cells->len);
    g_autoptr(GArray) boxes = g_array_new(FALSE, FALSE, sizeof(Box));
    g_autoptr(GHashTable) rows = table_by_string((GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) tried = table_by_string(NULL);
    g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GPtrArray) picks = g_ptr_array_new_with_free_func(pick_free);
    Picker picker = {grid, wanted, columns, bits, boxes, rows, tried, sets, picks};
    if (!index_cells(&picker, error))
        return NULL;
    Box all = {0};
    for (guint i = 0; i < columns->len; i++)
        all.columns |= 1ULL << i;
    add_boxes(&picker, all, 0);
    g_array_sort(boxes, compare_boxes);
    find_candidates(&picker);

    g_autoptr(GArray) fewest = set_cover(sets, grid->cells->len);
    GPtrArray *chosen = g_ptr_array_new_with_free_func(pick_free);
    for (guint i = 0; i < fewest->len; i++)
        g_ptr_array_add(chosen, g_steal_pointer(&picks->pdata[g_array_index(fewest, guint, i)]));
    g_ptr_array_sort(chosen, compare_picks);
    return chosen;
}
