/* Lists a cmocka program's tests, or runs one, through the library in cmocka_hook/. */
#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "runner/adapters/adapter.h"
#include "runner/adapters/cmocka_hook/hook_protocol.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    ActiveJob *active;
    int report; /* a file in memory, which the hook opens by its name in /proc */
} CmockaJob;

static const char *const step_names[STEP_COUNT] = {"the group's setup", "the case's setup",
                                                   "the case", "the case's teardown",
                                                   "the group's teardown"};

static Phase phase_of(HookStep step) {
    return step == STEP_TEST ? PHASE_CASE : step < STEP_TEST ? PHASE_SETUP : PHASE_TEARDOWN;
}

static char *path_of(int descriptor) {
    return g_strdup_printf("/proc/%d/fd/%d", getpid(), descriptor);
}

static void read_listing(CmockaJob *cmocka, const ChildEnd *end) {
    ActiveJob *active = cmocka->active;
    g_autofree char *path = path_of(cmocka->report);
    g_autofree char *bytes = file_read(path, 1 << 30, NULL, NULL);
    g_autofree char *text = g_utf8_make_valid(bytes ? bytes : "", -1);
    g_autoptr(json_t) cases = json_array();
    for (char *line = text, *line_end; (line_end = strchr(line, '\n')); line = line_end + 1)
        json_array_append_new(cases, json_loadb(line, line_end - line, 0, NULL));
    g_autoptr(GPtrArray) collection = collection_read(cases);
    bool kept_out = resolve_file_disable(active->job->spec);
    bool died = !kept_out && (end->status != 0 || end->timed_out);
    /* If it died, later groups may be missing, so the file is red whatever the rest does. */
    if (collection->len || kept_out)
        split_jobs(active, (FileListing){collection, .imported = true, .process_each = true});
    if (died && (collection->len || !WIFEXITED(end->status) || end->timed_out))
        active_job_observe_death(active, end, "", NULL);
    else if (!collection->len && !kept_out)
        active_job_observe(
            active,
            (Observation){VERDICT_ERROR,
                          .message =
                              "the program listed no tests. It must start, be linked to cmocka's "
                              "shared library, and reach cmocka_run_group_tests with a test that "
                              "its own filters leave in"},
            NULL);
}

/* The output without cmocka's lines about progress, which would give every cell a log. */
static GString *take_output(Child *child) {
    static const char *const chatter[] = {"[==========] ", "[ RUN      ] ", "[       OK ] ",
                                          "[  PASSED  ] ", "[  SKIPPED ] "};
    g_autoptr(GString) all = child_take_output(child);
    GString *kept = g_string_new(NULL);
    for (const char *line = all->str, *end = line + all->len; line < end;) {
        const char *line_end = memchr(line, '\n', end - line);
        line_end = line_end ? line_end + 1 : end;
        bool is_chatter = false;
        for (size_t i = 0; i < G_N_ELEMENTS(chatter); i++)
            is_chatter |= strncmp(line, chatter[i], strlen(chatter[i])) == 0;
        if (!is_chatter)
            g_string_append_len(kept, line, line_end - line);
        line = line_end;
    }
    return kept;
}

