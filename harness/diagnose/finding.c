#include "diagnose/finding.h"

#include "base/list.h"
#include "exec/system.h"

enum { PATIENCE_SECONDS = 20, LEAST_RUNS = 2, RUNS_WITH_OTHERS = 3 };

static Finding count_red(Subject *subject, const GPtrArray *neighbours, int most) {
    Finding count = {FOUND_FLAKY};
    double deadline = seconds_now() + PATIENCE_SECONDS;
    for (; count.runs < LEAST_RUNS || (count.runs < most && seconds_now() < deadline); count.runs++)
        count.red_runs += trial_is_red(subject, neighbours);
    if (count.red_runs == 0 || count.red_runs == count.runs)
        count.kind = count.red_runs ? FOUND_RED : FOUND_GREEN;
    return count;
}

static bool is_red_with(Subject *subject, const GPtrArray *culprits, guint prefix) {
    g_autoptr(GPtrArray) neighbours = g_ptr_array_new();
    g_ptr_array_extend(neighbours, (GPtrArray *)culprits, NULL, NULL);
    for (guint i = 0; i < prefix; i++)
        g_ptr_array_add(neighbours, subject->others->pdata[i]);
    return trial_is_red(subject, neighbours);
}

/* The last case of the shortest prefix that tips the verdict is a culprit; the search then goes on
 * before it, until the culprits tip it by themselves. */
static GPtrArray *find_culprits(Subject *subject, bool red_with_all) {
    GPtrArray *culprits = g_ptr_array_new();
    guint enough = subject->others->len;
    do {
        guint too_few = 0;
        while (enough - too_few > 1) {
            guint middle = (too_few + enough) / 2;
            *(is_red_with(subject, culprits, middle) == red_with_all ? &enough : &too_few) = middle;
        }
        g_ptr_array_insert(culprits, 0, subject->others->pdata[--enough]);
    } while (enough && !subject->error && is_red_with(subject, culprits, 0) != red_with_all);
    return culprits;
}

Finding finding_make(Subject *subject, int runs) {
    Finding alone = count_red(subject, *subject->name ? NULL : subject->others, runs);
    if (alone.kind == FOUND_FLAKY || !*subject->name || !subject->others->len)
        return alone;
    Finding together = count_red(subject, subject->others, RUNS_WITH_OTHERS);
    if (together.kind == FOUND_FLAKY) {
        together.only_with_others = true;
        return together;
    }
    if (together.kind != alone.kind) {
        alone.kind = together.kind == FOUND_RED ? FOUND_POLLUTED : FOUND_NEEDY;
        alone.culprits = find_culprits(subject, together.kind == FOUND_RED);
    }
    return alone;
}
