#include "session/why/diagnosis.h"

#include "base/array.h"
#include "report/terminal/terminal.h"
#include "runner/process/system.h"

enum { PATIENCE_SECONDS = 20, LEAST_RUNS = 2, RUNS_WITH_OTHERS = 3 };

typedef struct {
    DiagnosisKind kind;
    int runs, red_runs;
    bool only_with_others; /* flaky: it never failed alone */
    GPtrArray *culprits;   /* polluted, needy: the fewest neighbours that make the difference */
} ColumnDiagnosis;

static ColumnDiagnosis count_red(Subject *subject, const GPtrArray *neighbours, int most) {
    ColumnDiagnosis count = {DIAGNOSIS_FLAKY};
    double deadline = seconds_now() + PATIENCE_SECONDS;
    for (; count.runs < LEAST_RUNS || (count.runs < most && seconds_now() < deadline); count.runs++)
        count.red_runs += subject_is_red(subject, neighbours);
    if (count.red_runs == 0 || count.red_runs == count.runs)
        count.kind = count.red_runs ? DIAGNOSIS_RED : DIAGNOSIS_GREEN;
    return count;
}

static bool is_red_with(Subject *subject, const GPtrArray *culprits, guint prefix) {
    g_autoptr(GPtrArray) neighbours = g_ptr_array_new();
    g_ptr_array_extend(neighbours, (GPtrArray *)culprits, NULL, NULL);
    for (guint i = 0; i < prefix; i++)
        g_ptr_array_add(neighbours, subject->others->pdata[i]);
    return subject_is_red(subject, neighbours);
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
            if (is_red_with(subject, culprits, middle) == red_with_all)
                enough = middle;
            else
                too_few = middle;
        }
        g_ptr_array_insert(culprits, 0, subject->others->pdata[--enough]);
    } while (enough && session_is_sound(subject->session) &&
             is_red_with(subject, culprits, 0) != red_with_all);
    return culprits;
}

static ColumnDiagnosis diagnose(Subject *subject, int runs) {
    ColumnDiagnosis alone = count_red(subject, *subject->name ? NULL : subject->others, runs);
    if (alone.kind == DIAGNOSIS_FLAKY || !*subject->name || !subject->others->len)
        return alone;
    ColumnDiagnosis together = count_red(subject, subject->others, RUNS_WITH_OTHERS);
    if (together.kind == DIAGNOSIS_FLAKY) {
        together.only_with_others = true;
        return together;
    }
    if (together.kind != alone.kind) {
        alone.kind = together.kind == DIAGNOSIS_RED ? DIAGNOSIS_POLLUTED : DIAGNOSIS_NEEDY;
        alone.culprits = find_culprits(subject, together.kind == DIAGNOSIS_RED);
    }
    return alone;
}

static char *describe(const Subject *subject, const ColumnDiagnosis *finding) {
    g_autofree char *culprits = finding->culprits ? array_join(finding->culprits, " and ") : NULL;
    switch (finding->kind) {
    case DIAGNOSIS_FLAKY:
        return g_strdup_printf("flaky: red in %d of %d runs (%d%%)%s", finding->red_runs,
                               finding->runs, 100 * finding->red_runs / finding->runs,
                               finding->only_with_others ? " with the rest of its file" : "");
    case DIAGNOSIS_POLLUTED:
        return g_strdup_printf("polluted by %s: %s passes alone, and fails after it", culprits,
                               subject->name);
    case DIAGNOSIS_NEEDY:
        return g_strdup_printf("needs %s: %s fails alone, and passes in one process with it",
                               culprits, subject->name);
    default:
        return g_strdup_printf(
            "%s in all %d runs",
            finding->kind == DIAGNOSIS_RED ? "red" : verdict_name(subject->verdict), finding->runs);
    }
}

DiagnosisKind diagnose_column(Subject *subject, int runs, const char *shown, char **text) {
    ColumnDiagnosis finding = diagnose(subject, runs);
    *text = describe(subject, &finding);
    g_clear_pointer(&finding.culprits, g_ptr_array_unref);
    if (session_is_sound(subject->session))
        terminal_column_line(shown, *text);
    if (session_is_sound(subject->session) && subject->failure)
        terminal_column_line("", subject->failure);
    return finding.kind;
}
