#include "runner/file_evidence.h"

#include "base/array.h"
#include "runner/call_check.h"
#include "runner/value_check.h"

/* A try that waits for the end of its round. */
typedef struct {
    CellEvidence *cell;
    const Observation *observation;
    GPtrArray *values; /* from irmatrix.same, or NULL */
    bool is_row;
} WaitingTry;

typedef struct {
    GPtrArray *tries;    /* of WaitingTry, in the order of their arrival */
    GHashTable *by_cell; /* the same, by CellEvidence */
    ValueCheck *check;   /* NULL unless a try has a value log */
    CallCheck *calls;    /* NULL unless calls are replayed, and once they have been */
    bool cut_short;
} OpenRound;

struct FileEvidence {
    EvidenceComplete *on_complete;
    void *data;
    GPtrArray *cells;    /* of CellEvidence */
    GHashTable *by_name; /* arrays of the same, in the order of the columns */
    GHashTable *rounds;  /* of OpenRound, by number */
};

static void evidence_clear(void *pointer) {
    Evidence *evidence = pointer;
    observation_free(evidence->observation);
    value_comparison_clear(&evidence->comparison);
}

static void cell_evidence_free(void *pointer) {
    CellEvidence *cell = pointer;
    planned_cell_unref(cell->planned);
    g_array_unref(cell->tries);
    g_clear_pointer(&cell->calls, g_ptr_array_unref);
    g_free(cell->reached);
    g_free(cell);
}

static void waiting_try_free(void *pointer) {
    WaitingTry *waiting = pointer;
    g_clear_pointer(&waiting->observation, observation_free);
    g_clear_pointer(&waiting->values, g_ptr_array_unref);
    g_free(waiting);
}

static void open_round_free(void *pointer) {
    OpenRound *round = pointer;
    g_ptr_array_unref(round->tries);
    g_hash_table_unref(round->by_cell);
    g_clear_pointer(&round->check, value_check_free);
    g_clear_pointer(&round->calls, call_check_free);
    g_free(round);
}

FileEvidence *file_evidence_new(EvidenceComplete *on_complete, void *data) {
    FileEvidence *file = g_new(FileEvidence, 1);
    *file = (FileEvidence){on_complete, data, g_ptr_array_new_with_free_func(cell_evidence_free),
                           table_by_string((GDestroyNotify)g_ptr_array_unref),
                           g_hash_table_new_full(NULL, NULL, NULL, open_round_free)};
    return file;
}

void file_evidence_free(FileEvidence *file) {
    g_hash_table_unref(file->rounds);
    g_hash_table_unref(file->by_name);
    g_ptr_array_unref(file->cells);
    g_free(file);
}

static CellEvidence *find_cell(const FileEvidence *file, const PlannedCell *planned) {
    GPtrArray *row = g_hash_table_lookup(file->by_name, planned->name);
    EACH (CellEvidence, other, row) {
        if (column_equal(other->planned->column, planned->column))
            return other;
    }
    return NULL;
}

static CellEvidence *cell_of(FileEvidence *file, const ProcessSpec *spec,
                             const PlannedCell *planned) {
    CellEvidence *known = find_cell(file, planned);
    if (known)
        return known;
    GPtrArray *row = g_hash_table_lookup(file->by_name, planned->name);
    if (!row)
        g_hash_table_insert(file->by_name, g_strdup(planned->name), row = g_ptr_array_new());
    int position = 0;
    EACH (CellEvidence, other, row)
        position += column_compare(other->planned->column, planned->column) < 0;
    CellEvidence *cell = g_new(CellEvidence, 1);
    *cell = (CellEvidence){planned_cell_ref(planned), spec->placed_by, spec->task.mode,
                           g_array_sized_new(FALSE, FALSE, sizeof(Evidence), 1)};
    g_array_set_clear_func(cell->tries, evidence_clear);
    g_ptr_array_insert(row, position, cell);
    g_ptr_array_add(file->cells, cell);
    return cell;
}

