#include "runner/value_check.h"

#include "base/array.h"
#include "base/text.h"
#include "compare/same_values.h"
#include "runner/call_check.h"
#include "written/written_check.h"

/* The reference must give the same values this often, and the first run may be one of these. */
enum { AGREEING_RUNS = 3 };

typedef enum {
    STAGE_FIRST,    /* the run itself */
    STAGE_ALONE,    /* only the cases that differ */
    STAGE_IN_ORDER, /* after the cases before them that passed in as many columns */
    STAGE_TRACED,
    STAGE_NUDGED, /* only the reference, to see what rounding can do to its files */
    STAGE_COUNT,
} Stage;

typedef struct CheckedCell CheckedCell;
struct CheckedCell {
    PlannedCell *planned;
    ProcessSpec *spec;
    guint process; /* the serial number of the job that first ran it */
    int round;
    bool has_predecessor;
    GPtrArray *row;                              /* its case in each column, the reference first */
    GPtrArray *logs[STAGE_COUNT][AGREEING_RUNS]; /* each is an observation's, or NULL */
    Stage awaits;                                /* STAGE_FIRST once it needs no more runs */
    WatchedResult result;
    bool is_opposed;
    GHashTable *noisy; /* the streams in which the reference does not agree with itself */

    WatchedResult by_calls;
    bool has_graphs;

    /* Its files go through the same stages, and share the runs. */
    Written *written[STAGE_COUNT][AGREEING_RUNS];
    Stage files_await;
    WrittenCheck *files;
};

struct ValueCheck {
    GPtrArray *cells; /* in the order in which they ended */
    GHashTable *rows; /* by name */
    GHashTable *processes;
    Stage stage; /* the one that is running */
};

static void checked_cell_free(void *pointer) {
    CheckedCell *cell = pointer;
    planned_cell_unref(cell->planned);
    process_spec_unref(cell->spec);
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        for (int run = 0; run < AGREEING_RUNS; run++) {
            g_clear_pointer(&cell->logs[stage][run], g_ptr_array_unref);
            g_clear_pointer(&cell->written[stage][run], written_free);
        }
    g_clear_pointer(&cell->files, written_check_free);
    g_clear_pointer(&cell->noisy, g_hash_table_unref);
    watched_result_clear(&cell->by_calls);
    watched_result_clear(&cell->result);
    g_free(cell);
}

ValueCheck *value_check_new(void) {
    ValueCheck *check = g_new(ValueCheck, 1);
    *check = (ValueCheck){g_ptr_array_new_with_free_func(checked_cell_free),
                          table_by_string((GDestroyNotify)g_ptr_array_unref),
                          g_hash_table_new(NULL, NULL)};
    return check;
}

void value_check_free(ValueCheck *check) {
    g_ptr_array_unref(check->cells);
    g_hash_table_unref(check->rows);
    g_hash_table_unref(check->processes);
    g_free(check);
}

static CheckedCell *find_cell(const ValueCheck *check, const PlannedCell *planned) {
    EACH (CheckedCell, cell, (GPtrArray *)g_hash_table_lookup(check->rows, planned->name))
        if (column_equal(cell->planned->column, planned->column))
            return cell;
    return NULL;
}

static int reference_first(const void *first, const void *second) {
    const CheckedCell *a = *(CheckedCell *const *)first;
    const CheckedCell *b = *(CheckedCell *const *)second;
    return reference_order(a->spec->plan, a->planned, b->planned);
}

void value_check_add(ValueCheck *check, const Job *job, const PlannedCell *planned,
                     const Observation *observation) {
    CheckedCell *cell = find_cell(check, planned);
    if (!cell && !job->check.is_rerun) {
        if (!g_hash_table_contains(check->rows, planned->name))
            g_hash_table_insert(check->rows, g_strdup(planned->name), g_ptr_array_new());
        cell = g_new(CheckedCell, 1);
        *cell = (CheckedCell){planned_cell_ref(planned),
                              process_spec_ref(job->spec),
                              job->serial,
                              job->round,
                              !g_hash_table_add(check->processes, GUINT_TO_POINTER(job->serial)),
                              g_hash_table_lookup(check->rows, planned->name)};
        g_ptr_array_add(check->cells, cell);
        g_ptr_array_add(cell->row, cell);
        g_ptr_array_sort(cell->row, reference_first);
    }
    if (!cell || cell->logs[check->stage][job->check.run])
        return;
    cell->logs[check->stage][job->check.run] = g_ptr_array_ref(observation->value_log);
    const Value *files = values_find(observation->value_log, "written");
    if (files)
        cell->written[check->stage][job->check.run] = written_new(files->description, files->path);
}