/* cmocka's words for a failure. They explain a verdict, and never decide one. */
static GPtrArray *find_complaints(const GString *output, const char *file, GArray *frames) {
    g_autofree char *text = g_utf8_make_valid(output->str, (gssize)output->len);
    g_autoptr(GRegex) complaint = g_regex_new(
        "^(?:\\[ +(?:ERROR|LINE) +\\] --- |ERROR: )+((?:([^:\n]+):([0-9]+): error: )?.+)$",
        G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GPtrArray *lines = array_of_strings();
    g_autofree char *stem = path_stem(file);
    g_autofree char *absolute = place_absolute(file);
    for (g_regex_match(complaint, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) groups = g_match_info_fetch_all(match);
        g_autofree char *source = groups[2] ? path_stem(groups[2]) : NULL;
        g_ptr_array_add(lines, g_strdup(groups[1]));
        if (!frames->len && g_strcmp0(source, stem) == 0)
            g_array_append_vals(
                frames, &(Frame){g_intern_string(absolute), (int)strtol(groups[3], NULL, 10)}, 1);
    }
    return lines;
}

/* `summary` names a fixture that failed, or is NULL. */
static void report_failure(ActiveJob *active, Verdict verdict, const char *summary,
                           const GString *output) {
    g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(Frame));
    g_autoptr(GPtrArray) lines =
        find_complaints(output, active->job->spec->task.file->path, frames);
    if (summary || !lines->len)
        g_ptr_array_insert(lines, 0, g_strdup(summary ? summary : "cmocka counted a failure"));
    g_autofree char *message = array_join(lines, "\n");
    active_job_observe(active, (Observation){verdict, .message = message, .frames = frames},
                       output);
}

/* Returns whether the case is green. */
static bool report_case(ActiveJob *active, const HookProgress *progress, const GString *output) {
    for (HookStep step = 0; step < STEP_GROUP_TEARDOWN; step++) {
        if (progress->steps[step] != STEP_BEGUN || (step == STEP_TEST && progress->skipped))
            continue;
        g_autofree char *summary = g_strconcat(step_names[step], " failed", NULL);
        active_job_rename_step(active, phase_of(step), step_names[step]);
        report_failure(active, step == STEP_TEST ? VERDICT_FAIL : VERDICT_ERROR,
                       step == STEP_TEST ? NULL : summary, output);
        return false;
    }
    active_job_rename_step(active, PHASE_CASE, step_names[STEP_TEST]);
    /* Leaked blocks and unused will_return values show only in cmocka's count. */
    bool failed = progress->failures != 0 || progress->steps[STEP_TEST] == STEP_NOT_REACHED;
    if (failed)
        report_failure(active, VERDICT_FAIL, NULL, output);
    else
        active_job_observe(active, (Observation){progress->skipped ? VERDICT_SKIP : VERDICT_PASS},
                           output);
    return !failed;
}

static void read_progress(CmockaJob *cmocka, const ChildEnd *end) {
    ActiveJob *active = cmocka->active;
    const PlannedCell *cell = active->job->cells->pdata[0];
    HookProgress progress = {0};
    if (pread(cmocka->report, &progress, sizeof progress, 0) != sizeof progress)
        progress.found = false;
    bool clean_exit = end->status == 0 && !end->timed_out;
    HookStepState group_teardown = progress.steps[STEP_GROUP_TEARDOWN];
    if (!progress.returned && group_teardown == STEP_NOT_REACHED) {
        for (HookStep step = 0; step < STEP_COUNT; step++)
            if (progress.steps[step] != STEP_NOT_REACHED)
                active_job_rename_step(active, phase_of(step), step_names[step]);
        if (progress.found || !clean_exit)
            active_job_observe_death(active, end, "", NULL);
        return;
    }
    g_autoptr(GString) output = take_output(active->child);
    bool green = report_case(active, &progress, output);
    active_job_begin_step(active, PHASE_TEARDOWN, step_names[STEP_GROUP_TEARDOWN], cell->group);
    if (progress.returned && group_teardown == STEP_BEGUN)
        report_failure(active, VERDICT_ERROR, "the group's teardown failed", output);
    if (progress.returned)
        active_job_begin_step(active, PHASE_EXIT, "the program's exit", "");
    /* After a failure, main is expected to return cmocka's count. */
    if (!progress.returned || (!clean_exit && (green || !WIFEXITED(end->status)))) {
        child_add_output(active->child, output);
        active_job_observe_death(active, end, "", NULL);
    }
}

