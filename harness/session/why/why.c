#include "session/why/why.h"

#include "base/array.h"
#include "base/places.h"
#include "base/text.h"
#include "plan/servers.h"
#include "record/record_reader.h"
#include "record/views/matrix.h"
#include "report/terminal/terminal.h"
#include "session/causes/known_causes.h"
#include "session/describe.h"
#include "session/trial.h"
#include "session/why/diagnosis.h"

#include "session/working_trees.h"
#include <stdio.h>

typedef struct {
    Session *session;
    const Results *listing;
    const GArray *columns;
    const char *file, *name;
    int runs;
    GPtrArray *red_columns; /* names of those where it always fails */
    GPtrArray *green_columns;
    GPtrArray *other_answers;
} Diagnosis;

static void examine(Diagnosis *diagnosis, Column column) {
    const char *shown = column_name(column);
    const Cell *listed = subject_decided_cell(diagnosis->listing, diagnosis->name, column);
    if (listed) {
        subject_print_decided(shown, listed);
        if (verdict_is_red(listed->outcome.verdict))
            g_ptr_array_add(diagnosis->red_columns, (char *)shown);
        return;
    }
    g_auto(Subject) subject = {.session = diagnosis->session, .column = column};
    if (!subject_choose(&subject, diagnosis->listing, diagnosis->name))
        return;
    g_autofree char *text = NULL;
    DiagnosisKind kind = diagnose_column(&subject, diagnosis->runs, shown, &text);
    if (kind == DIAGNOSIS_RED)
        g_ptr_array_add(diagnosis->red_columns, (char *)shown);
    else if (kind == DIAGNOSIS_GREEN)
        g_ptr_array_add(diagnosis->green_columns, (char *)shown);
    else if (!array_has_string(diagnosis->other_answers, text))
        g_ptr_array_add(diagnosis->other_answers, g_steal_pointer(&text));
}

static void conclude(const Diagnosis *diagnosis, const Results *last) {
    g_autofree char *red = array_join(diagnosis->red_columns, ", ");
    g_autofree char *green = array_join(diagnosis->green_columns, ", ");
    GPtrArray *answers = diagnosis->other_answers;
    if (*red && *green)
        g_ptr_array_add(answers,
                        g_strdup_printf("fails only in %s; it is green in %s", red, green));
    else if (*red)
        g_ptr_array_add(answers, g_strdup_printf("fails every time in %s, alone or not", red));
    bool is_answered = answers->len;
    EACH (Cell, cell, last->cells)
        if (!is_answered && cell->file == diagnosis->file &&
            g_str_equal(cell->name, diagnosis->name) && cell->differs &&
            verdict_is_red(cell->outcome.verdict))
            g_ptr_array_add(answers, g_strconcat("each column passes alone, but in the last run ",
                                                 cell->outcome.message, NULL));
    if (!answers->len)
        g_ptr_array_add(answers,
                        g_strdup("not red now. If it was, suspect a rare flake (--runs), or a "
                                 "file running beside it (a serial or each=1 rule)"));
    EACH (char, answer, answers)
        text_print_line("Answer: %s", answer);
}

/* Runs the case once in each column. Returns whether each failure has a known cause, which is then
 * the answer. */
