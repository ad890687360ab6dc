#include "record/merge.h"

#include "base/array.h"
#include "base/files.h"
#include "record/record_reader.h"
#include "record/shard_settings.h"
#include "record/views/baseline.h"

static const json_t *shard_of(const Results *part) {
    return json_object_get(part->header, "shard");
}

static char *describe_misfit(const Results *part, const char *folder, const Results *first,
                             const char *first_folder) {
    const json_t *shard = shard_of(part);
    if (json_get_integer(shard, "count") != json_get_integer(shard_of(first), "count") ||
        g_strcmp0(json_get_string(shard, "split"), json_get_string(shard_of(first), "split")) != 0)
        return g_strdup_printf(
            "%s split the files in another way; give every shard the same files, N and --timings",
            folder);
    const char *setting = shard_settings_difference(first->header, part->header);
    return setting
               ? g_strdup_printf("%s and %s are not shards of one run: they differ in their %s; "
                                 "run every shard on the same tree with the same options",
                                 first_folder, folder, setting)
               : NULL;
}

static bool check_shards(MergeInputs *parts, GError **error) {
    const Results *first = NULL;
    const char *first_folder = NULL;
    g_autoptr(GHashTable) folders = g_hash_table_new(NULL, NULL); /* by shard */
    for (guint i = 0; i < parts->parts->len; i++) {
        const Results *part = parts->parts->pdata[i];
        char *folder = parts->folders->pdata[i];
        if (!shard_of(part))
            continue;
        void *index = GINT_TO_POINTER(json_get_integer(shard_of(part), "index"));
        first_folder = first ? first_folder : folder;
        first = first ? first : part;
        char *misfit = describe_misfit(part, folder, first, first_folder);
        if (misfit)
            g_ptr_array_add(parts->gaps, misfit);
        else if (g_hash_table_contains(folders, index))
            return fail(error, "%s and %s are both shard %d; merge each shard once",
                        (char *)g_hash_table_lookup(folders, index), folder,
                        GPOINTER_TO_INT(index));
        else
            g_hash_table_insert(folders, index, folder);
    }
    int count = first ? (int)MIN(json_get_integer(shard_of(first), "count"), G_MAXINT16) : 0;
    for (int index = 1; index <= count; index++)
        if (!g_hash_table_contains(folders, GINT_TO_POINTER(index)))
            g_ptr_array_add(parts->gaps, g_strdup_printf("shard %d/%d is missing", index, count));
    return true;
}

static void add_part(MergeInputs *parts, const char *path) {
    g_autoptr(GError) error = NULL;
    Results *part = results_read(path, &error);
    if (!part) {
        g_ptr_array_add(parts->gaps, g_strdup(error->message));
        return;
    }
    g_ptr_array_add(parts->parts, part);
    g_ptr_array_add(parts->folders, results_folder(path));
    if (!part->complete || part->exit_status == EXIT_USAGE || part->exit_status > EXIT_SIGNALLED)
        g_ptr_array_add(parts->gaps, g_strdup_printf("the run in %s was cut short", path));
    size_t index;
    json_t *gap;
    json_array_foreach (json_object_get(part->header, "gaps"), index, gap)
        g_ptr_array_add(parts->gaps, g_strdup(json_is_string(gap) ? json_string_value(gap) : ""));
}

static MergeInputs *merge_inputs_new(void) {
    MergeInputs *parts = g_new(MergeInputs, 1);
    *parts = (MergeInputs){g_ptr_array_new_with_free_func((GDestroyNotify)results_free),
                           array_of_strings(), array_of_strings()};
    return parts;
}

MergeInputs *merge_inputs_read(char **paths, GError **error) {
    g_autoptr(MergeInputs) parts = merge_inputs_new();
    for (; *paths; paths++)
        add_part(parts, *paths);
    if (!parts->parts->len) {
        fail(error, "nothing to merge: %s", (char *)array_at(parts->gaps, 0));
        return NULL;
    }
    return check_shards(parts, error) ? g_steal_pointer(&parts) : NULL;
}

void merge_inputs_free(MergeInputs *parts) {
    g_ptr_array_unref(parts->parts);
    g_ptr_array_unref(parts->folders);
    g_ptr_array_unref(parts->gaps);
    g_free(parts);
}

