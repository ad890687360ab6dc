#include "session/why/subject.h"

#include "base/array.h"
#include "base/glob.h"
#include "base/text.h"
#include "report/terminal/terminal.h"
#include "session/trial.h"

void subject_clear(Subject *subject) {
    g_clear_pointer(&subject->others, g_ptr_array_unref);
    g_free(subject->failure);
}

TestFile *subject_file(const Plan *plan) {
    EACH (TestFile, file, plan->files)
        if (file->named)
            return file;
    return plan->files->pdata[0];
}

static char *find_name(Session *session, const Results *listing, const char *selector) {
    g_autofree char *literal = glob_literal(selector);
    const char *name = literal ? literal : selector;
    bool is_one_case = case_kind_is_step(subject_file(session->plan)->kind);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    EACH (Cell, cell, listing->cells) {
        /* A file that could not be listed has only its own row, which then says why. */
        bool hides_cases = !*cell->name && (verdict_is_red(cell->outcome.verdict) ||
                                            matches_source_has(session->sinks.matches, name));
        if (!*name && *cell->name && is_one_case)
            return g_strdup(cell->name);
        if (!*name || hides_cases || g_str_equal(cell->name, name) ||
            case_is_in_class(cell->name, name))
            return g_strdup(name);
        g_ptr_array_add(names, cell->name);
    }
    const char *near = text_nearest_in(name, names);
    return fail_null(&session->error, "there is no case '%s' in these columns; %s%s%s", name,
                     near ? "did you mean '" : "'irmatrix list' shows the names", near ? near : "",
                     near ? "'?" : "");
}

Results *subject_list(Session *session, char **name) {
    TestFile *file = subject_file(session->plan);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_ptr_array_add(files, file);
    g_autoptr(GPtrArray) selectors = g_steal_pointer(&file->selectors);
    Results *listing = session_list(session, files);
    if (!*name && session_is_sound(session))
        *name = find_name(session, listing, selectors ? selectors->pdata[0] : "");
    return listing;
}

bool subject_is_red(Subject *subject, const GPtrArray *neighbours) {
    const char *file = subject_file(subject->session->plan)->path;
    Trial trial = {0};
    trial_add(&trial, file, subject->name, subject->column);
    EACH (char, name, neighbours)
        trial_add(&trial, file, name, subject->column);
    g_autoptr(Results) results = trial_run(subject->session, &trial);
    bool red = false;
    EACH (Cell, cell, results->cells) {
        /* An OpTest case that lacks its neighbour passes, and it is the class's teardown that
         * fails. */
        bool is_class = case_is_in_class(subject->name, cell->name);
        if (cell->file != file || (!is_class && !g_str_equal(cell->name, subject->name) &&
                                   cell->outcome.verdict != VERDICT_NOTRUN))
            continue;
        const Attempt *outcome = &cell->outcome;
        Verdict verdict = subject->ignores_xfail ? attempt_observed(outcome) : outcome->verdict;
        g_autofree char *headline = attempt_headline(outcome);
        red |= verdict_is_red(verdict);
        if (!verdict_is_red(verdict))
            subject->verdict = verdict;
        else if (!subject->failure)
            subject->failure =
                g_strdup_printf("%s%s: %s", verdict_name(verdict),
                                is_class ? " in its class's teardown" : "", headline);
    }
    return red;
}

static const char *choose_member(Subject *subject, const char *class_name) {
    const char *first = NULL;
    EACH (char, other, subject->others) {
        if (!case_is_in_class(other, class_name))
            continue;
        first = first ? first : other;
        subject->name = other;
        if (subject_is_red(subject, NULL))
            return other;
    }
    return first;
}

bool subject_choose(Subject *subject, const Results *listing, const char *name) {
    subject->others = g_ptr_array_new();
    EACH (Cell, cell, listing->cells)
        if (column_equal(cell->column, subject->column) && cell->outcome.verdict == VERDICT_NOTRUN)
            g_ptr_array_add(subject->others, cell->name);
    bool is_listed = !*name || array_has_string(subject->others, name);
    subject->name = is_listed ? name : choose_member(subject, name);
    guint index;
    if (subject->name &&
        g_ptr_array_find_with_equal_func(subject->others, subject->name, g_str_equal, &index))
        g_ptr_array_remove_index(subject->others, index);
    return subject->name != NULL;
}

const Cell *subject_decided_cell(const Results *listing, const char *name, Column column) {
    const Cell *any = array_at(listing->cells, 0);
    const Cell *cell = any ? results_find(listing, any->file, name, column) : NULL;
    cell = cell || !any ? cell : results_find(listing, any->file, "", column);
    /* A file that cannot be imported never gets to its to-static columns. */
    if (!cell && any && column.to_static)
        cell = results_find(listing, any->file, "", (Column){column.paddle, column.mode});
    return cell && cell->outcome.verdict != VERDICT_NOTRUN ? cell : NULL;
}

void subject_print_decided(const char *column, const Cell *cell) {
    g_autofree char *headline = attempt_headline(&cell->outcome);
    g_autofree char *text =
        g_strdup_printf("%s: %s", verdict_name(cell->outcome.verdict), headline);
    terminal_column_line(column, text);
}
