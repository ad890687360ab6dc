#include "cli/why_releases.h"

#include "base/array.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/recorded_run.h"
#include "env/releases.h"
#include "env/wheels.h"
#include "record/views/matrix.h"
#include "report/terminal/terminal.h"
#include "session/why/bisect.h"
#include "session/why/diagnosis.h"
#include "session/why/subject.h"

#include <stdio.h>

/* It is installed and listed only when the search comes to it. */
typedef struct {
    char *typed[2];
    bool is_version;
    const char *label;
    bool is_opened;
    Settings selection;
    Plan *plan;
    GPtrArray *tasks;
    Results *listing; /* NULL if it cannot be used */
} Release;

typedef struct {
    const RunArgs *args;
    int runs;
    Runner *runner;
    GArray *releases;
    char *name;
    Column column; /* without its Paddle */
    char *flake;
    GError *error;
} ReleaseSearch;

bool why_should_bisect(const RunArgs *args) {
    char **paddles = args->selection.paddles;
    g_autoptr(GPtrArray) versions =
        releases_has_range(paddles) ? NULL : releases_expand(paddles, NULL);
    return !versions ||
           versions->len + (args->selection.pythons ? g_strv_length(args->selection.pythons) : 0) >=
               3;
}

static Release *release_at(const ReleaseSearch *search, guint index) {
    return &g_array_index(search->releases, Release, index);
}

static void release_clear(void *pointer) {
    Release *release = pointer;
    g_clear_pointer(&release->listing, results_free);
    g_clear_pointer(&release->tasks, g_ptr_array_unref);
    g_clear_pointer(&release->plan, plan_free);
}

static Release *open_release(ReleaseSearch *search, guint index) {
    Release *release = release_at(search, index);
    if (release->is_opened || search->error)
        return release;
    release->is_opened = true;
    release->selection = search->args->selection;
    release->selection.paddles = release->is_version ? release->typed : NULL;
    release->selection.pythons = release->is_version ? NULL : release->typed;
    release->selection.withs = release->is_version ? release->selection.withs : NULL;
    Plan *plan = release->plan = plan_new(&release->selection, &search->error);
    if (!plan)
        return release;
    const Interpreter *python = array_at(plan->interpreters, 0);
    if (!python) {
        fail(&search->error,
             "only a Python test depends on Paddle's release; leave out --paddle and --python");
        return release;
    }
    bool is_labelled = python->label != python->version;
    release->label = release->is_version || is_labelled ? python->label : release->typed[0];
    g_autoptr(GPtrArray) selectors =
        g_steal_pointer(&((TestFile *)plan->files->pdata[0])->selectors);
    release->tasks = plan_tasks(plan, plan->files);
    release->listing =
        recorded_listing(search->runner, search->args, plan, plan->files, &search->error);
    if (release->listing && !search->name)
        search->name = subject_find_name(plan, release->listing,
                                         selectors ? selectors->pdata[0] : "", &search->error);
    return release;
}

static TrialResult judge(ReleaseSearch *search, const RerunTarget *target,
                         const ColumnDiagnosis *finding) {
    switch (finding->kind) {
    case DIAGNOSIS_FLAKY:
        search->flake = diagnosis_describe(target, finding);
        return TRIAL_STOP;
    case DIAGNOSIS_RED:
    case DIAGNOSIS_POLLUTED:
        return TRIAL_BAD;
    default:
        return verdict_is_pass(target->verdict) ? TRIAL_GOOD : TRIAL_UNDECIDED;
    }
}

static TrialResult try_release(guint index, void *data) {
    ReleaseSearch *search = data;
    Release *release = open_release(search, index);
    if (search->error)
        return TRIAL_STOP;
    Column column = search->column;
    column.paddle = ((Interpreter *)release->plan->interpreters->pdata[0])->label;
    const char *shown = column_name((Column){release->label, column.mode, column.to_static});
    const Cell *listed = subject_decided_cell(release->listing, search->name, column);
    if (listed) {
        g_autofree char *cause = attempt_headline(&listed->outcome);
        g_autofree char *text =
            g_strdup_printf("%s: %s", verdict_name(listed->outcome.verdict), cause);
        terminal_column_line(shown, text);
        return verdict_is_failure(attempt_observed(&listed->outcome)) ? TRIAL_BAD : TRIAL_UNDECIDED;
    }
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    RerunTarget target = {search->runner,   release->plan,           .column = column,
                          .others = others, .verdict = VERDICT_PASS, .ignores_xfail = true};
    if (!subject_choose(release->listing, release->tasks, search->name, &target)) {
        terminal_column_line(shown, "it has no such case");
        return TRIAL_UNDECIDED;
    }
    ColumnDiagnosis finding = diagnose_column(&target, search->runs);
    G_GNUC_UNUSED g_autoptr(GPtrArray) culprits = finding.culprits;
    g_autofree char *failure = target.failure;
    if ((search->error = target.error))
        return TRIAL_STOP;
    g_autofree char *text = diagnosis_describe(&target, &finding);
    terminal_column_line(shown, text);
    if (failure)
        terminal_column_line("", failure);
    return judge(search, &target, &finding);
}