/* What an import or a fixture writes goes with the first case, and what it reads with each. */
void value_check_add_files(ValueCheck *check, const Job *job, Visit *visit) {
    g_autoptr(GPtrArray) writes = visit_writes(visit);
    g_autoptr(GPtrArray) reads = visit_reads(visit);
    bool is_first = true;
    EACH (PlannedCell, planned, job->cells) {
        const CheckedCell *cell = job_replays(job, planned) ? NULL : find_cell(check, planned);
        const Written *written = cell ? cell->written[check->stage][job->check.run] : NULL;
        if (!written)
            continue;
        const char *name = g_intern_string(planned->name);
        EACH (TreeWrite, file, writes)
            if (file->content && (file->name ? file->name == name : is_first))
                written_add(written, written->files, file->path, file->content);
        EACH (TreeWrite, file, reads)
            if (!file->name || file->name == name)
                written_add(written, written->inputs, file->path, file->content);
        is_first = false;
    }
}

void value_check_add_calls(ValueCheck *check, const PlannedCell *planned, WatchedResult result,
                           bool has_graphs) {
    CheckedCell *cell = find_cell(check, planned);
    if (cell) {
        watched_result_clear(&cell->by_calls);
        cell->by_calls = result;
        cell->has_graphs = has_graphs;
    } else {
        watched_result_clear(&result);
    }
}

/* Any other difference is then most likely its consequence. */
static bool is_settled_by_calls(const CheckedCell *cell) {
    return cell->by_calls.state == WATCHED_DIFFER && !cell->has_graphs;
}

static const Value *log_of(const CheckedCell *cell, Stage stage, int run) {
    return array_at(cell->logs[stage][run], 0);
}

static LogPair log_pair(const CheckedCell *cell, const Value *reference, const Value *other) {
    const CheckedCell *first = cell->row->pdata[0];
    const Rule *rule = cell->planned->values ? cell->planned->values : first->planned->values;
    return (LogPair){
        .reference = reference->path,
        .other = other->path,
        .names = {column_name(first->planned->column), column_name(cell->planned->column)},
        .tolerance = rule ? (Tolerance){rule->atol, rule->rtol} : (Tolerance){-1, -1},
        .allows_wider = cell->spec->plan->settings.is_upgrade,
        .noisy = cell->noisy};
}

G_GNUC_PRINTF(2, 3) static void give_up(CheckedCell *cell, const char *format, ...) {
    char *text = TEXT_FROM_FORMAT(format);
    watched_result_clear(&cell->result);
    cell->result = (WatchedResult){WATCHED_UNCOMPARED, text};
    cell->awaits = STAGE_FIRST;
}

static void compare_first_runs(CheckedCell *cell, const CheckedCell *reference) {
    const Value *theirs = log_of(reference, STAGE_FIRST, 0);
    const Value *own = log_of(cell, STAGE_FIRST, 0);
    if (json_get_bool(theirs->description, "lost") || json_get_bool(own->description, "lost")) {
        give_up(cell, "not comparable: its values could not be written to the temporary folder");
        return;
    }
    cell->result = watched_compare(log_pair(cell, theirs, own));
    json_int_t dropped = json_get_integer(own->description, "dropped");
    if (cell->result.state == WATCHED_AGREE && dropped)
        cell->result.text = g_strdup_printf(
            "%" JSON_INTEGER_FORMAT " values came past the limit, and were not compared", dropped);
    cell->awaits = cell->result.state == WATCHED_DIFFER ? STAGE_ALONE : STAGE_FIRST;
}

/* Returns why the difference does not stand, or NULL. `is_random` says that no other order of the
 * cases can change that. */
static const char *confirm(CheckedCell *cell, const CheckedCell *reference, bool *is_random) {
    Stage stage = cell->awaits;
    const Value *runs[AGREEING_RUNS] = {log_of(reference, stage, 0), log_of(reference, stage, 1),
                                        stage == STAGE_ALONE ? log_of(reference, STAGE_FIRST, 0)
                                                             : log_of(reference, stage, 2)};
    if (!runs[0] || !runs[1] || !runs[2] || !log_of(cell, stage, 0))
        return "it did not pass when it was run again";
    g_clear_pointer(&cell->noisy, g_hash_table_unref);
    cell->noisy = table_by_string(NULL);
    watched_find_noise(log_pair(cell, runs[0], runs[1]));
    guint random_streams = g_hash_table_size(cell->noisy);
    watched_find_noise(log_pair(cell, runs[0], runs[2]));
    guint noisy_streams = g_hash_table_size(cell->noisy);
    WatchedResult again = watched_compare(log_pair(cell, runs[0], log_of(cell, stage, 0)));
    watched_result_clear(&cell->result);
    cell->result = again;
    if (again.state == WATCHED_DIFFER || (again.state == WATCHED_DRIFT && !noisy_streams))
        return NULL;
    *is_random = random_streams && random_streams == noisy_streams;
    return noisy_streams ? "the reference column does not agree with itself"
                         : "they agreed when it was run again";
}

