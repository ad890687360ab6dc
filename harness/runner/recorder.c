#include "runner/recorder.h"

#include "base/array.h"
#include "base/places.h"
#include "base/text.h"
#include "plan/selection.h"
#include "runner/file_evidence.h"
#include "runner/retry.h"

typedef struct {
    Recorder *recorder;
    const char *path;
    char *absolute;
    GHashTable *jobs; /* how many are open, by round */
    bool partial;     /* so its times say nothing of the whole file */
    GArray *times;    /* of FileTime, one for each mode */
    FileEvidence *evidence;
    GHashTable *unwritten; /* cells that have changed since their last line in the record */
    GPtrArray *notes;      /* of Cell with only a note, for cells that may have no verdict yet */

    /* While recorder_add is under way. */
    const Job *may_retry;
    bool will_retry;
} OpenFile;

struct Recorder {
    ResultSinks sinks;
    RetryPolicy retry;
    GHashTable *open; /* of OpenFile, by TestFile */
    guint files_done;
    bool has_red;
    GError *error;
};

static void open_file_free(void *pointer) {
    OpenFile *file = pointer;
    g_free(file->absolute);
    g_hash_table_unref(file->jobs);
    g_array_unref(file->times);
    file_evidence_free(file->evidence);
    g_hash_table_unref(file->unwritten);
    g_ptr_array_unref(file->notes);
    g_free(file);
}

Recorder *recorder_new(const RunOptions *options, ResultSinks sinks) {
    Recorder *recorder = g_new(Recorder, 1);
    *recorder = (Recorder){sinks,
                           {options->retries, options->max_retried},
                           g_hash_table_new_full(NULL, NULL, NULL, open_file_free)};
    return recorder;
}

void recorder_free(Recorder *recorder) {
    g_hash_table_unref(recorder->open);
    g_clear_error(&recorder->error);
    g_free(recorder);
}

static OpenFile *file_of(const Recorder *recorder, const Job *job) {
    return g_hash_table_lookup(recorder->open, job->spec->task.file);
}

static FileTime *time_of(const OpenFile *file, const char *mode) {
    guint at = 0;
    while (at < file->times->len && g_array_index(file->times, FileTime, at).mode != mode)
        at++;
    if (at == file->times->len)
        g_array_append_vals(file->times, &(FileTime){file->path, mode}, 1);
    return &g_array_index(file->times, FileTime, at);
}

static bool can_write(const Recorder *recorder) {
    return recorder->sinks.record && !recorder->error;
}

static void write_cell(OpenFile *file, Cell *cell) {
    g_hash_table_remove(file->unwritten, cell);
    if (can_write(file->recorder))
        record_cell(file->recorder->sinks.record, cell, &file->recorder->error);
}

static bool grants_retry(Recorder *recorder, const Job *job, Verdict verdict) {
    RetryDecision decision = retry_decide(&recorder->retry, verdict, job->retry);
    if (decision == RETRY_LIMIT_REACHED)
        print_error("more than %d cells have failed, so the rest are not retried (--most-retried)",
                    recorder->retry.max_cells);
    return decision == RETRY_YES;
}

static const char *place_of_expectation(const Judgement *judgement, const Expectations *expected) {
    if (judgement->expectation.place)
        return judgement->expectation.place;
    if (expected->disable.source || !expected->xfails)
        return expected->disable.place;
    return g_array_index(expected->xfails, Expectation, expected->xfails->len - 1).place;
}

static void note_watched(Cell *cell, const WatchedResult *watched) {
    if (watched->detail && watched->state >= cell->watched) {
        json_decref(cell->difference);
        cell->difference = json_incref(watched->detail);
    }
    if (watched->text && watched->state != WATCHED_DIFFER)
        cell_add_note(cell, watched->text);
    cell->watched = MAX(cell->watched, watched->state);
    cell->has_values |= watched->state != WATCHED_OFF;
    cell->compared |= watched->state >= WATCHED_AGREE;
}

/* Returns whether there was anything to take. */
static bool take_calls(Cell *cell, CellEvidence *evidence) {
    bool has_news = evidence->calls || evidence->reached;
    if (evidence->calls) {
        g_clear_pointer(&cell->calls, g_ptr_array_unref);
        cell->calls = g_steal_pointer(&evidence->calls);
    }
    if (evidence->reached) {
        g_free(cell->reached);
        cell->reached = g_steal_pointer(&evidence->reached);
    }
    return has_news;
}

