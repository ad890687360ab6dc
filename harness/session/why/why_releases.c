/* `why` over a range of releases, or over a series of interpreters. */
#include "session/why/why.h"

#include "base/array.h"
#include "base/error.h"
#include "base/text.h"
#include "env/environments.h"
#include "env/releases.h"
#include "record/views/matrix.h"
#include "report/terminal/terminal.h"
#include "session/why/bisect.h"
#include "session/why/diagnosis.h"

/* It is installed and listed only when the search comes to it. */
typedef struct {
    char *typed[2];
    bool is_version;
    const char *label;
    Session *session; /* NULL until then */
    Results *listing;
} Release;

typedef struct {
    const Settings *settings;
    int runs;
    Runner *runner;
    GArray *releases;
    char *name;
    Column column; /* without its Paddle */
    char *finding; /* of the release that was tried last */
    GError *error;
} ReleaseSearch;

bool why_should_bisect(const Settings *settings) {
    char **paddles = settings->paddles;
    g_autoptr(GPtrArray) versions =
        releases_has_range(paddles) ? NULL : releases_expand(paddles, NULL);
    return !versions ||
           versions->len + (settings->pythons ? g_strv_length(settings->pythons) : 0) >= 3;
}

static Release *release_at(const ReleaseSearch *search, guint index) {
    return &g_array_index(search->releases, Release, index);
}

static void release_clear(void *pointer) {
    Release *release = pointer;
    g_clear_pointer(&release->listing, results_free);
    g_clear_pointer(&release->session, session_free);
}

static bool is_sound(ReleaseSearch *search, Session *session) {
    if (session && session->error && !search->error)
        search->error = g_steal_pointer(&session->error);
    return !search->error && !runner_signal(search->runner);
}

/* NULL if the search cannot go on. */
static Release *open_release(ReleaseSearch *search, guint index) {
    Release *release = release_at(search, index);
    if (!is_sound(search, NULL))
        return NULL;
    if (release->session)
        return release;
    PlanRequest request = {.settings = *search->settings};
    request.settings.paddles = release->is_version ? release->typed : NULL;
    request.settings.pythons = release->is_version ? NULL : release->typed;
    request.settings.withs = release->is_version ? request.settings.withs : NULL;
    if (!(release->session = session_new(&request, search->runner, &search->error)))
        return NULL;
    const Interpreter *python = array_at(release->session->plan->interpreters, 0);
    if (!python)
        return fail_null(
            &search->error,
            "only a Python test depends on Paddle's release; leave out --paddle and --python");
    bool is_labelled = python->label != python->version;
    release->label = release->is_version || is_labelled ? python->label : release->typed[0];
    release->listing = subject_list(release->session, &search->name);
    return is_sound(search, release->session) ? release : NULL;
}

static ReleaseResult try_release(guint index, void *data) {
    ReleaseSearch *search = data;
    Release *release = open_release(search, index);
    if (!release)
        return RELEASE_STOP;
    Column column = search->column;
    column.paddle = ((Interpreter *)release->session->plan->interpreters->pdata[0])->label;
    const char *shown = column_name((Column){release->label, column.mode, column.to_static});
    const Cell *listed = subject_decided_cell(release->listing, search->name, column);
    if (listed) {
        subject_print_decided(shown, listed);
        return verdict_is_failure(attempt_observed(&listed->outcome)) ? RELEASE_BAD
                                                                      : RELEASE_UNDECIDED;
    }
    g_auto(Subject) subject = {
        .session = release->session, .column = column, .ignores_xfail = true};
    if (!subject_choose(&subject, release->listing, search->name)) {
        terminal_column_line(shown, "it has no such case");
        return RELEASE_UNDECIDED;
    }
    g_free(search->finding);
    DiagnosisKind kind = diagnose_column(&subject, search->runs, shown, &search->finding);
    if (!is_sound(search, release->session) || kind == DIAGNOSIS_FLAKY)
        return RELEASE_STOP;
    if (kind == DIAGNOSIS_RED || kind == DIAGNOSIS_POLLUTED)
        return RELEASE_BAD;
    return verdict_is_pass(subject.verdict) ? RELEASE_GOOD : RELEASE_UNDECIDED;
}

