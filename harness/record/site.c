#include "record/site.h"

#include "base/files.h"
#include "base/places.h"

#include <string.h>

/* The interned path from the root, or NULL for a file that is not the project's. */
static const char *own_path(const char *file) {
    g_autofree char *absolute = place_absolute(file);
    g_autofree char *path = path_relative(absolute, place_root());
    bool is_own = g_path_is_absolute(file) && place_is_own(absolute) &&
                  g_file_test(absolute, G_FILE_TEST_IS_REGULAR);
    return is_own ? g_intern_string(path) : NULL;
}

Frame site_at(Frame frame) {
    static GHashTable *known;
    if (!known)
        known = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(known, frame.file))
        g_hash_table_insert(known, (char *)frame.file, (char *)own_path(frame.file));
    const char *path = g_hash_table_lookup(known, frame.file);
    return path && frame.line > 0 ? (Frame){path, frame.line} : (Frame){0};
}

Frame site_of(const GArray *frames) {
    Frame site = {0};
    for (guint i = frames ? frames->len : 0; !site.file && i-- > 0;)
        site = site_at(g_array_index(frames, Frame, i));
    return site;
}
