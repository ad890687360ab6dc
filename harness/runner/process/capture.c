#include "runner/process/capture.h"

static void drop_middle(Capture *capture) {
    size_t excess = capture->kept->len - CAPTURE_HEAD - CAPTURE_TAIL;
    g_string_erase(capture->kept, CAPTURE_HEAD, (gssize)excess);
    capture->dropped += excess;
}

void capture_add(Capture *capture, const char *bytes, size_t length) {
    if (!capture->kept)
        capture->kept = g_string_new(NULL);
    g_string_append_len(capture->kept, bytes, (gssize)length);
    /* The slack keeps a flood from moving the tail on every read. */
    if (capture->kept->len > CAPTURE_HEAD + 4 * CAPTURE_TAIL)
        drop_middle(capture);
}

GString *capture_take(Capture *capture) {
    if (!capture->kept)
        return g_string_new(NULL);
    if (capture->kept->len > CAPTURE_HEAD + CAPTURE_TAIL)
        drop_middle(capture);
    if (capture->dropped) {
        g_autofree char *gap = g_strdup_printf(
            "\n[irmatrix: %" G_GUINT64_FORMAT " bytes of output left out]\n", capture->dropped);
        g_string_insert(capture->kept, CAPTURE_HEAD, gap);
    }
    capture->dropped = 0;
    return g_steal_pointer(&capture->kept);
}
