#include "record/merge.h"

#include "base/array.h"
#include "base/files.h"
#include "record/record_reader.h"
#include "record/views/baseline.h"
#include "record/views/breaks.h"

static const ShardInfo *shard_of(const Results *part) {
    return part->info.shard.count ? &part->info.shard : NULL;
}

static bool has_versions_of(const RunInfo *info, const RunInfo *other) {
    EACH_PADDLE (paddle, other)
        if (run_info_paddle(info, paddle->label).version != paddle->version)
            return false;
    return true;
}

/* What two shards disagree on, or NULL. What only one of them records is passed over. */
static const char *find_difference(const RunInfo *a, const RunInfo *b) {
    if (!has_versions_of(a, b) || !has_versions_of(b, a))
        return "Paddle versions";
    if (a->platform != b->platform)
        return "platform";
    if (a->from != b->from || a->to != b->to)
        return "--from and --to";
    EACH_PAIR (own, a->shard.agreed)
        EACH_PAIR (other, b->shard.agreed)
            if (own[0] == other[0] && own[1] != other[1])
                return own[0];
    return NULL;
}

static char *describe_misfit(const Results *part, const char *folder, const Results *first,
                             const char *first_folder) {
    if (shard_of(part)->count != shard_of(first)->count ||
        shard_of(part)->split != shard_of(first)->split)
        return g_strdup_printf(
            "%s split the files in another way; give every shard the same files, N and --timings",
            folder);
    const char *setting = find_difference(&first->info, &part->info);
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
        void *index = GINT_TO_POINTER(shard_of(part)->index);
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
    int count = first ? MIN(shard_of(first)->count, G_MAXINT16) : 0;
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
    EACH_TEXT (gap, part->info.gaps)
        g_ptr_array_add(parts->gaps, g_strdup(*gap));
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

RunInfo merge_inputs_info(const MergeInputs *parts) {
    RunInfo whole = ((Results *)parts->parts->pdata[0])->info;
    whole.shard = (ShardInfo){0};
    whole.files = whole.cases = whole.parts = NULL;
    whole.settings.shard = NULL;
    whole.gaps = texts_intern(parts->gaps);
    EACH (Results, part, parts->parts) {
        g_autofree char *identity = results_identity(part);
        if (shard_of(part))
            whole.parts = texts_with(whole.parts, identity);
        if (part->info.searched != whole.searched)
            whole.searched = NULL;
        /* The red cells of a plain run must not be judged as an upgrade's. */
        if (whole.kind == RUN_UPGRADE &&
            (part->info.from != whole.from || part->info.to != whole.to)) {
            whole.kind = RUN_PLAIN;
            whole.from = whole.to = NULL;
        }
        whole.reran_failed &= part->info.reran_failed;
        whole.settings.fail_on_flaky |= part->info.settings.fail_on_flaky;
        EACH_PADDLE (paddle, &part->info)
            if (!run_info_paddle(&whole, paddle->label).label)
                run_info_put_paddle(&whole, paddle);
    }
    return whole;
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
        EACH (Attempt, attempt, cell->attempts)
            if (record && !move_log(attempt, cell, folder, record, copies, error))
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
    Results *first = parts->parts->pdata[0];
    whole->suspects = g_steal_pointer(&first->suspects);
    whole->source_calls = g_steal_pointer(&first->source_calls);
    return !record || (record_scan(record, whole, error) && baseline_record(whole, record, error));
}

int merge_inputs_judge(const MergeInputs *parts, const Results *whole) {
    return parts->gaps->len ? EXIT_RED : run_judge(whole);
}

static bool is_further_shard(const GPtrArray *shards, const char *path) {
    g_autoptr(Results) next = results_read(path, NULL);
    if (!next || !shard_of(next))
        return false;
    EACH (Results, shard, shards)
        if (shard_of(shard)->index == shard_of(next)->index)
            return false;
    g_autofree char *misfit = describe_misfit(next, "", shards->pdata[0], "");
    return !misfit;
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
    RunInfo info = merge_inputs_info(parts);
    Results *whole = results_new(&info);
    merge_inputs_join(parts, NULL, whole, NULL);
    whole->complete = true;
    whole->exit_status = merge_inputs_judge(parts, whole);
    return whole;
}