static bool is_ready(guint index, void *data) {
    const Release *release = release_at(data, index);
    return !release->is_version || wheels_installed(release->typed[0]);
}

static char *describe_boundary(const ReleaseSearch *search, Boundary boundary) {
    const char *before = release_at(search, boundary.before)->label;
    const char *after = release_at(search, boundary.after)->label;
    const char *noun = release_at(search, boundary.after)->is_version ? "release" : "interpreter";
    const char *gap =
        boundary.after - boundary.before > 1 ? ". It does not run on those in between" : "";
    if (boundary.from == TRIAL_STOP)
        return g_strdup_printf("on %s it is %s. So no release is named", before, search->flake);
    if (boundary.from == TRIAL_UNDECIDED)
        return g_strdup("it runs on fewer than two of these, so there is nothing to bisect");
    if (boundary.from == boundary.to)
        return g_strdup_printf("it %s on both %s and %s%s",
                               boundary.from == TRIAL_GOOD ? "passes" : "fails", before, after,
                               *gap ? "; those in between were not tried" : "");
    if (boundary.from == TRIAL_GOOD)
        return g_strdup_printf("the last good %s is %s, and the first bad one is %s%s", noun,
                               before, after, gap);
    return g_strdup_printf("it fails on %s, and is mended in %s%s", before, after, gap);
}

/* Those of both ends, since a file that cannot be imported has no to-static columns. */
static GArray *columns_to_search(ReleaseSearch *search) {
    g_autoptr(json_t) header = json_object();
    g_autoptr(Results) columns = results_new(header);
    guint ends[] = {0, search->releases->len - 1};
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
        const Results *listing = open_release(search, ends[i])->listing;
        EACH (Cell, cell, listing && search->name ? listing->cells : NULL)
            if (!*search->name || !*cell->name || g_str_equal(cell->name, search->name) ||
                case_is_in_class(cell->name, search->name))
                results_put(
                    columns,
                    cell_new("", "", (Column){NULL, cell->column.mode, cell->column.to_static}));
    }
    g_autoptr(Matrix) matrix = matrix_new(columns);
    return g_array_ref(matrix->columns);
}

static int search_each_column(ReleaseSearch *search) {
    g_autofree char *title = text_one_line(search->args->selection.operands[0]);
    puts(title);
    g_autoptr(GArray) columns = columns_to_search(search);
    g_autoptr(GPtrArray) answers = array_of_strings();
    for (guint i = 0; i < columns->len && !search->error; i++) {
        search->column = g_array_index(columns, Column, i);
        Boundary boundary =
            bisect(&(Bisection){search->releases->len, try_release, is_ready, search});
        g_autofree char *words = search->error ? NULL : describe_boundary(search, boundary);
        g_autofree char *answer =
            g_strconcat("in ", column_name(search->column), ", ", words, NULL);
        g_ptr_array_add(answers, text_one_line(answer));
        g_clear_pointer(&search->flake, g_free);
    }
    if (search->error)
        return runner_signal(search->runner) ? EXIT_SIGNALLED + runner_signal(search->runner)
                                             : exit_usage(search->error);
    EACH (char, answer, answers)
        printf("Answer: %s\n", answer);
    return EXIT_GREEN;
}

int why_bisect(const RunArgs *args, int runs) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) versions = releases_expand(args->selection.paddles, &error);
    if (!versions)
        return exit_usage(error);
    g_ptr_array_sort(versions, array_compare_versions);
    g_autoptr(GArray) releases = g_array_new(FALSE, TRUE, sizeof(Release));
    g_array_set_clear_func(releases, release_clear);
    EACH (char, version, versions)
        g_array_append_vals(releases, &(Release){{version}, true, version}, 1);
    for (char **python = args->selection.pythons; python && *python; python++)
        g_array_append_vals(releases, &(Release){{*python}, false, *python}, 1);
    g_autoptr(Runner) runner = runner_new(false, &error);
    if (!runner)
        return exit_usage(error);
    ReleaseSearch search = {args, runs, runner, releases};
    int status = search_each_column(&search);
    g_free(search.name);
    g_clear_error(&search.error);
    return status;
}