/* Makes the cell say what its evidence now comes to, and returns the latest attempt. */
static const Attempt *update_cell(const OpenFile *file, Cell *cell, const CellEvidence *evidence) {
    const PlannedCell *planned = evidence->planned;
    const Evidence *tries = (const Evidence *)evidence->tries->data;
    guint count = evidence->tries->len;
    const Evidence *latest = &tries[count - 1];
    Judgement alone = verdict_derive(latest, 1, &planned->expected);
    Judgement whole = count == 1 ? alone : verdict_derive(tries, count, &planned->expected);
    if (count > 1)
        cell_add_attempt(cell,
                         attempt_from(&alone, &planned->expected, file->absolute, planned->line));
    attempt_clear(&cell->outcome);
    cell->outcome = attempt_from(&whole, &planned->expected, file->absolute, planned->line);
    cell->rule = place_of_expectation(&whole, &planned->expected);
    cell->placed_by = evidence->placed_by;
    cell->left_mode |= latest->observation->left_mode;
    cell->when_run = planned->run_disabled ? verdict_name(whole.observed) : NULL;
    cell->differs = evidence->in_mismatch;
    note_watched(cell, &latest->comparison.watched);
    cell->has_values |=
        latest->comparison.state != VALUES_NONE || whole.reason == REASON_NOT_COMPARED;
    cell->compared |=
        latest->comparison.state == VALUES_AGREE || latest->comparison.state == VALUES_DIFFER;
    return count > 1 ? cell->attempts->pdata[count - 1] : &cell->outcome;
}

static void on_evidence(void *data, CellEvidence *evidence) {
    OpenFile *file = data;
    Recorder *recorder = file->recorder;
    Results *results = recorder->sinks.results;
    const PlannedCell *planned = evidence->planned;
    Cell *cell = results_find(results, file->path, planned->name, planned->column);
    bool is_new = !cell;
    if (is_new)
        cell = results_put(results, cell_new(file->path, planned->name, planned->column));
    Verdict before = cell->outcome.verdict;
    const Attempt *attempt = update_cell(file, cell, evidence);
    take_calls(cell, evidence);

    file->will_retry = file->may_retry && grants_retry(recorder, file->may_retry, attempt->verdict);
    file->partial |= attempt->verdict == VERDICT_NOTRUN;
    time_of(file, evidence->mode)->failed |= verdict_is_red(attempt->verdict);
    /* A long --repeat would otherwise write every attempt again with each new one. */
    if (is_new || before != cell->outcome.verdict || attempt->retry)
        write_cell(file, cell);
    else
        g_hash_table_add(file->unwritten, cell);
    /* Another round's failure may still be waiting for its retry. */
    bool decides = attempt->retry || verdict_is_red(attempt->verdict);
    recorder->has_red |= decides && !file->will_retry && results_is_red(results, cell);
    const Observer *observer = recorder->sinks.observer;
    if (observer && observer->attempt)
        observer->attempt(observer->data, cell, attempt, file->will_retry);
}

bool recorder_add(Recorder *recorder, const Job *job, const PlannedCell *cell,
                  Observation observation, const GString *output, bool may_retry) {
    if (job_replays(job, cell))
        return false;
    OpenFile *file = file_of(recorder, job);
    if (job->check.is_rerun) {
        file_evidence_add_rerun(file->evidence, job, cell, &observation);
        return false;
    }
    g_autofree char *log =
        output && output->len && can_write(recorder)
            ? record_log(recorder->sinks.record, file->path, output, &recorder->error)
            : NULL;
    g_autofree char *first_line = NULL;
    char *only_cause[2] = {0};
    if (verdict_is_failure(observation.verdict) && !observation.causes) {
        const char *message = observation.message ? observation.message : "";
        first_line = text_first_line(message);
        only_cause[0] = first_line;
        observation.causes = only_cause;
    }
    observation.log = log;
    observation.round = job->round;
    observation.retry = job->retry > 0 && may_retry;
    if (observation.seconds > 0)
        observation.start = (double)g_get_real_time() / G_USEC_PER_SEC - observation.seconds;
    file->may_retry = may_retry ? job : NULL;
    file->will_retry = false;
    file_evidence_add(file->evidence, job, cell, &observation);
    file->may_retry = NULL;
    return file->will_retry;
}

