#include "model/bounds.h"

#include <sys/resource.h>

size_t parse_budget(size_t size) {
    /* Real graphs need up to 20 times their size, and a long list of small integers 34 times. */
    size_t budget = MIN((16 << 20) + 40 * size, (size_t)4 << 30);
    static const int caps[] = {RLIMIT_AS, RLIMIT_DATA};
    for (size_t i = 0; i < G_N_ELEMENTS(caps); i++) {
        struct rlimit cap;
        /* GLib aborts when memory runs out, so most of a capped process is left to it. */
        if (getrlimit(caps[i], &cap) == 0)
            budget = MIN(budget, cap.rlim_cur > size ? (cap.rlim_cur - size) / 4 : 0);
    }
    return budget;
}

size_t pickle_budget(size_t size) {
    return MIN(parse_budget(MIN(size, MAX_PICKLE_MEMORY / 32)), MAX_PICKLE_MEMORY);
}

void *fail_over_budget(GError **error, size_t size) {
    return fail_null(error,
                     "needs over %zu MiB of memory to parse; it is no real model, or too large for "
                     "this process's memory limit",
                     parse_budget(size) >> 20);
}
