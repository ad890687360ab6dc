#include "session/project_coverage.h"

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "base/text.h"
#include "base/tree.h"
#include "plan/resolve_cases.h"
#include "report/terminal/terminal.h"

#include <stdio.h>

/* Named files count as whole, as they do for pytest. */
static bool is_a_part(const Session *session) {
    const Settings *settings = &session->plan->settings;
    EACH_TEXT (operand, settings->operands)
        if (strstr(*operand, "::"))
            return true;
    return settings->keywords || settings->failed || settings->shard || settings->run.debug;
}

/* It is a row of a file that was measured, so that every report has it. */
static void add_shortfall(Session *session, const Interpreter *python, const json_t *answer) {
    g_auto(GStrv) measured = json_get_vector(answer, "files");
    EACH (Task, task, session->tasks) {
        g_autofree char *path = place_absolute(task->file->path);
        if (task->python != python || !g_strv_contains((const char *const *)measured, path))
            continue;
        g_autoptr(ProcessSpec) spec = process_spec_new(session->plan, task, NULL, NULL);
        Column column = column_make(python->label, task->mode, NULL);
        if (results_find(session->sinks.results, task->file->path, "", column))
            continue;
        g_autoptr(PlannedCell) planned = resolve_row(spec, "");
        char *causes[] = {(char *)json_get_string(answer, "shortfall"), NULL};
        Observation shortfall = {.verdict = VERDICT_ERROR,
                                 .phase = PHASE_TEARDOWN,
                                 .message = causes[0],
                                 .causes = causes};
        Evidence evidence = {.observation = &shortfall};
        Judgement judgement = verdict_derive(&evidence, 1, &planned->expected);
        Cell *cell = cell_new(task->file->path, "", column);
        cell->outcome = attempt_from(&judgement, &planned->expected, "", 0);
        record_cell(session->sinks.record, results_put(session->sinks.results, cell),
                    &session->error);
        return;
    }
}

static bool report_with(Session *session, const Interpreter *python, const char *folder) {
    json_t *question =
        json_pack("{so so sb}", "folder", json_text(folder), "root", json_text(place_root()),
                  "has_failure", results_judge(session->sinks.results) == EXIT_RED);
    g_autoptr(json_t) answer =
        interpreter_ask_in_place(python->program, "cov-report", question, &session->error);
    if (!json_get_string(answer, "text"))
        return !answer;
    g_autofree char *text = text_printable(json_get_string(answer, "text"), -1);
    char *fence = terminal_fence();
    fputs(text, stdout);
    terminal_unfence(fence);
    if (json_get_string(answer, "shortfall") && is_a_part(session))
        print_error("note: pytest-cov's limit is not applied to a part of the tests");
    else if (json_get_string(answer, "shortfall"))
        add_shortfall(session, python, answer);
    return true;
}

void project_coverage_report(Session *session) {
    g_autofree char *folder = runner_cov_folder(session->runner);
    g_autoptr(GPtrArray) names = folder_names(folder, NULL);
    /* An upgrade writes nothing into the project. */
    bool is_wanted = names && names->len && !session->plan->settings.is_upgrade;
    EACH (Interpreter, python, session->plan->interpreters)
        if (!is_wanted || !session_is_sound(session) || report_with(session, python, folder))
            break;
    tree_remove(folder);
}
