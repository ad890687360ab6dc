#include "session/why/diagnosis.h"

#include "base/array.h"
#include "runner/process/system.h"

enum { PATIENCE_SECONDS = 20, LEAST_RUNS = 2, RUNS_WITH_OTHERS = 3 };

static ColumnDiagnosis count_red(RerunTarget *target, const GPtrArray *neighbours, int most) {
    ColumnDiagnosis count = {DIAGNOSIS_FLAKY};
    double deadline = seconds_now() + PATIENCE_SECONDS;
    for (; count.runs < LEAST_RUNS || (count.runs < most && seconds_now() < deadline); count.runs++)
        count.red_runs += rerun_is_red(target, neighbours);
    if (count.red_runs == 0 || count.red_runs == count.runs)
        count.kind = count.red_runs ? DIAGNOSIS_RED : DIAGNOSIS_GREEN;
    return count;
}

static bool is_red_with(RerunTarget *target, const GPtrArray *culprits, guint prefix) {
    g_autoptr(GPtrArray) neighbours = g_ptr_array_new();
    g_ptr_array_extend(neighbours, (GPtrArray *)culprits, NULL, NULL);
    for (guint i = 0; i < prefix; i++)
        g_ptr_array_add(neighbours, target->others->pdata[i]);
    return rerun_is_red(target, neighbours);
}

/* The last case of the shortest prefix that tips the verdict is a culprit; the search then goes on
 * before it, until the culprits tip it by themselves. */
static GPtrArray *find_culprits(RerunTarget *target, bool red_with_all) {
    GPtrArray *culprits = g_ptr_array_new();
    guint enough = target->others->len;
    do {
        guint too_few = 0;
        while (enough - too_few > 1) {
            guint middle = (too_few + enough) / 2;
            *(is_red_with(target, culprits, middle) == red_with_all ? &enough : &too_few) = middle;
        }
        g_ptr_array_insert(culprits, 0, target->others->pdata[--enough]);
    } while (enough && !target->error && is_red_with(target, culprits, 0) != red_with_all);
    return culprits;
}

ColumnDiagnosis diagnose_column(RerunTarget *target, int runs) {
    ColumnDiagnosis alone = count_red(target, *target->name ? NULL : target->others, runs);
    if (alone.kind == DIAGNOSIS_FLAKY || !*target->name || !target->others->len)
        return alone;
    ColumnDiagnosis together = count_red(target, target->others, RUNS_WITH_OTHERS);
    if (together.kind == DIAGNOSIS_FLAKY) {
        together.only_with_others = true;
        return together;
    }
    if (together.kind != alone.kind) {
        alone.kind = together.kind == DIAGNOSIS_RED ? DIAGNOSIS_POLLUTED : DIAGNOSIS_NEEDY;
        alone.culprits = find_culprits(target, together.kind == DIAGNOSIS_RED);
    }
    return alone;
}

char *diagnosis_describe(const RerunTarget *target, const ColumnDiagnosis *finding) {
    g_autofree char *culprits = finding->culprits ? array_join(finding->culprits, " and ") : NULL;
    switch (finding->kind) {
    case DIAGNOSIS_FLAKY:
        return g_strdup_printf("flaky: red in %d of %d runs (%d%%)%s", finding->red_runs,
                               finding->runs, 100 * finding->red_runs / finding->runs,
                               finding->only_with_others ? " with the rest of its file" : "");
    case DIAGNOSIS_POLLUTED:
        return g_strdup_printf("polluted by %s: %s passes alone, and fails after it", culprits,
                               target->name);
    case DIAGNOSIS_NEEDY:
        return g_strdup_printf("needs %s: %s fails alone, and passes in one process with it",
                               culprits, target->name);
    default:
        return g_strdup_printf(
            "%s in all %d runs",
            finding->kind == DIAGNOSIS_RED ? "red" : verdict_name(target->verdict), finding->runs);
    }
}
