#include "base/array.h"
#include "base/places.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/header.h"
#include "cli/recorded_run.h"
#include "record/record_reader.h"
#include "record/views/matrix.h"
#include "session/why/diagnosis.h"
#include "session/why/subject.h"

#include "cli/why_releases.h"
#include "report/terminal/terminal.h"
#include "report/terminal/terminal_work.h"
#include "session/causes/known_causes.h"
#include <stdio.h>

#define SUMMARY                                                                                    \
    "Gives a red cell's cause and cure, where they are known. Otherwise it reruns the cell,\n"     \
    "alone and with its neighbours, and says which it is: failing only in\n"                       \
    "some columns, flaky, polluted by another case, or in need of one.\n\n"                        \
    "Given --paddle A..B, or three interpreters or more, it finds the first bad one.\n\n"          \
    "Options that are not given are those of the last run. Nothing is written."

enum { DEFAULT_RUNS = 20 };

typedef struct {
    const RunArgs *args;
    Runner *runner;
    Plan *plan;
    GPtrArray *tasks;
    const Results *listing;
    const char *name;
    int runs;
    GPtrArray *red_columns; /* names of those where it always fails */
    GPtrArray *green_columns;
    GPtrArray *other_answers;
} Diagnosis;

static bool examine(Diagnosis *diagnosis, Column column, GError **error) {
    const char *shown = column_name(column);
    const Cell *listed = subject_decided_cell(diagnosis->listing, diagnosis->name, column);
    if (listed) {
        const char *message = listed->outcome.message;
        g_autofree char *text = g_strdup_printf("%s: %.*s", verdict_name(listed->outcome.verdict),
                                                (int)strcspn(message, "\n"), message);
        terminal_column_line(shown, text);
        if (verdict_is_red(listed->outcome.verdict))
            g_ptr_array_add(diagnosis->red_columns, (char *)shown);
        return true;
    }
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    RerunTarget target = {diagnosis->runner, diagnosis->plan, .column = column, .others = others,
                          .verdict = VERDICT_PASS};
    if (!subject_choose(diagnosis->listing, diagnosis->tasks, diagnosis->name, &target))
        return true;
    ColumnDiagnosis finding = diagnose_column(&target, diagnosis->runs);
    g_autofree char *failure = target.failure;
    g_autofree char *text = diagnosis_describe(&target, &finding);
    g_clear_pointer(&finding.culprits, g_ptr_array_unref);
    if (target.error) {
        g_propagate_error(error, target.error);
        return false;
    }
    terminal_column_line(shown, text);
    if (failure)
        terminal_column_line("", failure);
    if (finding.kind == DIAGNOSIS_RED || finding.kind == DIAGNOSIS_GREEN)
        g_ptr_array_add(finding.kind == DIAGNOSIS_RED ? diagnosis->red_columns
                                                      : diagnosis->green_columns,
                        (char *)shown);
    else if (!array_has_string(diagnosis->other_answers, text))
        g_ptr_array_add(diagnosis->other_answers, g_steal_pointer(&text));
    return true;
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
    const char *file = ((TestFile *)diagnosis->plan->files->pdata[0])->path;
    EACH (Cell, cell, last && !answers->len ? last->cells : NULL)
        if (cell->file == file && g_str_equal(cell->name, diagnosis->name) && cell->differs &&
            verdict_is_red(cell->outcome.verdict))
            g_ptr_array_add(answers, g_strconcat("each column passes alone, but in the last run ",
                                                 cell->outcome.message, NULL));
    if (!answers->len)
        g_ptr_array_add(answers,
                        g_strdup("not red now. If it was, suspect a rare flake (--runs), or a "
                                 "file running beside it (a serial or each=1 rule)"));
    EACH (char, answer, answers) {
        g_autofree char *safe = text_one_line(answer);
        printf("Answer: %s\n", safe);
    }
}

/* Runs the case once in each column. Returns whether each failure has a known cause, which is then
 * the answer. */
