#include "base/glob.h"
#include "base/list.h"
#include "base/places.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/header.h"
#include "cli/recorded_run.h"
#include "diagnose/finding.h"
#include "results/matrix.h"
#include "results/reader.h"

#include <stdio.h>

#define SUMMARY                                                                                    \
    "Reruns a red cell, alone and with its neighbours, and says which it is: failing only in\n"    \
    "some columns, flaky, polluted by another case, or in need of one.\n\n"                        \
    "Options that are not given are those of the last run. Nothing is written."

enum { DEFAULT_RUNS = 20 };

typedef struct {
    Runner *runner;
    Plan *plan;
    GPtrArray *tasks;
    const Results *listing;
    const char *name;
    int runs;
    GPtrArray *red_columns; /* names of those where it always fails */
    GPtrArray *green_columns;
    GPtrArray *other_answers;
} Inquiry;

static void say(const char *column, const char *text) {
    g_autofree char *line = g_strdup_printf("  %-24s %s", column, text);
    g_autofree char *safe = text_one_line(line);
    puts(safe);
    fflush(stdout);
}

static char *describe(const Subject *subject, const Finding *finding) {
    g_autofree char *culprits = finding->culprits ? list_join(finding->culprits, " and ") : NULL;
    switch (finding->kind) {
    case FOUND_FLAKY:
        return g_strdup_printf("flaky: red in %d of %d runs (%d%%)%s", finding->red_runs,
                               finding->runs, 100 * finding->red_runs / finding->runs,
                               finding->only_with_others ? " with the rest of its file" : "");
    case FOUND_POLLUTED:
        return g_strdup_printf("polluted by %s: %s passes alone, and fails after it", culprits,
                               subject->name);
    case FOUND_NEEDY:
        return g_strdup_printf("needs %s: %s fails alone, and passes in one process with it",
                               culprits, subject->name);
    default:
        return g_strdup_printf("%s in all %d runs",
                               finding->kind == FOUND_RED ? "red" : verdict_name(subject->verdict),
                               finding->runs);
    }
}

static const Task *task_of(const Inquiry *inquiry, Column column) {
    const Task *found = NULL;
    EACH (Task, task, inquiry->tasks)
        if ((task->python ? task->python->label : NULL) == column.paddle &&
            (!found || task->mode == column.mode))
            found = task;
    return found;
}

/* For a class's row, the subject is a case of it: the first that is red alone, if any is. */
static bool choose_subject(const Inquiry *inquiry, Subject *subject) {
    const char *first_member = NULL;
    EACH (Cell, cell, inquiry->listing->cells)
        if (column_equal(cell->column, subject->column) && cell->outcome.verdict == VERDICT_NOTRUN)
            g_ptr_array_add(subject->others, cell->name);
    bool found = !*inquiry->name || list_has_string(subject->others, inquiry->name);
    EACH (char, name, found ? NULL : subject->others) {
        if (!found && case_is_in_class(name, inquiry->name)) {
            first_member = first_member ? first_member : name;
            subject->name = name;
            found = trial_is_red(subject, NULL);
        }
    }
    subject->name = found ? subject->name : first_member;
    guint index;
    if (subject->name &&
        g_ptr_array_find_with_equal_func(subject->others, subject->name, g_str_equal, &index))
        g_ptr_array_remove_index(subject->others, index);
    return subject->name != NULL;
}

static bool examine(Inquiry *inquiry, Column column, GError **error) {
    const char *file = ((TestFile *)inquiry->plan->files->pdata[0])->path;
    const char *shown = column_name(column);
    const Cell *listed = results_find(inquiry->listing, file, inquiry->name, column);
    listed = listed ? listed : results_find(inquiry->listing, file, "", column);
    if (listed && listed->outcome.verdict != VERDICT_NOTRUN) {
        const char *message = listed->outcome.message;
        g_autofree char *text = g_strdup_printf("%s: %.*s", verdict_name(listed->outcome.verdict),
                                                (int)strcspn(message, "\n"), message);
        say(shown, text);
        if (verdict_is_red(listed->outcome.verdict))
            g_ptr_array_add(inquiry->red_columns, (char *)shown);
        return true;
    }
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    Subject subject = {inquiry->runner, inquiry->plan, task_of(inquiry, column), column,
                       inquiry->name,   others,        .verdict = VERDICT_PASS};
    if (!choose_subject(inquiry, &subject))
        return true;
    Finding finding = finding_make(&subject, inquiry->runs);
    g_autofree char *failure = subject.failure;
    g_autofree char *text = describe(&subject, &finding);
    g_clear_pointer(&finding.culprits, g_ptr_array_unref);
    if (subject.error) {
        g_propagate_error(error, subject.error);
        return false;
    }
    say(shown, text);
    if (failure)
        say("", failure);
    if (finding.kind == FOUND_RED || finding.kind == FOUND_GREEN)
        g_ptr_array_add(finding.kind == FOUND_RED ? inquiry->red_columns : inquiry->green_columns,
                        (char *)shown);
    else if (!list_has_string(inquiry->other_answers, text))
        g_ptr_array_add(inquiry->other_answers, g_steal_pointer(&text));
    return true;
}

