/* A process's output, capped to its head and tail. */
#pragma once

#include <glib.h>

enum { CAPTURE_HEAD = 64 << 10, CAPTURE_TAIL = 192 << 10 };

typedef struct {
    GString *kept;
    guint64 dropped;
} Capture;

void capture_add(Capture *capture, const char *bytes, size_t length);

/* All since the last call, with a line in place of what was dropped. The caller frees it. */
GString *capture_take(Capture *capture);
