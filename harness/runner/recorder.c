#include "runner/recorder.h"

#include "base/array.h"
#include "base/text.h"
#include "compare/columns.h"
#include "plan/selection.h"

enum { MESSAGE_BYTES = 16 << 10 };

typedef struct {
    int jobs;
    bool partial;  /* so its times say nothing of the whole file */
    GArray *times; /* of FileTime, one for each mode */
    Samples *samples;
    GHashTable *unwritten; /* cells whose latest attempts are not in the record yet */
} OpenFile;

struct Recorder {
    const RunOptions *options;
    ResultSinks sinks;
    GHashTable *open; /* of OpenFile, by TestFile */
    guint files_done;
    int retried;
    bool has_red;
    GError *error;
};

static void open_file_free(void *pointer) {
    OpenFile *file = pointer;
    g_array_unref(file->times);
    samples_free(file->samples);
    g_hash_table_unref(file->unwritten);
    g_free(file);
}

Recorder *recorder_new(const RunOptions *options, ResultSinks sinks) {
    Recorder *recorder = g_new(Recorder, 1);
    *recorder = (Recorder){options, sinks, g_hash_table_new_full(NULL, NULL, NULL, open_file_free)};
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

static FileTime *time_of(const Recorder *recorder, const Job *job) {
    GArray *times = file_of(recorder, job)->times;
    guint at = 0;
    while (at < times->len && g_array_index(times, FileTime, at).mode != job->spec->task.mode)
        at++;
    if (at == times->len)
        g_array_append_vals(times, &(FileTime){job->spec->task.file->path, job->spec->task.mode},
                            1);
    return &g_array_index(times, FileTime, at);
}

static bool can_write(const Recorder *recorder) {
    return recorder->sinks.record && !recorder->error;
}

static void write_cell(Recorder *recorder, const Cell *cell) {
    if (can_write(recorder))
        record_cell(recorder->sinks.record, cell, &recorder->error);
}

static void announce(Recorder *recorder, const Cell *cell, const Attempt *attempt,
                     bool will_retry) {
    const Observer *observer = recorder->sinks.observer;
    recorder->has_red |= !will_retry && results_is_red(recorder->sinks.results, cell);
    if (observer)
        observer->attempt(observer->data, cell, attempt, will_retry);
}

/* Sets the attempt's verdict and message from what happened and what was expected. */
static void judge(const PlannedCell *planned, Verdict verdict, const char *text, Attempt *attempt) {
    g_autofree char *message = text_clip(text ? text : "", MESSAGE_BYTES);
    attempt->verdict = verdict;
    if ((planned->settled || planned->on_trial) && verdict != VERDICT_NOTRUN) {
        attempt->verdict = planned->settled ? planned->verdict : VERDICT_DISABLED;
        attempt->message = g_strjoin("\n", planned->reason, *message ? message : NULL, NULL);
    } else if (planned->excuses & 1U << verdict) {
        attempt->verdict = VERDICT_XFAIL;
        attempt->message = g_strjoin("\n", planned->reason, message, NULL);
    } else if (planned->excuses && verdict == VERDICT_PASS && *planned->name) {
        attempt->verdict = VERDICT_XPASS;
        attempt->message = g_strconcat("passes, so remove the xfail: ", planned->reason, NULL);
    } else {
        attempt->message = g_steal_pointer(&message);
    }
}

static bool grants_retry(Recorder *recorder, const Job *job, Verdict verdict) {
    if (verdict <= VERDICT_XPASS || job->retry >= recorder->options->retries)
        return false;
    if (job->retry == 0 && recorder->retried++ == recorder->options->most_retried)
        print_error("more than %d cells have failed, so the rest are not retried (--most-retried)",
                    recorder->options->most_retried);
    return job->retry > 0 || recorder->retried <= recorder->options->most_retried;
}

static Cell *cell_of(Recorder *recorder, const Job *job, const PlannedCell *planned) {
    const char *path = job->spec->task.file->path;
    Cell *cell = results_find(recorder->sinks.results, path, planned->name, planned->column);
    return cell ? cell
                : results_put(recorder->sinks.results,
                              cell_new(path, planned->name, planned->column));
}

bool recorder_add(Recorder *recorder, const Job *job, const PlannedCell *planned,
                  const Ending *ending) {
    OpenFile *file = file_of(recorder, job);
    Cell *cell = cell_of(recorder, job, planned);
    bool is_new = !cell->outcome.message;
    Verdict before = cell->outcome.verdict;
    Attempt attempt = {.seconds = ending->seconds,
                       .line = ending->line ? ending->line : planned->line,
                       .round = job->round,
                       .retry = job->retry > 0 && ending->may_retry};
    if (ending->seconds > 0)
        attempt.start = (double)g_get_real_time() / G_USEC_PER_SEC - ending->seconds;
    judge(planned, ending->verdict, ending->message, &attempt);
    if (ending->output && ending->output->len && can_write(recorder))
        attempt.log = record_log(recorder->sinks.record, cell, ending->output, &recorder->error);
    cell->rule = planned->rule;
    cell->placed_by = job->spec->placed_by;
    cell->left_mode |= ending->left_mode;
    cell->when_run = planned->on_trial ? verdict_name(ending->verdict) : NULL;
    cell_add_attempt(cell, attempt_copy(&attempt));

    bool will_retry = ending->may_retry && grants_retry(recorder, job, attempt.verdict);
    file->partial |= ending->verdict == VERDICT_NOTRUN;
    time_of(recorder, job)->failed |= verdict_is_red(attempt.verdict);
    /* A long --repeat would otherwise write every attempt again with each new one. */
    if (is_new || before != cell->outcome.verdict || attempt.retry)
        write_cell(recorder, cell);
    else
        g_hash_table_add(file->unwritten, cell);
    if (ending->verdict == VERDICT_PASS && !planned->on_trial)
        samples_add(file->samples, cell, planned, ending->values);
    if (ending->verdict != VERDICT_PASS || !ending->values || planned->on_trial)
        announce(recorder, cell, &attempt, will_retry);
    attempt_clear(&attempt);
    return will_retry;
}

void recorder_note(Recorder *recorder, const Job *job, const PlannedCell *planned,
                   const char *note) {
    Cell *cell = cell_of(recorder, job, planned);
    cell_add_note(cell, note);
    write_cell(recorder, cell);
}

static void mark_mismatch(OpenFile *file, const Sample *sample) {
    Cell *cell = sample->cell;
    g_free(cell->outcome.message);
    judge(sample->planned, VERDICT_FAIL, sample->difference, &cell->outcome);
    cell->differs = sample->reference->differs = true;
    g_hash_table_add(file->unwritten, cell);
    g_hash_table_add(file->unwritten, sample->reference);
    for (guint i = 0; i < file->times->len; i++)
        g_array_index(file->times, FileTime, i).failed |= verdict_is_red(cell->outcome.verdict);
}

static void close_file(Recorder *recorder, OpenFile *file) {
    const GPtrArray *samples = samples_compare(file->samples, recorder->sinks.results);
    EACH (Sample, sample, samples) {
        if (sample->difference && sample->cell->outcome.verdict <= VERDICT_XPASS)
            mark_mismatch(file, sample);
        announce(recorder, sample->cell, &sample->cell->outcome, false);
    }
    g_autoptr(GList) unwritten = g_hash_table_get_keys(file->unwritten);
    for (GList *cell = unwritten; cell; cell = cell->next)
        write_cell(recorder, cell->data);
    for (guint i = 0; !file->partial && i < file->times->len; i++) {
        const FileTime *time = &g_array_index(file->times, FileTime, i);
        g_array_append_vals(recorder->sinks.results->times, time, 1);
        if (can_write(recorder))
            record_time(recorder->sinks.record, time, &recorder->error);
    }
    recorder->files_done++;
}

void recorder_open_job(Recorder *recorder, const Job *job) {
    OpenFile *file = file_of(recorder, job);
    if (!file) {
        file = g_new(OpenFile, 1);
        *file = (OpenFile){0, !selection_is_whole(job->spec->plan, &job->spec->task),
                           g_array_new(FALSE, FALSE, sizeof(FileTime)), samples_new(),
                           g_hash_table_new(NULL, NULL)};
        g_hash_table_insert(recorder->open, (void *)job->spec->task.file, file);
    }
    file->jobs++;
}

void recorder_close_job(Recorder *recorder, const Job *job, double seconds) {
    OpenFile *file = file_of(recorder, job);
    time_of(recorder, job)->seconds += job->round == 0 ? seconds : 0;
    if (--file->jobs == 0) {
        close_file(recorder, file);
        g_hash_table_remove(recorder->open, job->spec->task.file);
    }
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
