/* Any text is split or refused, and each function of an outline is found again by its line. */
#include "reuse/inputs/outline.h"

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size) {
    g_autofree char *text = g_strndup("", size);
    memcpy(text, data, size);
    g_autoptr(GArray) outline = outline_new(text, size);
    for (guint i = FIRST_FUNCTION; outline && i < outline->len; i++) {
        const OutlinePart *part = &g_array_index(outline, OutlinePart, i);
        g_assert_cmpuint(outline_function_at(outline, part->def_line), ==, i);
        g_assert_true(outline_find(outline, part->key) == part);
    }
    return 0;
}
