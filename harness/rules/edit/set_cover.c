#include "rules/edit/set_cover.h"

#include <stdbool.h>

/* Visits of elements that the search of one component may spend after its first answer. */
enum { EFFORT = 2000000 };

#define AT(array, index) g_array_index(array, guint, index)

typedef struct {
    const GPtrArray *sets;
    GPtrArray *holders; /* for each element: the sets that hold it, largest first */
    guint *covered;     /* for each element: how many chosen sets hold it */
    GArray *elements;   /* of the component being searched, those with the least choice first */
    GArray *chosen;
    GArray *best;
    gint64 effort;
} CoverSearch;

static GArray *numbers(void) {
    return g_array_new(FALSE, FALSE, sizeof(guint));
}

static int compare_numbers(const void *a, const void *b) {
    return (*(const guint *)a > *(const guint *)b) - (*(const guint *)a < *(const guint *)b);
}

static int compare_shorter(const void *a, const void *b, void *arrays) {
    const GArray *first = ((GPtrArray *)arrays)->pdata[*(const guint *)a];
    const GArray *second = ((GPtrArray *)arrays)->pdata[*(const guint *)b];
    return compare_numbers(&first->len, &second->len);
}

static int compare_longer(const void *a, const void *b, void *arrays) {
    return compare_shorter(b, a, arrays);
}

static void count_set(CoverSearch *search, guint set, int change) {
    const GArray *members = search->sets->pdata[set];
    for (guint i = 0; i < members->len; i++)
        search->covered[AT(members, i)] += change;
    search->effort -= members->len;
}

static bool holds(const CoverSearch *search, guint set, guint element) {
    const GArray *holders = search->holders->pdata[element];
    for (guint i = 0; i < holders->len; i++)
        if (AT(holders, i) == set)
            return true;
    return false;
}

static bool is_within_another(const CoverSearch *search, const GArray *members) {
    const GArray *others = search->holders->pdata[AT(members, 0)];
    for (guint i = 0; i < others->len; i++) {
        guint inside = 0;
        while (inside < members->len && holds(search, AT(others, i), AT(members, inside)))
            inside++;
        if (inside == members->len)
            return true;
    }
    return false;
}

/* A set within another is never needed, and is left out. */
static void index_sets(CoverSearch *search) {
    g_autoptr(GArray) order = numbers();
    for (guint set = 0; set < search->sets->len; set++)
        g_array_append_val(order, set);
    g_array_sort_with_data(order, compare_longer, (void *)search->sets);
    for (guint i = 0; i < order->len; i++) {
        const GArray *members = search->sets->pdata[AT(order, i)];
        if (!members->len || is_within_another(search, members))
            continue;
        for (guint j = 0; j < members->len; j++)
            g_array_append_val(search->holders->pdata[AT(members, j)], AT(order, i));
    }
}

/* Gathers the elements that sets link to `first`; they can be covered apart from all others. */
static void gather_component(CoverSearch *search, guint first, bool *gathered, bool *opened) {
    g_array_set_size(search->elements, 0);
    g_array_append_val(search->elements, first);
    gathered[first] = true;
    for (guint next = 0; next < search->elements->len; next++) {
        const GArray *holders = search->holders->pdata[AT(search->elements, next)];
        for (guint i = 0; i < holders->len; i++) {
            const GArray *members = search->sets->pdata[AT(holders, i)];
            for (guint j = 0; !opened[AT(holders, i)] && j < members->len; j++) {
                if (!gathered[AT(members, j)])
                    g_array_append_val(search->elements, AT(members, j));
                gathered[AT(members, j)] = true;
            }
            opened[AT(holders, i)] = true;
        }
    }
    g_array_sort_with_data(search->elements, compare_shorter, search->holders);
}

/* Tries each set that holds the first bare element, unless that cannot beat the best answer. */
static void branch(CoverSearch *search, guint from) {
    while (from < search->elements->len && search->covered[AT(search->elements, from)]) {
        from++;
        search->effort--;
    }
    if (from == search->elements->len) {
        g_array_set_size(search->best, 0);
        g_array_append_vals(search->best, search->chosen->data, search->chosen->len);
        return;
    }
    const GArray *holders = search->holders->pdata[AT(search->elements, from)];
    for (guint i = 0; i < holders->len; i++) {
        if (search->best->len &&
            (search->chosen->len + 1 >= search->best->len || search->effort < 0))
            return;
        g_array_append_val(search->chosen, AT(holders, i));
        count_set(search, AT(holders, i), 1);
        branch(search, from + 1);
        count_set(search, AT(holders, i), -1);
        search->chosen->len--;
    }
}

static void keep_needed(CoverSearch *search, GArray *answer) {
    for (guint i = 0; i < search->best->len; i++)
        count_set(search, AT(search->best, i), 1);
    for (guint i = 0; i < search->best->len; i++) {
        const GArray *members = search->sets->pdata[AT(search->best, i)];
        bool needed = false;
        for (guint j = 0; j < members->len; j++)
            needed |= search->covered[AT(members, j)] == 1;
        if (needed)
            g_array_append_val(answer, AT(search->best, i));
        else
            count_set(search, AT(search->best, i), -1);
    }
}

GArray *set_cover(const GPtrArray *sets, guint count) {
    g_autoptr(GPtrArray) holders = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    while (holders->len < count)
        g_ptr_array_add(holders, numbers());
    g_autofree guint *covered = g_new0(guint, count + 1);
    g_autofree bool *gathered = g_new0(bool, count + 1);
    g_autofree bool *opened = g_new0(bool, sets->len + 1);
    g_autoptr(GArray) elements = numbers();
    g_autoptr(GArray) chosen = numbers();
    g_autoptr(GArray) best = numbers();
    CoverSearch search = {sets, holders, covered, elements, chosen, best};
    index_sets(&search);
    GArray *answer = numbers();
    for (guint element = 0; element < count; element++) {
        if (gathered[element])
            continue;
        gather_component(&search, element, gathered, opened);
        g_array_set_size(best, 0);
        search.effort = EFFORT;
        branch(&search, 0);
        keep_needed(&search, answer);
    }
    g_array_sort(answer, compare_numbers);
    return answer;
}