static bool is_ready(guint index, void *data) {
    const Release *release = release_at(data, index);
    return !release->is_version || environments_have(release->typed[0]);
}

static char *describe_boundary(const ReleaseSearch *search, Boundary boundary) {
    const char *before = release_at(search, boundary.before)->label;
    const char *after = release_at(search, boundary.after)->label;
    const char *noun = release_at(search, boundary.after)->is_version ? "release" : "interpreter";
    const char *gap =
        boundary.after - boundary.before > 1 ? ". It does not run on those in between" : "";
    if (boundary.from == RELEASE_STOP)
        return g_strdup_printf("on %s it is %s. So no release is named", before, search->finding);
    if (boundary.from == RELEASE_UNDECIDED)
        return g_strdup("it runs on fewer than two of these, so there is nothing to bisect");
    if (boundary.from == boundary.to)
        return g_strdup_printf("it %s on both %s and %s%s",
                               boundary.from == RELEASE_GOOD ? "passes" : "fails", before, after,
                               *gap ? "; those in between were not tried" : "");
    if (boundary.from == RELEASE_GOOD)
        return g_strdup_printf("the last good %s is %s, and the first bad one is %s%s", noun,
                               before, after, gap);
    return g_strdup_printf("it fails on %s, and is mended in %s%s", before, after, gap);
}

/* Those of both ends, since a file that cannot be imported has no to-static columns. */
static GArray *columns_to_search(ReleaseSearch *search) {
    g_autoptr(Results) columns = results_new(NULL);
    guint ends[] = {0, search->releases->len - 1};
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
        const Release *release = open_release(search, ends[i]);
        if (!release)
            break;
        EACH (Cell, cell, release->listing->cells)
            if (!search->name || !*search->name || !*cell->name ||
                g_str_equal(cell->name, search->name) || case_is_in_class(cell->name, search->name))
                results_put(
                    columns,
                    cell_new("", "", (Column){NULL, cell->column.mode, cell->column.to_static}));
    }
    g_autoptr(Matrix) matrix = matrix_new(columns);
    return g_array_ref(matrix->columns);
}

static int search_each_column(ReleaseSearch *search) {
    text_print_line("%s", search->settings->operands[0]);
    g_autoptr(GArray) columns = columns_to_search(search);
    g_autoptr(GPtrArray) answers = array_of_strings();
    for (guint i = 0; i < columns->len && is_sound(search, NULL); i++) {
        search->column = g_array_index(columns, Column, i);
        Boundary boundary =
            bisect(&(Bisection){search->releases->len, try_release, is_ready, search});
        g_autofree char *words =
            is_sound(search, NULL) ? describe_boundary(search, boundary) : NULL;
        g_ptr_array_add(answers,
                        g_strconcat("in ", column_name(search->column), ", ", words, NULL));
    }
    if (!is_sound(search, NULL))
        return runner_signal(search->runner) ? EXIT_SIGNALLED + runner_signal(search->runner)
                                             : exit_usage(search->error);
    EACH (char, answer, answers)
        text_print_line("Answer: %s", answer);
    return EXIT_GREEN;
}

int why_bisect(const Settings *settings, int runs) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) versions = releases_expand(settings->paddles, &error);
    if (!versions)
        return exit_usage(error);
    g_ptr_array_sort(versions, array_compare_versions);
    g_autoptr(GArray) releases = g_array_new(FALSE, TRUE, sizeof(Release));
    g_array_set_clear_func(releases, release_clear);
    EACH (char, version, versions)
        g_array_append_vals(releases, &(Release){{version}, true, version}, 1);
    EACH_TEXT (python, settings->pythons)
        g_array_append_vals(releases, &(Release){{*python}, false, *python}, 1);
    g_autoptr(Runner) runner = runner_new(settings_are_traced(settings), &error);
    if (!runner)
        return exit_usage(error);
    ReleaseSearch search = {
        .settings = settings, .runs = runs, .runner = runner, .releases = releases};
    int status = search_each_column(&search);
    g_free(search.name);
    g_free(search.finding);
    g_clear_error(&search.error);
    return status;
}
