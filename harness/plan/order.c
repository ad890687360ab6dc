#include "plan/order.h"

#include "base/array.h"
#include "base/places.h"

#include <sys/stat.h>

typedef struct {
    Task *task;
    enum { FAILED_LAST, NEVER_TIMED, TIMED } tier;
    double weight;
} Ranked;

static Ranked rank(const Timings *timings, Task *task) {
    const FileTime *time = timings_find(timings, task->file->path, task->mode);
    task->failed_last = time && time->failed;
    if (time)
        return (Ranked){task, time->failed ? FAILED_LAST : TIMED, time->seconds};
    /* Without a time, size is the best guess. */
    g_autofree char *path = place_absolute(task->file->path);
    struct stat status;
    return (Ranked){task, NEVER_TIMED, stat(path, &status) == 0 ? (double)status.st_size : 0};
}

static int compare_ranks(const void *first, const void *second) {
    const Ranked *a = first;
    const Ranked *b = second;
    return a->tier != b->tier ? (int)a->tier - (int)b->tier
                              : (a->weight < b->weight) - (a->weight > b->weight);
}

void order_tasks(const Timings *timings, GPtrArray *tasks) {
    g_autoptr(GArray) ranks = g_array_sized_new(FALSE, FALSE, sizeof(Ranked), tasks->len);
    EACH (Task, task, tasks) {
        Ranked ranked = rank(timings, task);
        g_array_append_val(ranks, ranked);
    }
    g_array_sort(ranks, compare_ranks);
    for (guint i = 0; i < ranks->len; i++)
        tasks->pdata[i] = g_array_index(ranks, Ranked, i).task;
}
