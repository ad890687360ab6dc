#include "trees/keeper/areas.h"

#include "base/array.h"

#include <stdlib.h>

typedef struct Area {
    char *folder;
    size_t length;
    char *shown;
    struct Area *next;
} Area;

static Area *areas; /* it only grows, at its head */

static const Area *innermost(const char *path) {
    const Area *found = NULL;
    for (const Area *area = g_atomic_pointer_get(&areas); area; area = area->next)
        if ((!found || area->length > found->length) &&
            strncmp(path, area->folder, area->length) == 0 &&
            (path[area->length] == '/' || !path[area->length]))
            found = area;
    return found;
}

void areas_add(const char *folder, const char *shown) {
    size_t length = g_str_equal(folder, "/") ? 0 : strlen(folder);
    Area *area = NEW(Area, g_strdup(folder), length, g_strdup(shown));
    do
        area->next = g_atomic_pointer_get(&areas);
    while (!g_atomic_pointer_compare_and_exchange(&areas, area->next, area));
}

/* It need not exist yet, as with `output -> /scratch/output`. */
static char *target_of(const char *link) {
    char *target = realpath(link, NULL);
    g_autofree char *text = target ? NULL : g_file_read_link(link, NULL);
    if (!text)
        return target;
    g_autofree char *folder = g_path_get_dirname(link);
    g_autofree char *absolute = g_canonicalize_filename(text, folder);
    g_autofree char *parent = g_path_get_dirname(absolute);
    g_autofree char *real = realpath(parent, NULL);
    return real ? g_build_filename(real, strrchr(absolute, '/'), NULL) : NULL;
}

void areas_add_link(const char *link) {
    g_autofree char *target = target_of(link);
    if (!target || innermost(target) || g_str_equal(target, "/"))
        return;
    g_autofree char *shown = areas_shown(link);
    areas_add(target, shown);
}

bool areas_cover(const char *path) {
    const Area *area = innermost(path);
    return area && area->shown;
}

char *areas_shown(const char *path) {
    const Area *area = innermost(path);
    if (!area || !area->shown) /* it has been shared since */
        return g_strdup(path);
    const char *rest = path + area->length;
    return g_strconcat(area->shown, *area->shown || !*rest ? rest : rest + 1, NULL);
}