void recorder_add_files(Recorder *recorder, const Job *job, Visit *visit) {
    file_evidence_add_files(file_of(recorder, job)->evidence, job, visit);
}

void recorder_add_clean_row(Recorder *recorder, const Job *job, const PlannedCell *row) {
    file_evidence_add_clean_row(file_of(recorder, job)->evidence, job->spec, row, job->round);
}

void recorder_note(Recorder *recorder, const Job *job, const PlannedCell *cell, const char *note) {
    OpenFile *file = file_of(recorder, job);
    Cell *noted = cell_new(file->path, cell->name, cell->column);
    cell_add_note(noted, note);
    g_ptr_array_add(file->notes, noted);
}

static void close_file(Recorder *recorder, OpenFile *file) {
    Results *results = recorder->sinks.results;
    EACH (Cell, noted, file->notes) {
        Cell *cell = results_find(results, noted->file, noted->name, noted->column);
        if (cell) {
            cell_add_note(cell, noted->note);
            g_hash_table_add(file->unwritten, cell);
        }
    }
    g_autoptr(GPtrArray) cells = file_evidence_cells(file->evidence);
    EACH (CellEvidence, evidence, cells) {
        Cell *cell =
            results_find(results, file->path, evidence->planned->name, evidence->planned->column);
        bool became_reference = evidence->in_mismatch && !cell->differs;
        cell->differs = evidence->in_mismatch;
        if (take_calls(cell, evidence) || became_reference ||
            g_hash_table_contains(file->unwritten, cell))
            write_cell(file, cell);
    }
    for (guint i = 0; !file->partial && i < file->times->len; i++) {
        const FileTime *time = &g_array_index(file->times, FileTime, i);
        g_array_append_vals(results->times, time, 1);
        if (can_write(recorder))
            record_time(recorder->sinks.record, time, &recorder->error);
    }
    recorder->files_done++;
}

/* Returns how many jobs the round then has. */
static int count_job(OpenFile *file, const Job *job, int change) {
    void *round = GINT_TO_POINTER(job->round);
    int count = GPOINTER_TO_INT(g_hash_table_lookup(file->jobs, round)) + change;
    if (count)
        g_hash_table_insert(file->jobs, round, GINT_TO_POINTER(count));
    else
        g_hash_table_remove(file->jobs, round);
    return count;
}

void recorder_open_job(Recorder *recorder, const Job *job) {
    const Task *task = &job->spec->task;
    OpenFile *file = file_of(recorder, job);
    if (!file) {
        file = g_new(OpenFile, 1);
        *file = (OpenFile){recorder,
                           task->file->path,
                           place_absolute(task->file->path),
                           g_hash_table_new(NULL, NULL),
                           !selection_is_whole(job->spec->plan, task),
                           g_array_new(FALSE, FALSE, sizeof(FileTime)),
                           file_evidence_new(on_evidence, file),
                           g_hash_table_new(NULL, NULL),
                           g_ptr_array_new_with_free_func((GDestroyNotify)cell_free)};
        g_hash_table_insert(recorder->open, (void *)task->file, file);
    }
    count_job(file, job, 1);
}

GPtrArray *recorder_close_job(Recorder *recorder, const Job *job, double seconds) {
    OpenFile *file = file_of(recorder, job);
    bool is_timed = job->round == 0 && !job->check.is_rerun;
    time_of(file, job->spec->task.mode)->seconds += is_timed ? seconds : 0;
    GPtrArray *reruns =
        count_job(file, job, -1) ? NULL : file_evidence_end_round(file->evidence, job->round);
    if (!reruns && g_hash_table_size(file->jobs) == 0) {
        close_file(recorder, file);
        g_hash_table_remove(recorder->open, job->spec->task.file);
    }
    return reruns;
}

bool recorder_is_open(const Recorder *recorder, const TestFile *file) {
    return g_hash_table_contains(recorder->open, file);
}

bool recorder_has_red(const Recorder *recorder) {
    return recorder->has_red;
}

bool recorder_check(Recorder *recorder, GError **error) {
    if (recorder->error)
        g_propagate_error(error, g_error_copy(recorder->error));
    return !recorder->error;
}

void recorder_count_files(const Recorder *recorder, Progress *progress) {
    progress->files_done = recorder->files_done;
    progress->files = recorder->files_done + g_hash_table_size(recorder->open);
}