static bool answer_at_once(Diagnosis *diagnosis, GError **error) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(names, (char *)diagnosis->name);
    g_autoptr(GPtrArray) tasks = plan_tasks(diagnosis->plan, diagnosis->plan->files);
    EACH (Task, task, tasks)
        task->names = names;
    g_autoptr(json_t) header = header_new(diagnosis->args, diagnosis->plan);
    g_autoptr(Results) results = results_new(header);
    RunOptions options = {.jobs = 1};
    if (!runner_run(diagnosis->runner, diagnosis->plan, tasks, &options, (ResultSinks){results},
                    error) ||
        !known_causes_find(&(CauseSearch){diagnosis->plan, results, NULL, diagnosis->runner, true},
                           error))
        return false;
    g_autoptr(GPtrArray) items = work_list_of_red_cells(results);
    EACH (WorkItem, item, items)
        if (!item->explanation.cause.id)
            return false;
    g_autoptr(Matrix) matrix = matrix_new(results);
    EACH (Row, row, items->len ? matrix->rows : NULL)
        EACH (Cell, cell, row->cells)
            terminal_column_line(column_name(cell->column), verdict_name(cell->outcome.verdict));
    EACH (WorkItem, item, items)
        terminal_work_item(results, item);
    EACH (WorkItem, item, items) {
        g_autoptr(GPtrArray) columns = g_ptr_array_new();
        EACH (Cell, cell, item->cells)
            g_ptr_array_add(columns, (char *)column_name(cell->column));
        g_autofree char *where = array_join(columns, ", ");
        g_autofree char *safe = text_one_line(item->explanation.cause.summary);
        printf("%sAnswer: fails in %s. %s\n", item == items->pdata[0] ? "\n" : "", where, safe);
    }
    return items->len > 0;
}

static int diagnose(const RunArgs *args, Plan *plan, int runs, const Results *last) {
    TestFile *file = plan->files->pdata[0];
    g_autoptr(GPtrArray) selectors = g_steal_pointer(&file->selectors);
    /* The answer may be "only in this mode", so the usual ones are tried as well. */
    for (const char *const *mode = DEFAULT_MODES; plan->modes && *mode; mode++)
        if (!array_has_string(plan->modes, *mode))
            g_ptr_array_add(plan->modes, (char *)g_intern_string(*mode));

    g_autoptr(GError) error = NULL;
    g_autoptr(Runner) runner = runner_new(false, &error);
    g_autoptr(Results) listing =
        runner ? recorded_listing(runner, args, plan, plan->files, &error) : NULL;
    g_autofree char *name =
        listing ? subject_find_name(plan, listing, selectors ? selectors->pdata[0] : "", &error)
                : NULL;
    if (!name)
        return exit_usage(error);
    g_autoptr(GPtrArray) tasks = plan_tasks(plan, plan->files);
    g_autoptr(GPtrArray) red = g_ptr_array_new();
    g_autoptr(GPtrArray) green = g_ptr_array_new();
    g_autoptr(GPtrArray) answers = array_of_strings();
    Diagnosis diagnosis = {args, runner, plan, tasks, listing, name, runs, red, green, answers};
    g_autofree char *title = text_one_line(args->selection.operands[0]);
    puts(title);
    if (answer_at_once(&diagnosis, &error))
        return EXIT_GREEN;
    if (error)
        return exit_usage(error);
    g_autoptr(Matrix) matrix = matrix_new(listing);
    for (guint i = 0; i < matrix->columns->len; i++)
        if (!examine(&diagnosis, g_array_index(matrix->columns, Column, i), &error))
            return runner_signal(runner) ? EXIT_SIGNALLED + runner_signal(runner)
                                         : exit_usage(error);
    conclude(&diagnosis, last);
    return EXIT_GREEN;
}

/* The last run, if it had this file. */
static Results *last_run_of(const RunArgs *args) {
    const char *operand = args->selection.operands[0];
    const char *split = strstr(operand, "::");
    g_autofree char *typed =
        g_strndup(operand, split ? (size_t)(split - operand) : strlen(operand));
    g_autofree char *path = place_in_root(typed);
    g_autofree char *folder = place_out(args->out);
    g_autoptr(Results) last = results_read(folder, NULL);
    EACH (Cell, cell, last ? last->cells : NULL)
        if (g_str_equal(cell->file, path))
            return g_steal_pointer(&last);
    return NULL;
}

int why_main(int argc, char **argv) {
    int runs = DEFAULT_RUNS;
    const GOptionEntry own[] = {
        {"runs", 0, 0, G_OPTION_ARG_INT, &runs, "How often to look for a flake (default: 20)", "N"},
        {0},
    };
    g_autoptr(GError) error = NULL;
    g_auto(RunArgs) args;
    if (!run_args_parse(&args, "FILE[::CASE]", SUMMARY, 0, own, argc, argv, &error))
        return exit_usage(error);
    if (!args.selection.operands || args.selection.operands[1] ||
        g_file_test(args.selection.operands[0], G_FILE_TEST_IS_DIR)) {
        print_error(
            "why takes one cell, as in: irmatrix why cases/test_a.py::Class.method --mode pir");
        return EXIT_USAGE;
    }
    bool bisects = why_should_bisect(&args);
    g_autoptr(Results) last = last_run_of(&args);
    if (last)
        header_recall(last->header, &args);
    if (bisects)
        return why_bisect(&args, runs);
    g_autoptr(Plan) plan = plan_new(&args.selection, &error);
    return plan ? diagnose(&args, plan, runs, last) : exit_usage(error);
}