json_t *merge_inputs_header(const MergeInputs *parts) {
    json_t *header = json_deep_copy(((Results *)parts->parts->pdata[0])->header);
    json_object_del(header, "shard");
    json_object_del(header, "selection");
    json_object_set_new(header, "gaps", json_texts(parts->gaps));
    json_t *identities = json_array();
    json_object_set_new(header, "parts", identities);
    EACH (Results, part, parts->parts) {
        g_autofree char *identity = results_identity(part);
        if (shard_of(part))
            json_array_append_new(identities, json_string(identity));
        if (!json_equal(json_object_get(header, "searched"),
                        json_object_get(part->header, "searched")))
            json_object_del(header, "searched");
        if (!json_get_bool(part->header, "reran_failed"))
            json_object_del(header, "reran_failed");
        json_object_update_missing(json_object_get(header, "environments"),
                                   json_object_get(part->header, "environments"));
        json_object_update_missing(json_object_get(header, "versions"),
                                   json_object_get(part->header, "versions"));
        json_object_update_missing(
            json_object_get(json_object_get(header, "rerun"), "paddles"),
            json_object_get(json_object_get(part->header, "rerun"), "paddles"));
        if (json_get_bool(part->header, "fail_on_flaky"))
            json_object_set_new(header, "fail_on_flaky", json_true());
    }
    return header;
}

/* `copies` maps a part's log names to the whole's, since a cell and its attempt share a log. */
static bool move_log(Attempt *attempt, const Cell *cell, const char *folder, Record *record,
                     GHashTable *copies, GError **error) {
    g_autofree char *old = g_steal_pointer(&attempt->log);
    if (old && !g_hash_table_contains(copies, old)) {
        g_autofree char *path = g_build_filename(folder, old, NULL);
        size_t length;
        g_autofree char *bytes = file_read(path, 16 << 20, &length, NULL);
        char *name =
            bytes ? record_log(record, cell->file, &(GString){bytes, length}, error) : NULL;
        if (bytes && !name)
            return false;
        g_hash_table_insert(copies, g_strdup(old), name);
    }
    attempt->log = old ? g_strdup(g_hash_table_lookup(copies, old)) : NULL;
    return true;
}

static bool move_cells(Results *part, const char *folder, Record *record, Results *whole,
                       GError **error) {
    g_autoptr(GHashTable) copies = table_by_string(g_free);
    EACH (Cell, cell, part->cells) {
        const Cell *twin = results_find(whole, cell->file, cell->name, cell->column);
        if (twin && !verdict_is_worse(cell->outcome.verdict, twin->outcome.verdict))
            continue;
        EACH (Attempt, attempt, record ? cell->attempts : NULL)
            if (!move_log(attempt, cell, folder, record, copies, error))
                return false;
        if (record && (!move_log(&cell->outcome, cell, folder, record, copies, error) ||
                       !record_cell(record, cell, error)))
            return false;
        results_put(whole, g_memdup2(cell, sizeof *cell));
        *cell = (Cell){0};
    }
    return true;
}

bool merge_inputs_join(MergeInputs *parts, Record *record, Results *whole, GError **error) {
    for (guint i = 0; i < parts->parts->len; i++) {
        Results *part = parts->parts->pdata[i];
        if (!move_cells(part, parts->folders->pdata[i], record, whole, error))
            return false;
        for (guint j = 0; record && j < part->times->len; j++)
            if (!record_time(record, &g_array_index(part->times, FileTime, j), error))
                return false;
        g_array_append_vals(whole->times, part->times->data, part->times->len);
        whole->seconds = MAX(whole->seconds, part->seconds);
        baseline_add(whole, part->baseline, NULL);
    }
    /* Every shard of an upgrade scans the whole project. */
    whole->suspects = json_incref(((Results *)parts->parts->pdata[0])->suspects);
    return !record || (record_suspects(record, whole->suspects, error) &&
                       baseline_record(whole, record, error));
}

int merge_inputs_judge(const MergeInputs *parts, const Results *whole) {
    return parts->gaps->len ? EXIT_RED : results_judge(whole);
}

static bool is_further_shard(const GPtrArray *shards, const char *path) {
    g_autoptr(Results) next = results_read(path, NULL);
    g_autofree char *misfit =
        next && shard_of(next) ? describe_misfit(next, "", shards->pdata[0], "") : NULL;
    bool fits = next && shard_of(next) && !misfit;
    EACH (Results, shard, fits ? shards : NULL)
        fits &=
            json_get_integer(shard_of(shard), "index") != json_get_integer(shard_of(next), "index");
    return fits;
}

Results *merge_read_next_run(char **paths, guint *taken, GError **error) {
    Results *first = results_read(*paths, error);
    *taken = 1;
    if (!first || !shard_of(first))
        return first;
    results_free(first);
    g_autoptr(MergeInputs) parts = merge_inputs_new();
    add_part(parts, *paths);
    for (; paths[*taken] && is_further_shard(parts->parts, paths[*taken]); ++*taken)
        add_part(parts, paths[*taken]);
    check_shards(parts, NULL);
    g_autoptr(json_t) header = merge_inputs_header(parts);
    Results *whole = results_new(header);
    merge_inputs_join(parts, NULL, whole, NULL);
    whole->complete = true;
    whole->exit_status = merge_inputs_judge(parts, whole);
    return whole;
}