static bool answer_at_once(Diagnosis *diagnosis) {
    Trial trial = {0};
    for (guint i = 0; i < diagnosis->columns->len; i++)
        trial_add(&trial, diagnosis->file, diagnosis->name,
                  g_array_index(diagnosis->columns, Column, i));
    g_autoptr(Results) results = trial_run(diagnosis->session, &trial);
    results->info = describe_run(diagnosis->session->plan);
    known_causes_find(
        &(CauseSearch){.session = diagnosis->session, .results = results, .is_thorough = true});
    g_autoptr(GPtrArray) items = work_list_of_red_cells(results);
    if (!items->len)
        return false;
    EACH (WorkItem, item, items)
        if (!item->finding.id)
            return false;
    g_autoptr(Matrix) matrix = matrix_new(results);
    EACH (Row, row, matrix->rows)
        EACH (Cell, cell, row->cells)
            if (cell->file == diagnosis->file)
                terminal_column_line(column_name(cell->column),
                                     verdict_name(cell->outcome.verdict));
    EACH (WorkItem, item, items)
        terminal_work_item(results, item);
    EACH (WorkItem, item, items) {
        g_autoptr(GPtrArray) columns = g_ptr_array_new();
        EACH (Cell, cell, item->cells)
            g_ptr_array_add(columns, (char *)column_name(cell->column));
        g_autofree char *where = array_join(columns, ", ");
        g_autofree char *safe = text_one_line(item->finding.summary);
        printf("%sAnswer: fails in %s. %s\n", item == items->pdata[0] ? "\n" : "", where, safe);
    }
    return true;
}

/* The file's processes get the imports that it shared with the other files of the last run. */
static int diagnose(Session *session, int runs, const Results *last) {
    Plan *plan = session->plan;
    /* The answer may be "only in this mode", so the usual ones are tried as well. */
    for (const char *const *mode = DEFAULT_MODES; plan->modes && *mode; mode++)
        array_add_once(plan->modes, g_intern_string(*mode));
    g_autofree char *name = NULL;
    g_autoptr(Results) listing = subject_list(session, &name);
    if (!session_is_sound(session))
        return session_exit(session);
    session->tasks = plan_tasks(plan, plan->files);
    servers_choose(plan, session->tasks, false);

    g_autoptr(Matrix) matrix = matrix_new(listing);
    g_autoptr(GPtrArray) red = g_ptr_array_new();
    g_autoptr(GPtrArray) green = g_ptr_array_new();
    g_autoptr(GPtrArray) answers = array_of_strings();
    Diagnosis diagnosis = {.session = session,
                           .listing = listing,
                           .columns = matrix->columns,
                           .file = subject_file(plan)->path,
                           .name = name,
                           .runs = runs,
                           .red_columns = red,
                           .green_columns = green,
                           .other_answers = answers};
    text_print_line("%s", plan->settings.operands[0]);
    if (answer_at_once(&diagnosis))
        return EXIT_GREEN;
    for (guint i = 0; i < matrix->columns->len && session_is_sound(session); i++)
        examine(&diagnosis, g_array_index(matrix->columns, Column, i));
    if (!session_is_sound(session))
        return session_exit(session);
    conclude(&diagnosis, last);
    return EXIT_GREEN;
}

/* The last run if it had this file, and else an empty one. */
static Results *last_run_of(const Settings *settings) {
    g_auto(GStrv) typed = g_strsplit(settings->operands[0], "::", 2);
    g_autofree char *path = place_in_root(typed[0] ? typed[0] : "");
    g_autoptr(Results) last = results_read(settings_out(settings), NULL);
    for (guint i = 0; last && i < last->cells->len; i++)
        if (g_str_equal(((Cell *)last->cells->pdata[i])->file, path))
            return g_steal_pointer(&last);
    return results_new(NULL);
}

static int open_and_diagnose(const Settings *settings, int runs, const Results *last) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Session) session = session_new(&(PlanRequest){.settings = *settings}, NULL, &error);
    return session ? diagnose(session, runs, last) : exit_usage(error);
}

int why_start(Settings settings, int runs) {
    bool bisects = why_should_bisect(&settings);
    g_autoptr(Results) last = last_run_of(&settings);
    run_info_recall(&last->info, &settings);
    g_autoptr(GError) error = NULL;
    if (!working_trees_open(&settings, &error) || !working_trees_settle(true, &error))
        return exit_usage(error);
    return working_trees_close(bisects ? why_bisect(&settings, runs)
                                       : open_and_diagnose(&settings, runs, last));
}
