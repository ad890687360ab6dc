#include "plan/shard.h"

#include "base/array.h"
#include "plan/steps.h"

enum { MAX_SHARDS = 10000 };

bool shard_parse(const char *typed, Shard *shard, GError **error) {
    g_auto(GStrv) parts = g_strsplit(typed, "/", -1);
    gint64 index;
    gint64 count;
    if (g_strv_length(parts) != 2 ||
        !g_ascii_string_to_signed(parts[1], 10, 1, MAX_SHARDS, &count, NULL) ||
        !g_ascii_string_to_signed(parts[0], 10, 1, count, &index, NULL))
        return fail(error, "'%s' is not a shard; write I/N with 1 <= I <= N <= %d, as in 2/3",
                    typed, MAX_SHARDS);
    *shard = (Shard){(int)index, (int)count};
    return true;
}

typedef struct {
    TestFile *file;
    gint64 milliseconds; /* whole numbers add up alike on every machine */
} Weighed;

static int heavier_first(const void *first, const void *second) {
    const Weighed *a = first;
    const Weighed *b = second;
    return (a->milliseconds < b->milliseconds) - (a->milliseconds > b->milliseconds);
}

/* Each file of a group comes to weigh as much as all of them. */
static void add_up_groups(GArray *weighed, GHashTable *groups) {
    g_autoptr(GHashTable) sums = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < weighed->len; i++) {
        const Weighed *one = &g_array_index(weighed, Weighed, i);
        void *group = g_hash_table_lookup(groups, one->file);
        size_t sum = GPOINTER_TO_SIZE(g_hash_table_lookup(sums, group)) + one->milliseconds;
        g_hash_table_insert(sums, group, GSIZE_TO_POINTER(sum));
    }
    for (guint i = 0; i < weighed->len; i++) {
        Weighed *one = &g_array_index(weighed, Weighed, i);
        void *sum = g_hash_table_lookup(sums, g_hash_table_lookup(groups, one->file));
        one->milliseconds = (gint64)GPOINTER_TO_SIZE(sum);
    }
}

static GArray *weigh(const GPtrArray *files, const Timings *timings, GHashTable *groups) {
    GArray *weighed = g_array_sized_new(FALSE, FALSE, sizeof(Weighed), files->len);
    gint64 total = 0;
    gint64 timed = 0;
    EACH (TestFile, file, files) {
        double seconds = timings ? timings_seconds(timings, file->path) : -1;
        Weighed one = {file, seconds < 0 ? 0 : 1 + (gint64)(MIN(seconds, 1e9) * 1000)};
        g_array_append_val(weighed, one);
        total += one.milliseconds;
        timed += one.milliseconds > 0;
    }
    for (guint i = 0; i < weighed->len; i++)
        if (!g_array_index(weighed, Weighed, i).milliseconds)
            g_array_index(weighed, Weighed, i).milliseconds = timed ? total / timed : 1;
    add_up_groups(weighed, groups);
    g_array_sort(weighed, heavier_first);
    return weighed;
}

GPtrArray *shard_files(const GPtrArray *files, Shard shard, const Timings *timings, char **digest) {
    g_autoptr(GHashTable) groups = steps_groups(files);
    g_autoptr(GHashTable) placed = g_hash_table_new(NULL, NULL); /* a shard from 1, by group */
    g_autoptr(GArray) weighed = weigh(files, timings, groups);
    g_autofree gint64 *loads = g_new0(gint64, shard.count);
    g_autoptr(GString) split = g_string_new(NULL);
    GPtrArray *own = g_ptr_array_new();
    for (guint i = 0; i < weighed->len; i++) {
        const Weighed *one = &g_array_index(weighed, Weighed, i);
        void *group = g_hash_table_lookup(groups, one->file);
        if (!g_hash_table_contains(placed, group)) {
            int lightest = 0;
            for (int other = 1; other < shard.count; other++)
                lightest = loads[other] < loads[lightest] ? other : lightest;
            loads[lightest] += one->milliseconds;
            g_hash_table_insert(placed, group, GINT_TO_POINTER(lightest + 1));
        }
        int index = GPOINTER_TO_INT(g_hash_table_lookup(placed, group));
        g_string_append_printf(split, "%d %s\n", index - 1, one->file->path);
        if (index == shard.index)
            g_ptr_array_add(own, one->file);
    }
    *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA1, split->str, -1);
    return own;
}