static OpenRound *round_of(FileEvidence *file, int number) {
    OpenRound *round = g_hash_table_lookup(file->rounds, GINT_TO_POINTER(number));
    if (!round) {
        round = g_new(OpenRound, 1);
        *round = (OpenRound){g_ptr_array_new_with_free_func(waiting_try_free),
                             g_hash_table_new(NULL, NULL)};
        g_hash_table_insert(file->rounds, GINT_TO_POINTER(number), round);
    }
    return round;
}

static void add_waiting(FileEvidence *file, CellEvidence *cell, const Observation *observation,
                        bool is_row) {
    OpenRound *round = round_of(file, observation->round);
    WaitingTry *waiting = g_new(WaitingTry, 1);
    *waiting =
        (WaitingTry){cell, observation_keep(observation),
                     observation->values ? g_ptr_array_ref(observation->values) : NULL, is_row};
    g_ptr_array_add(round->tries, waiting);
    g_hash_table_insert(round->by_cell, cell, waiting);
}

static void complete(FileEvidence *file, CellEvidence *cell, Evidence evidence) {
    g_array_append_val(cell->tries, evidence);
    file->on_complete(file->data, cell);
}

void file_evidence_add(FileEvidence *file, const Job *job, const PlannedCell *planned,
                       const Observation *observation) {
    CellEvidence *cell = cell_of(file, job->spec, planned);
    if (observation->verdict == VERDICT_NOTRUN)
        round_of(file, observation->round)->cut_short = true;
    if (task_replays_calls(job->spec->plan, &job->spec->task)) {
        OpenRound *round = round_of(file, observation->round);
        round->calls = round->calls ? round->calls : call_check_new();
        call_check_add(round->calls, job, planned, observation);
    }
    bool is_pass =
        observation->verdict == VERDICT_PASS && !observation->mark && !planned->run_disabled;
    bool is_watched = observation->value_log && !(planned->values && planned->values->is_off);
    if (is_pass && is_watched) {
        OpenRound *round = round_of(file, observation->round);
        round->check = round->check ? round->check : value_check_new();
        value_check_add(round->check, job, planned, observation);
    }
    if (is_pass && (observation->values || is_watched))
        add_waiting(file, cell, observation, false);
    else
        complete(file, cell, (Evidence){observation_keep(observation)});
}

void file_evidence_add_rerun(FileEvidence *file, const Job *job, const PlannedCell *planned,
                             const Observation *observation) {
    if (job->check.replay)
        replay_note_failure(job->check.replay, observation->message);
    else if (observation->verdict == VERDICT_PASS && observation->value_log)
        value_check_add(round_of(file, job->round)->check, job, planned, observation);
}

void file_evidence_add_files(FileEvidence *file, const Job *job, Visit *visit) {
    const OpenRound *round = g_hash_table_lookup(file->rounds, GINT_TO_POINTER(job->round));
    if (round && round->check)
        value_check_add_files(round->check, job, visit);
}

void file_evidence_add_clean_row(FileEvidence *file, const ProcessSpec *spec,
                                 const PlannedCell *row, int round) {
    add_waiting(file, cell_of(file, spec, row), &(Observation){VERDICT_PASS, .round = round}, true);
}

/* The cell's last complete try in the round, or NULL. */
static const Observation *latest_in_round(const CellEvidence *cell, int round) {
    for (guint i = cell->tries->len; i-- > 0;)
        if (g_array_index(cell->tries, Evidence, i).observation->round == round)
            return g_array_index(cell->tries, Evidence, i).observation;
    return NULL;
}