static void on_end(void *data, const ChildEnd *end) {
    g_autofree CmockaJob *cmocka = data;
    ActiveJob *active = cmocka->active;
    if (end->started && (!child_is_stopping(active->child) || end->timed_out))
        (active->job->cells ? read_progress : read_listing)(cmocka, end);
    close(cmocka->report);
    follow_up(active, end);
}

static void set(GPtrArray *variables, const char *name, const char *value) {
    g_ptr_array_add(variables, g_strconcat(name, "=", value, NULL));
}

static char **make_environment(const CmockaJob *cmocka) {
    const Job *job = cmocka->active->job;
    const PlannedCell *cell = array_at(job->cells, 0);
    char **environment = process_spec_environment(job->effective_spec);
    g_autoptr(GPtrArray) variables = array_of_strings();
    g_autofree char *report = path_of(cmocka->report);
    set(variables, "TMPDIR", child_folder(cmocka->active->child));
    set(variables, "PWD", job->effective_spec->cwd);
    set(variables, "CMOCKA_MESSAGE_OUTPUT", "stdout");
    set(variables, HOOK_REPORT, report);
    g_autofree char *log =
        run_context_trace_log(cmocka->active->context, job->spec, cmocka->active->child);
    environment = environment_preloading(log ? trace_environment(environment, log) : environment,
                                         "libirmatrix-cmocka.so");
    if (cell) {
        set(variables, HOOK_CASE, cell->plain);
        g_ptr_array_add(variables, g_strdup_printf(HOOK_OCCURRENCE "=%d", cell->occurrence));
    } else {
        /* A listing skips the fixtures that would free things. */
        g_ptr_array_add(variables,
                        g_strconcat("ASAN_OPTIONS=detect_leaks=0:",
                                    g_environ_getenv(environment, "ASAN_OPTIONS"), NULL));
        environment = g_environ_unsetenv(environment, HOOK_CASE);
    }
    return environment_with(environment_with(environment, variables), job->effective_spec->late);
}

static bool launch(CmockaJob *cmocka, GError **error) {
    ActiveJob *active = cmocka->active;
    const Job *job = active->job;
    active_job_begin_step(active, PHASE_IMPORT,
                          job->cells ? "the program's start" : "the listing of its tests",
                          job->cells ? NULL : "");
    EACH (PlannedCell, cell, job->cells)
        active_job_add_cell(active, cell);
    if (job->cells && ftruncate(cmocka->report, sizeof(HookProgress)) != 0)
        return fail_errno(error, "cannot make a file in memory");
    g_auto(GStrv) environment = make_environment(cmocka);
    char *folder = job->effective_spec->cwd;
    char *program = job->spec->task.file->program;
    if (active->context->options->debug && job->cells) {
        g_autoptr(GPtrArray) command = array_of_strings();
        g_ptr_array_add(command, g_strdup(program));
        return active_job_start_in_foreground(active, folder, command, environment, error);
    }
    g_autoptr(GString) request = g_string_sized_new(1 << 13);
    const char *door = active->visit ? visit_door(active->visit) : "";
    g_string_append_len(request, door, (gssize)strlen(door) + 1);
    g_string_append_len(request, folder, (gssize)strlen(folder) + 1);
    g_string_append_len(request, program, (gssize)strlen(program) + 1);
    for (char **variable = environment; *variable; variable++)
        g_string_append_len(request, *variable, (gssize)strlen(*variable) + 1);
    return child_start(active->child, job->effective_spec, request, active->step.limit, error);
}

bool cmocka_adapter(ActiveJob *active, GError **error) {
    int report = memfd_create("irmatrix", MFD_CLOEXEC);
    if (report < 0)
        return fail_errno(error, "cannot make a file in memory");
    CmockaJob *cmocka = g_new(CmockaJob, 1);
    *cmocka = (CmockaJob){active, report};
    active->child = child_new(active->context->pool, on_end, cmocka, error);
    if (active->child && launch(cmocka, error))
        return true;
    close(report);
    g_free(cmocka);
    return false;
}
