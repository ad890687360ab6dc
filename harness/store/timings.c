#include "store/timings.h"

#include "base/array.h"
#include "record/record.h"
#include "record/record_reader.h"
#include "record/run_line.h"

struct Timings {
    GHashTable *by_file; /* interned path to a GArray of FileTime, one for each mode */
};

FileTime *timings_find(const Timings *timings, const char *file, const char *mode) {
    GArray *times = g_hash_table_lookup(timings->by_file, file);
    for (guint i = 0; times && i < times->len; i++)
        if (g_array_index(times, FileTime, i).mode == mode)
            return &g_array_index(times, FileTime, i);
    return NULL;
}

static void add(Timings *timings, const GArray *newer) {
    for (guint i = 0; i < newer->len; i++) {
        const FileTime *time = &g_array_index(newer, FileTime, i);
        FileTime *older = timings_find(timings, time->file, time->mode);
        if (!g_hash_table_contains(timings->by_file, time->file))
            g_hash_table_insert(timings->by_file, (char *)time->file,
                                g_array_new(FALSE, FALSE, sizeof(FileTime)));
        if (older)
            *older = *time;
        else
            g_array_append_vals(g_hash_table_lookup(timings->by_file, time->file), time, 1);
    }
}

static Timings *timings_new(void) {
    Timings *timings = g_new(Timings, 1);
    timings->by_file = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    return timings;
}

Timings *timings_read(const char *path, GError **error) {
    g_autoptr(Results) results = results_read(path, error);
    if (!results)
        return NULL;
    Timings *timings = timings_new();
    add(timings, results->times);
    return timings;
}

static bool starts_with_json(const char *path) {
    g_autoptr(json_t) first = json_load_file(path, JSON_DISABLE_EOF_CHECK, NULL);
    return first != NULL;
}

Timings *timings_of_folder(const char *folder) {
    g_autofree char *path = g_build_filename(folder, TIMINGS_NAME, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return timings_new();
    g_autoptr(GError) error = NULL;
    if (starts_with_json(path) && !output_check(folder, TIMINGS_NAME, &error)) {
        print_error("warning: no times are kept, since %s", error->message);
        return timings_new();
    }
    Timings *timings = timings_read(path, &error);
    if (timings)
        return timings;
    g_autofree char *aside =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? output_set_aside(path) : NULL;
    print_error("warning: the times are damaged, so this run's order is a guess. They are kept as "
                "%s. %s",
                aside ? aside : path, error->message);
    return timings_new();
}

void timings_free(Timings *timings) {
    g_hash_table_unref(timings->by_file);
    g_free(timings);
}

bool timings_keep(const char *folder, const Results *results, GError **error) {
    if (!output_check(folder, TIMINGS_NAME, NULL))
        return true;
    g_autoptr(Timings) timings = timings_of_folder(folder);
    add(timings, results->times);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "{\"type\":\"run\",\"format\":%d}\n", RECORD_FORMAT);
    g_autoptr(GList) files =
        g_list_sort(g_hash_table_get_keys(timings->by_file), (GCompareFunc)strcmp);
    for (GList *file = files; file; file = file->next) {
        GArray *times = g_hash_table_lookup(timings->by_file, file->data);
        for (guint i = 0; i < times->len; i++) {
            g_autoptr(json_t) line = record_time_line(&g_array_index(times, FileTime, i));
            g_autofree char *dumped = json_dumps(line, JSON_COMPACT | JSON_REAL_PRECISION(9));
            g_string_append_printf(text, "%s\n", dumped);
        }
    }
    return output_write(folder, TIMINGS_NAME, text->str, (gssize)text->len, error);
}

double timings_seconds(const Timings *timings, const char *file) {
    const GArray *times = g_hash_table_lookup(timings->by_file, file);
    double seconds = times ? 0 : -1;
    for (guint i = 0; times && i < times->len; i++)
        seconds += MAX(g_array_index(times, FileTime, i).seconds, 0);
    return seconds;
}
