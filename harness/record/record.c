#include "record/record.h"

#include "base/array.h"
#include "base/files.h"
#include "record/run_line.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sys/file.h>
#include <unistd.h>

struct Record {
    char *folder;
    char *path;
    int lock;
    int file;
    off_t size;
    unsigned logs;
};

int record_lock(const char *folder, GError **error) {
    if (!folder_make(folder, error))
        return -1;
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) == 0)
        return lock;
    if (errno == EWOULDBLOCK)
        fail(error, "another irmatrix is using %s; wait for it, or choose a folder with --out",
             folder);
    else
        fail_errno(error, "cannot lock %s", folder);
    if (lock >= 0)
        close(lock);
    return -1;
}

static bool write_all(int file, const char *bytes, size_t length) {
    for (ssize_t written; length > 0; bytes += written, length -= written)
        if ((written = write(file, bytes, length)) < 0)
            return false;
    return true;
}

bool record_line(Record *record, const json_t *line, GError **error) {
    g_autofree char *text = json_dumps(line, JSON_COMPACT | JSON_REAL_PRECISION(16));
    size_t length = strlen(text);
    text[length] = '\n';
    if (write_all(record->file, text, length + 1)) {
        record->size += (off_t)length + 1;
        return true;
    }
    fail_errno(error, "cannot write %s", record->path);
    /* Half a line would spoil the next one, should there be room again by then. */
    if (ftruncate(record->file, record->size) != 0)
        g_prefix_error(error, "the record may end in half a line: ");
    return false;
}

Record *record_open(const char *folder, const RunInfo *info, GError **error) {
    g_autoptr(Record) record = g_new0(Record, 1);
    record->folder = g_strdup(folder);
    record->path = g_build_filename(folder, RECORD_NAME, NULL);
    record->file = -1;
    record->lock = record_lock(folder, error);
    /* A stale green report must not outlive a run that is killed. */
    if (record->lock < 0 ||
        (info->kind == RUN_UPGRADE && !output_check(folder, "upgrade.json", error)) ||
        !output_clear(folder, error))
        return NULL;
    record->file = open(record->path, O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0666);
    if (record->file < 0) {
        fail_errno(error, "cannot write %s", record->path);
        return NULL;
    }
    g_autofree char *logs = g_build_filename(folder, "logs", NULL);
    g_autoptr(json_t) line = run_line_write(info);
    return record_line(record, line, error) && folder_make(logs, error) ? g_steal_pointer(&record)
                                                                        : NULL;
}

void record_close(Record *record) {
    if (record->file >= 0)
        close(record->file);
    if (record->lock >= 0)
        close(record->lock);
    g_free(record->folder);
    g_free(record->path);
    g_free(record);
}

const char *record_folder(const Record *record) {
    return record->folder;
}

bool record_cell(Record *record, const Cell *cell, GError **error) {
    g_autoptr(json_t) line = cell_to_json(cell);
    return record_line(record, line, error);
}

json_t *record_time_line(const FileTime *time) {
    return json_pack("{ss so so sf sb}", "type", "file", "file", json_text(time->file), "mode",
                     json_text(time->mode), "seconds", round(time->seconds * 1e3) / 1e3, "failed",
                     time->failed);
}

bool record_time(Record *record, const FileTime *time, GError **error) {
    g_autoptr(json_t) line = record_time_line(time);
    return record_line(record, line, error);
}

bool record_scan(Record *record, const Results *results, GError **error) {
    g_autoptr(json_t) calls = json_pack("{ss sO}", "type", "calls", "files", results->source_calls);
    if (calls && !record_line(record, calls, error))
        return false;
    EACH (Finding, suspect, results->suspects) {
        g_autoptr(json_t) line = json_pack("{ss}", "type", "suspect");
        json_object_update_new(line, finding_to_json(suspect));
        if (!record_line(record, line, error))
            return false;
    }
    return true;
}

bool record_end(Record *record, const Results *results, GError **error) {
    g_autoptr(json_t) line = json_pack("{ss si sf}", "type", "end", "exit", results->exit_status,
                                       "seconds", round(results->seconds * 1e3) / 1e3);
    return record_line(record, line, error);
}

char *record_log(Record *record, const char *test_file, const GString *output, GError **error) {
    g_autofree char *stem = path_stem(test_file);
    g_strcanon(stem, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-", '_');
    /* Shards share no file, so the file's digest keeps their names apart. */
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA1, test_file, -1);
    g_autofree char *name = NULL;
    g_autofree char *path = NULL;
    int file;
    do {
        g_free(name);
        g_free(path);
        name = g_strdup_printf("logs/%.64s-%.10s-%u.log", stem, digest, ++record->logs);
        path = g_build_filename(record->folder, name, NULL);
        file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    } while (file < 0 && errno == EEXIST);
    bool written = (file >= 0 && write_all(file, output->str, output->len)) ||
                   fail_errno(error, "cannot write %s", path);
    if (file >= 0)
        close(file);
    return written ? g_steal_pointer(&name) : NULL;
}
