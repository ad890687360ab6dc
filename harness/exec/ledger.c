#include "exec/ledger.h"

#include "base/list.h"
#include "base/text.h"
#include "exec/samples.h"
#include "plan/selection.h"

enum { MESSAGE_BYTES = 16 << 10 };

typedef struct {
    int jobs;
    bool partial;  /* so its times say nothing of the whole file */
    GArray *times; /* of FileTime, one for each mode */
    Samples *samples;
    GHashTable *unwritten; /* cells whose latest attempts are not in the record yet */
} OpenFile;

struct Ledger {
    const RunOptions *options;
    Outlets outlets;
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

Ledger *ledger_new(const RunOptions *options, Outlets outlets) {
    Ledger *ledger = g_new(Ledger, 1);
    *ledger = (Ledger){options, outlets, g_hash_table_new_full(NULL, NULL, NULL, open_file_free)};
    return ledger;
}

void ledger_free(Ledger *ledger) {
    g_hash_table_unref(ledger->open);
    g_clear_error(&ledger->error);
    g_free(ledger);
}

static OpenFile *file_of(const Ledger *ledger, const Job *job) {
    return g_hash_table_lookup(ledger->open, job->setup->task.file);
}

static FileTime *time_of(const Ledger *ledger, const Job *job) {
    GArray *times = file_of(ledger, job)->times;
    guint at = 0;
    while (at < times->len && g_array_index(times, FileTime, at).mode != job->setup->task.mode)
        at++;
    if (at == times->len)
        g_array_append_vals(times, &(FileTime){job->setup->task.file->path, job->setup->task.mode},
                            1);
    return &g_array_index(times, FileTime, at);
}

static bool can_write(const Ledger *ledger) {
    return ledger->outlets.record && !ledger->error;
}

static void write_cell(Ledger *ledger, const Cell *cell) {
    if (can_write(ledger))
        record_cell(ledger->outlets.record, cell, &ledger->error);
}

static void announce(Ledger *ledger, const Cell *cell, const Attempt *attempt, bool will_retry) {
    const Observer *observer = ledger->outlets.observer;
    ledger->has_red |= !will_retry && results_is_red(ledger->outlets.results, cell);
    if (observer)
        observer->attempt(observer->data, cell, attempt, will_retry);
}

/* Sets the attempt's verdict and message from what happened and what was expected. */
static void judge(const Case *one, Verdict verdict, const char *text, Attempt *attempt) {
    g_autofree char *message = text_clip(text ? text : "", MESSAGE_BYTES);
    attempt->verdict = verdict;
    if ((one->settled || one->on_trial) && verdict != VERDICT_NOTRUN) {
        attempt->verdict = one->settled ? one->verdict : VERDICT_DISABLED;
        attempt->message = g_strjoin("\n", one->reason, *message ? message : NULL, NULL);
    } else if (one->excuses & 1U << verdict) {
        attempt->verdict = VERDICT_XFAIL;
        attempt->message = g_strjoin("\n", one->reason, message, NULL);
    } else if (one->excuses && verdict == VERDICT_PASS && *one->name) {
        attempt->verdict = VERDICT_XPASS;
        attempt->message = g_strconcat("passes, so remove the xfail: ", one->reason, NULL);
    } else {
        attempt->message = g_steal_pointer(&message);
    }
}

static bool grants_retry(Ledger *ledger, const Job *job, Verdict verdict) {
    if (verdict <= VERDICT_XPASS || job->retry >= ledger->options->retries)
        return false;
    if (job->retry == 0 && ledger->retried++ == ledger->options->most_retried)
        complain("more than %d cells have failed, so the rest are not retried (--most-retried)",
                 ledger->options->most_retried);
    return job->retry > 0 || ledger->retried <= ledger->options->most_retried;
}

static Cell *cell_of(Ledger *ledger, const Job *job, const Case *one) {
    const char *path = job->setup->task.file->path;
    Cell *cell = results_find(ledger->outlets.results, path, one->name, one->column);
    return cell ? cell
                : results_put(ledger->outlets.results, cell_new(path, one->name, one->column));
}

bool ledger_add(Ledger *ledger, const Job *job, const Case *one, const Ending *ending) {
    OpenFile *file = file_of(ledger, job);
    Cell *cell = cell_of(ledger, job, one);
    bool is_new = !cell->outcome.message;
    Verdict before = cell->outcome.verdict;
    Attempt attempt = {.seconds = ending->seconds,
                       .line = ending->line ? ending->line : one->line,
                       .round = job->round,
                       .retry = job->retry > 0 && ending->may_retry};
    if (ending->seconds > 0)
        attempt.start = (double)g_get_real_time() / G_USEC_PER_SEC - ending->seconds;
    judge(one, ending->verdict, ending->message, &attempt);
    if (ending->output && ending->output->len && can_write(ledger))
        attempt.log = record_log(ledger->outlets.record, cell, ending->output, &ledger->error);
    cell->rule = one->rule;
    cell->placed_by = job->setup->placed_by;
    cell->left_mode |= ending->left_mode;
    cell->when_run = one->on_trial ? verdict_name(ending->verdict) : NULL;
    cell_add_attempt(cell, attempt_copy(&attempt));

    bool will_retry = ending->may_retry && grants_retry(ledger, job, attempt.verdict);
    file->partial |= ending->verdict == VERDICT_NOTRUN;
    time_of(ledger, job)->failed |= verdict_is_red(attempt.verdict);
    /* A long --repeat would otherwise write every attempt again with each new one. */
    if (is_new || before != cell->outcome.verdict || attempt.retry)
        write_cell(ledger, cell);
    else
        g_hash_table_add(file->unwritten, cell);
    if (ending->verdict == VERDICT_PASS && !one->on_trial)
        samples_add(file->samples, cell, one, ending->values);
    if (ending->verdict != VERDICT_PASS || !ending->values || one->on_trial)
        announce(ledger, cell, &attempt, will_retry);
    attempt_clear(&attempt);
    return will_retry;
}

void ledger_note(Ledger *ledger, const Job *job, const Case *one, const char *note) {
    Cell *cell = cell_of(ledger, job, one);
    cell_add_note(cell, note);
    write_cell(ledger, cell);
}

static void mark_mismatch(OpenFile *file, const Sample *sample) {
    Cell *cell = sample->cell;
    g_free(cell->outcome.message);
    judge(sample->one, VERDICT_FAIL, sample->difference, &cell->outcome);
    cell->differs = sample->reference->differs = true;
    g_hash_table_add(file->unwritten, cell);
    g_hash_table_add(file->unwritten, sample->reference);
    for (guint i = 0; i < file->times->len; i++)
        g_array_index(file->times, FileTime, i).failed |= verdict_is_red(cell->outcome.verdict);
}

static void close_file(Ledger *ledger, OpenFile *file) {
    const GPtrArray *samples = samples_compare(file->samples, ledger->outlets.results);
    EACH (Sample, sample, samples) {
        if (sample->difference && sample->cell->outcome.verdict <= VERDICT_XPASS)
            mark_mismatch(file, sample);
        announce(ledger, sample->cell, &sample->cell->outcome, false);
    }
    g_autoptr(GList) unwritten = g_hash_table_get_keys(file->unwritten);
    for (GList *cell = unwritten; cell; cell = cell->next)
        write_cell(ledger, cell->data);
    for (guint i = 0; !file->partial && i < file->times->len; i++) {
        const FileTime *time = &g_array_index(file->times, FileTime, i);
        g_array_append_vals(ledger->outlets.results->times, time, 1);
        if (can_write(ledger))
            record_time(ledger->outlets.record, time, &ledger->error);
    }
    ledger->files_done++;
}

void ledger_open_job(Ledger *ledger, const Job *job) {
    OpenFile *file = file_of(ledger, job);
    if (!file) {
        file = g_new(OpenFile, 1);
        *file = (OpenFile){0, !selection_is_whole(job->setup->plan, &job->setup->task),
                           g_array_new(FALSE, FALSE, sizeof(FileTime)), samples_new(),
                           g_hash_table_new(NULL, NULL)};
        g_hash_table_insert(ledger->open, (void *)job->setup->task.file, file);
    }
    file->jobs++;
}

void ledger_close_job(Ledger *ledger, const Job *job, double seconds) {
    OpenFile *file = file_of(ledger, job);
    time_of(ledger, job)->seconds += job->round == 0 ? seconds : 0;
    if (--file->jobs == 0) {
        close_file(ledger, file);
        g_hash_table_remove(ledger->open, job->setup->task.file);
    }
}

bool ledger_has_red(const Ledger *ledger) {
    return ledger->has_red;
}

bool ledger_check(Ledger *ledger, GError **error) {
    if (ledger->error)
        g_propagate_error(error, g_error_copy(ledger->error));
    return !ledger->error;
}

void ledger_count_files(const Ledger *ledger, Progress *progress) {
    progress->files_done = ledger->files_done;
    progress->files = ledger->files_done + g_hash_table_size(ledger->open);
}