static void judge_reruns(CheckedCell *cell, const CheckedCell *reference) {
    bool is_random = false;
    const char *reason = confirm(cell, reference, &is_random);
    if (!reason)
        cell->awaits = cell->result.state == WATCHED_DIFFER ? STAGE_TRACED : STAGE_FIRST;
    else if (cell->awaits == STAGE_ALONE && !is_random &&
             (cell->has_predecessor || reference->has_predecessor))
        cell->awaits = STAGE_IN_ORDER;
    else
        give_up(cell, "not comparable: its values differed from those of %s, but %s",
                column_name(reference->planned->column), reason);
}

static void compare_first_files(CheckedCell *cell, const CheckedCell *reference) {
    const Written *theirs = reference->written[STAGE_FIRST][0];
    const Written *own = cell->written[STAGE_FIRST][0];
    if (!theirs || !own)
        return;
    LogPair pair = log_pair(cell, log_of(reference, STAGE_FIRST, 0), log_of(cell, STAGE_FIRST, 0));
    cell->files = written_check_new(pair.names, pair.tolerance);
    bool files_differ = written_check_first(cell->files, theirs, own);
    /* Each column would agree with itself, and the difference be laid at this case's door. */
    g_autofree char *input =
        files_differ || cell->awaits ? written_unequal_input(theirs, own) : NULL;
    if (input && cell->awaits)
        give_up(cell, "not comparable: its values differ, but so does %s, which it reads", input);
    if (input)
        files_differ = written_check_inherit(cell->files, input);
    cell->files_await = files_differ ? STAGE_ALONE : STAGE_FIRST;
}

static Stage judge_rerun_files(CheckedCell *cell, const CheckedCell *reference, Stage ended) {
    Written *const *theirs = reference->written[ended];
    WrittenReruns runs = {
        .references = {theirs[0], theirs[1],
                       ended == STAGE_ALONE ? reference->written[STAGE_FIRST][0] : theirs[2]},
        .others = {cell->written[ended][0], cell->written[STAGE_FIRST][0]}};
    bool is_random = false;
    bool have_passed = theirs[0] && theirs[1] && runs.references[2] && runs.others[0];
    if (!have_passed)
        written_check_drop(cell->files, "it did not pass when it was run again");
    else if (written_check_confirm(cell->files, runs, &is_random))
        return STAGE_NUDGED;
    bool may_need_order = cell->has_predecessor || reference->has_predecessor;
    return ended == STAGE_ALONE && !is_random && may_need_order ? STAGE_IN_ORDER : STAGE_FIRST;
}

/* It comes after `advance`, and has nothing to add once a value is known to differ. */
static void advance_files(CheckedCell *cell, Stage ended) {
    const CheckedCell *reference = cell->row->pdata[0];
    if (cell->awaits == STAGE_FIRST && cell->result.state == WATCHED_DIFFER)
        cell->files_await = STAGE_FIRST;
    if (cell == reference || cell->files_await != ended || is_settled_by_calls(cell))
        return;
    if (ended == STAGE_FIRST) {
        compare_first_files(cell, reference);
    } else if (ended != STAGE_NUDGED) {
        cell->files_await = judge_rerun_files(cell, reference, ended);
    } else {
        cell->files_await = STAGE_FIRST;
        written_check_rounding(cell->files, reference->written[ended][0],
                               cell->result.state == WATCHED_DRIFT);
    }
}

static void advance(CheckedCell *cell, Stage ended) {
    const CheckedCell *reference = cell->row->pdata[0];
    if (cell == reference || cell->awaits != ended || is_settled_by_calls(cell))
        return;
    if (ended == STAGE_FIRST) {
        compare_first_runs(cell, reference);
    } else if (ended != STAGE_TRACED) {
        judge_reruns(cell, reference);
    } else {
        cell->awaits = STAGE_FIRST;
        if (log_of(reference, ended, 0) && log_of(cell, ended, 0))
            watched_locate(&cell->result,
                           log_pair(cell, log_of(reference, ended, 0), log_of(cell, ended, 0)));
    }
}

