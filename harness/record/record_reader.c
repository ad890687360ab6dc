#include "record/record_reader.h"

#include "base/files.h"
#include "record/old_records.h"
#include "record/run_line.h"
#include "record/views/baseline.h"

#include <stdio.h>
#include <string.h>

static bool read_header(Results **results, json_t *line, GError **error) {
    if (g_strcmp0(json_get_string(line, "type"), "run") != 0 || !json_get_integer(line, "format"))
        return fail(error, "the first line is not {\"type\":\"run\",...}; give a " RECORD_NAME);
    if (json_get_integer(line, "format") > RECORD_FORMAT)
        return fail(error, "format %lld is newer than this irmatrix reads; upgrade irmatrix",
                    json_get_integer(line, "format"));
    RunInfo info = run_line_read(line);
    *results = results_new(&info);
    return true;
}

static bool read_entry(Results *results, const json_t *line, GError **error) {
    const char *type = json_get_string(line, "type");
    bool is_baseline = g_strcmp0(type, "baseline") == 0;
    if (is_baseline || g_strcmp0(type, "cell") == 0) {
        Cell *cell = cell_from_json(line, error);
        if (!cell)
            return false;
        old_records_update_cell(cell);
        if (is_baseline)
            baseline_put(results, cell);
        else
            results_put(results, cell);
    } else if (g_strcmp0(type, "file") == 0) {
        FileTime time = {g_intern_string(json_get_string(line, "file")),
                         g_intern_string(json_get_string(line, "mode")),
                         json_get_number(line, "seconds"), json_get_bool(line, "failed")};
        if (time.file && time.mode)
            g_array_append_val(results->times, time);
    } else if (g_strcmp0(type, "suspect") == 0) {
        Finding suspect = finding_from_json(line);
        if (suspect.span.file && suspect.id)
            finding_list_add(&results->suspects, suspect);
    } else if (g_strcmp0(type, "calls") == 0 && !results->source_calls) {
        results->source_calls = json_incref(json_object_get(line, "files"));
    } else if (g_strcmp0(type, "edits") == 0 && !results->edits) {
        results->edits = json_incref((json_t *)line);
    } else if (g_strcmp0(type, "end") == 0) {
        if (!json_is_integer(json_object_get(line, "exit")))
            return fail(error, "the \"end\" line has no \"exit\" status");
        results->complete = true;
        results->exit_status = (int)json_get_integer(line, "exit");
        results->seconds = json_get_number(line, "seconds");
    }
    return true;
}

static bool read_line(Results **results, const char *text, size_t length, GError **error) {
    size_t start = g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0;
    if (start + strspn(text + start, " \t\r\n") == length)
        return true;
    json_error_t cause;
    g_autoptr(json_t) line = json_loadb(text + start, length - start, JSON_ALLOW_NUL, &cause);
    if (line)
        return *results ? read_entry(*results, line, error) : read_header(results, line, error);
    bool cut_short = *results && text[length - 1] != '\n';
    return cut_short || fail(error, "not a line of JSON (%s); mend or delete the line", cause.text);
}

Results *results_read(const char *path, GError **error) {
    g_autofree char *name = g_file_test(path, G_FILE_TEST_IS_DIR)
                                ? g_build_filename(path, RECORD_NAME, NULL)
                                : g_strdup(path);
    if (!g_file_test(name, G_FILE_TEST_IS_REGULAR)) {
        fail(error, "there is no record at %s; 'irmatrix run' writes one", name);
        return NULL;
    }
    g_autoptr(FILE) file = fopen(name, "re");
    if (!file) {
        fail_errno(error, "cannot read %s", name);
        return NULL;
    }
    g_autoptr(Results) results = NULL;
    g_autofree char *text = NULL;
    size_t capacity = 0;
    ssize_t length;
    for (int number = 1; (length = getline(&text, &capacity, file)) > 0; number++) {
        if (!read_line(&results, text, length, error)) {
            g_prefix_error(error, "%s:%d: ", name, number);
            return NULL;
        }
    }
    if (!results)
        fail(error, "%s is empty; run irmatrix again", name);
    return g_steal_pointer(&results);
}

char *results_folder(const char *path) {
    return g_file_test(path, G_FILE_TEST_IS_DIR) ? g_strdup(path) : g_path_get_dirname(path);
}