static void compare_case(FileEvidence *file, const OpenRound *round, int number, const char *name) {
    const GPtrArray *row = g_hash_table_lookup(file->by_name, name);
    g_autofree Sample *samples = g_new0(Sample, row->len);
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    EACH (CellEvidence, cell, row) {
        const WaitingTry *waiting = g_hash_table_lookup(round->by_cell, cell);
        const Observation *ended = waiting ? waiting->observation : latest_in_round(cell, number);
        if (!ended || ended->verdict != VERDICT_PASS || ended->mark || cell->planned->run_disabled)
            continue;
        samples[cells->len] =
            (Sample){column_name(cell->planned->column), waiting ? waiting->values : NULL,
                     cell->planned->expected.xfails != NULL};
        g_ptr_array_add(cells, cell);
    }
    samples_compare(samples, cells->len);
    for (guint i = 0; i < cells->len; i++) {
        CellEvidence *cell = cells->pdata[i];
        WaitingTry *waiting = g_hash_table_lookup(round->by_cell, cell);
        bool is_opposed = false;
        if (round->check)
            value_comparison_add_watched(
                &samples[i].comparison, value_check_take(round->check, cell->planned, &is_opposed));
        cell->in_mismatch |= samples[i].in_mismatch || is_opposed ||
                             samples[i].comparison.watched.state == WATCHED_DIFFER;
        if (waiting)
            complete(file, cell,
                     (Evidence){g_steal_pointer(&waiting->observation), samples[i].comparison});
    }
}

typedef struct {
    FileEvidence *file;
    ValueCheck *check;
} Recipient;

static void take_replayed(void *data, Replayed replayed) {
    const Recipient *recipient = data;
    if (replayed.result.state >= WATCHED_AGREE)
        value_check_add_calls(recipient->check, replayed.reference,
                              (WatchedResult){.state = WATCHED_AGREE}, false);
    value_check_add_calls(recipient->check, replayed.cell, replayed.result, replayed.has_graphs);
    CellEvidence *cell = find_cell(recipient->file, replayed.cell);
    g_assert(cell);
    if (replayed.reached) {
        g_free(cell->reached);
        cell->reached = replayed.reached;
    }
    if (cell->calls && replayed.calls)
        g_ptr_array_extend_and_steal(cell->calls, replayed.calls);
    else if (replayed.calls)
        cell->calls = replayed.calls;
}

/* The replay comes first, since it makes most reruns needless. */
static GPtrArray *continue_checks(FileEvidence *file, OpenRound *round, int number) {
    if (!round || !round->check)
        return NULL;
    if (round->calls) {
        g_autoptr(GPtrArray) replays = call_check_jobs(round->calls, number);
        if (replays->len)
            return g_steal_pointer(&replays);
        call_check_conclude(round->calls, take_replayed,
                            &(Recipient){.file = file, .check = round->check});
        g_clear_pointer(&round->calls, call_check_free);
    }
    return value_check_continue(round->check);
}

GPtrArray *file_evidence_end_round(FileEvidence *file, int number) {
    OpenRound *round = g_hash_table_lookup(file->rounds, GINT_TO_POINTER(number));
    g_autoptr(GPtrArray) reruns = continue_checks(file, round, number);
    if (array_at(reruns, 0))
        return g_steal_pointer(&reruns);
    if (!round)
        return NULL;
    EACH (WaitingTry, waiting, round->tries) {
        if (waiting->observation && !waiting->is_row)
            compare_case(file, round, number, waiting->cell->planned->name);
        else if (waiting->observation && !round->cut_short &&
                 !latest_in_round(waiting->cell, number))
            complete(file, waiting->cell, (Evidence){g_steal_pointer(&waiting->observation)});
    }
    g_hash_table_remove(file->rounds, GINT_TO_POINTER(number));
    return NULL;
}

GPtrArray *file_evidence_cells(const FileEvidence *file) {
    GPtrArray *cells = g_ptr_array_sized_new(file->cells->len);
    EACH (CellEvidence, cell, file->cells)
        if (cell->tries->len)
            g_ptr_array_add(cells, cell);
    return cells;
}