/* How often the cell runs in this stage for its own sake, or as the reference of another. */
static int runs_needed(const CheckedCell *cell, Stage stage, bool *in_order) {
    bool is_reference = cell == cell->row->pdata[0];
    int count = 0;
    EACH (CheckedCell, other, cell->row) {
        if ((other->awaits != stage && other->files_await != stage) ||
            (!is_reference && (other != cell || stage == STAGE_NUDGED)))
            continue;
        *in_order |= stage == STAGE_IN_ORDER || other->logs[STAGE_IN_ORDER][0];
        count = !is_reference || stage >= STAGE_TRACED ? 1
                : stage == STAGE_ALONE                 ? AGREEING_RUNS - 1
                                                       : AGREEING_RUNS;
    }
    return count;
}

/* From the last cell to the first, so that a job takes in what came before a cell that needs it. */
static void add_jobs(const ValueCheck *check, int run, GPtrArray *jobs) {
    g_autoptr(GHashTable) by_process = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) columns_needed = g_hash_table_new(NULL, NULL);
    for (guint i = check->cells->len; i-- > 0;) {
        const CheckedCell *cell = check->cells->pdata[i];
        void *process = GUINT_TO_POINTER(cell->process);
        guint needed = GPOINTER_TO_UINT(g_hash_table_lookup(columns_needed, process));
        bool in_order = false;
        bool runs = run < runs_needed(cell, check->stage, &in_order);
        if (runs && in_order)
            g_hash_table_insert(columns_needed, process, GUINT_TO_POINTER(cell->row->len));
        if (!runs && (!needed || cell->row->len < needed))
            continue;
        Job *job = g_hash_table_lookup(by_process, process);
        if (!job) {
            job = job_new(cell->spec, 0, cell->round);
            job->cells = planned_cells_new();
            job->check = (CheckRun){.is_rerun = true,
                                    .is_traced = check->stage == STAGE_TRACED,
                                    .is_nudged = check->stage == STAGE_NUDGED,
                                    .run = run};
            g_hash_table_insert(by_process, process, job);
            g_ptr_array_add(jobs, job);
        }
        g_ptr_array_insert(job->cells, 0, planned_cell_ref(cell->planned));
    }
}

static void conclude_with_calls(CheckedCell *cell) {
    WatchedResult *result = &cell->result;
    WatchedResult *by_calls = &cell->by_calls;
    if (result->state == WATCHED_DIFFER)
        return;
    if (by_calls->state == WATCHED_DIFFER || by_calls->state == WATCHED_UNCOMPARED) {
        watched_result_clear(result);
        *result = *by_calls;
        *by_calls = (WatchedResult){0};
        return;
    }
    if (result->state < WATCHED_UNCOMPARED)
        result->state = MAX(result->state, by_calls->state);
    if (by_calls->text)
        watched_result_add_note(result, by_calls->text);
}

/* The reference has been compared if any column has been compared with it. */
static void conclude(CheckedCell *reference) {
    reference->result.state = WATCHED_NOTHING;
    EACH (CheckedCell, cell, reference->row) {
        if (cell->files)
            written_check_conclude(cell->files, &cell->result);
        conclude_with_calls(cell);
        if (cell->result.state >= WATCHED_AGREE)
            reference->result.state = WATCHED_AGREE;
        reference->is_opposed |= cell->result.state == WATCHED_DIFFER;
    }
    EACH (CheckedCell, cell, reference->row)
        if (cell->result.state == WATCHED_NOTHING && !cell->result.text)
            cell->result.text = g_strdup(
                reference->row->len == 1 ? "nothing was compared: it passed in no other "
                                           "column"
                : cell == reference
                    ? "nothing was compared with it"
                    : "nothing was compared: no call was replayed, and no value left Paddle at "
                      "the same line as in the reference column");
}

GPtrArray *value_check_continue(ValueCheck *check) {
    GPtrArray *jobs = g_ptr_array_new();
    while (!jobs->len && check->stage < STAGE_COUNT) {
        EACH (CheckedCell, cell, check->cells) {
            advance(cell, check->stage);
            advance_files(cell, check->stage);
        }
        check->stage++;
        for (int run = 0; run < AGREEING_RUNS && check->stage < STAGE_COUNT; run++)
            add_jobs(check, run, jobs);
    }
    if (jobs->len)
        return jobs;
    EACH (CheckedCell, cell, check->cells)
        if (cell == cell->row->pdata[0])
            conclude(cell);
    return jobs;
}

WatchedResult value_check_take(ValueCheck *check, const PlannedCell *planned, bool *is_opposed) {
    CheckedCell *cell = find_cell(check, planned);
    WatchedResult result = {0};
    if (cell) {
        *is_opposed = cell->is_opposed;
        result = cell->result;
        cell->result = (WatchedResult){0};
    }
    return result;
}