static void conclude(const Inquiry *inquiry, const Results *last) {
    g_autofree char *red = list_join(inquiry->red_columns, ", ");
    g_autofree char *green = list_join(inquiry->green_columns, ", ");
    GPtrArray *answers = inquiry->other_answers;
    if (*red && *green)
        g_ptr_array_add(answers,
                        g_strdup_printf("fails only in %s; it is green in %s", red, green));
    else if (*red)
        g_ptr_array_add(answers, g_strdup_printf("fails every time in %s, alone or not", red));
    const char *file = ((TestFile *)inquiry->plan->files->pdata[0])->path;
    EACH (Cell, cell, last && !answers->len ? last->cells : NULL)
        if (cell->file == file && g_str_equal(cell->name, inquiry->name) && cell->differs &&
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

/* The name that the selector means, for the caller to free. */
static char *find_name(const Results *listing, const char *selector, GError **error) {
    g_autofree char *literal = glob_literal(selector);
    const char *name = literal ? literal : selector;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    EACH (Cell, cell, listing->cells) {
        if (!*name || !*cell->name || g_str_equal(cell->name, name) ||
            case_is_in_class(cell->name, name))
            return g_strdup(name);
        g_ptr_array_add(names, cell->name);
    }
    const char *near = text_nearest(name, (const char *const *)list_vector(names));
    fail(error, "there is no case '%s' in these columns; %s%s%s", name,
         near ? "did you mean '" : "'irmatrix list' shows the names", near ? near : "",
         near ? "'?" : "");
    return NULL;
}

static int inquire(const RunLine *line, Plan *plan, int runs, const Results *last) {
    TestFile *file = plan->files->pdata[0];
    g_autoptr(GPtrArray) selectors = g_steal_pointer(&file->selectors);
    /* The answer may be "only in this mode", so the usual ones are tried as well. */
    for (const char *const *mode = DEFAULT_MODES; plan->modes && *mode; mode++)
        if (!list_has_string(plan->modes, *mode))
            g_ptr_array_add(plan->modes, (char *)g_intern_string(*mode));

    g_autoptr(GError) error = NULL;
    g_autoptr(Runner) runner = runner_new(false, &error);
    g_autoptr(Results) listing =
        runner ? recorded_listing(runner, line, plan, plan->files, &error) : NULL;
    g_autofree char *name =
        listing ? find_name(listing, selectors ? selectors->pdata[0] : "", &error) : NULL;
    if (!name)
        return refuse(error);
    g_autoptr(GPtrArray) tasks = plan_tasks(plan, plan->files);
    g_autoptr(GPtrArray) red = g_ptr_array_new();
    g_autoptr(GPtrArray) green = g_ptr_array_new();
    g_autoptr(GPtrArray) answers = list_of_strings();
    Inquiry inquiry = {runner, plan, tasks, listing, name, runs, red, green, answers};
    g_autofree char *title = text_one_line(line->choices.operands[0]);
    puts(title);
    g_autoptr(Matrix) matrix = matrix_new(listing);
    for (guint i = 0; i < matrix->columns->len; i++)
        if (!examine(&inquiry, g_array_index(matrix->columns, Column, i), &error))
            return runner_signal(runner) ? EXIT_SIGNALLED + runner_signal(runner) : refuse(error);
    conclude(&inquiry, last);
    return EXIT_GREEN;
}

/* The last run, if it had this file. */
static Results *last_run_of(const RunLine *line) {
    const char *operand = line->choices.operands[0];
    const char *split = strstr(operand, "::");
    g_autofree char *typed =
        g_strndup(operand, split ? (size_t)(split - operand) : strlen(operand));
    g_autofree char *path = place_in_root(typed);
    g_autofree char *folder = place_out(line->out);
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
    g_auto(RunLine) line;
    if (!run_line_parse(&line, "FILE[::CASE]", SUMMARY, 0, own, argc, argv, &error))
        return refuse(error);
    if (!line.choices.operands || line.choices.operands[1] ||
        g_file_test(line.choices.operands[0], G_FILE_TEST_IS_DIR)) {
        complain(
            "why takes one cell, as in: irmatrix why cases/test_a.py::Class.method --mode pir");
        return EXIT_USAGE;
    }
    g_autoptr(Results) last = last_run_of(&line);
    if (last)
        header_recall(last->header, &line);
    g_autoptr(Plan) plan = plan_new(&line.choices, &error);
    return plan ? inquire(&line, plan, runs, last) : refuse(error);
}
