#include "base/array.h"
#include "report/page/page_data.h"
#include "report/terminal/history_report.h"

enum { RECENT_RUNS = 20, LONGEST_LIST = 50, MANY_FLIPS = 4, SLOWER_BY_FACTOR = 2 };
#define SLOWER_BY_SECONDS 0.25

typedef struct {
    guint row, cell; /* its place in the matrix */
    CellTrend trend;
} RankedCell;

static json_t *runs_json(const GPtrArray *runs) {
    json_t *list = json_array();
    EACH (StoredRun, run, runs)
        json_array_append_new(list,
                              json_pack("{sI so so sb sO?}", "id", (json_int_t)run->id, "started",
                                        json_text(run->info.started), "commit",
                                        json_text(stored_run_commit(run)), "searched",
                                        run->info.searched != NULL, "progress", run->progress));
    return list;
}

static int flakier_first(const void *first, const void *second) {
    const CellTrend *a = &((const RankedCell *)first)->trend;
    const CellTrend *b = &((const RankedCell *)second)->trend;
    int order = (int)(b->flakes * a->tries) - (int)(a->flakes * b->tries);
    return order ? order : (int)b->flips - (int)a->flips;
}

static int more_slowed_first(const void *first, const void *second) {
    const CellTrend *a = &((const RankedCell *)first)->trend;
    const CellTrend *b = &((const RankedCell *)second)->trend;
    double difference = (b->seconds - b->usual_seconds) - (a->seconds - a->usual_seconds);
    return (difference > 0) - (difference < 0);
}

static json_t *ranking_json(GArray *cells, GCompareFunc compare) {
    g_array_sort(cells, compare);
    json_t *list = json_array();
    for (guint i = 0; i < MIN(cells->len, LONGEST_LIST); i++) {
        const RankedCell *ranked = &g_array_index(cells, RankedCell, i);
        const CellTrend *trend = &ranked->trend;
        json_array_append_new(list, json_pack("{si si si si si sf sf}", "row", ranked->row, "cell",
                                              ranked->cell, "tries", trend->tries, "flakes",
                                              trend->flakes, "flips", trend->flips, "seconds",
                                              trend->seconds, "usual", trend->usual_seconds));
    }
    return list;
}

/* Many cells have been in the same runs with the same verdicts, so each such series is written
 * once. */
typedef struct {
    json_t *list;        /* of [run, verdict, run, verdict, ...], the oldest first */
    GHashTable *numbers; /* by the bytes of that */
} VerdictSeries;

static guint series_number(VerdictSeries *series, const CellHistory *history) {
    guint32 numbers[2 * RECENT_RUNS];
    size_t count = 0;
    for (guint left = history ? history->sightings->len : 0; left; left--) {
        numbers[count++] = sighting_at(history, left - 1)->run->id;
        numbers[count++] = sighting_at(history, left - 1)->entry.verdict;
    }
    g_autoptr(GBytes) key = g_bytes_new(numbers, count * sizeof *numbers);
    if (!g_hash_table_contains(series->numbers, key)) {
        g_hash_table_insert(series->numbers, g_bytes_ref(key),
                            GSIZE_TO_POINTER(json_array_size(series->list)));
        json_t *list = json_array();
        for (size_t i = 0; i < count; i++)
            json_array_append_new(list, json_integer(numbers[i]));
        json_array_append_new(series->list, list);
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(series->numbers, key));
}

static void add_cells(GString *page, const Matrix *matrix, GHashTable *histories,
                      const GPtrArray *runs) {
    g_autoptr(GHashTable) numbers =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    g_autoptr(GArray) flaky = g_array_new(FALSE, FALSE, sizeof(RankedCell));
    g_autoptr(GArray) slower = g_array_new(FALSE, FALSE, sizeof(RankedCell));
    VerdictSeries series = {json_array(), numbers};
    g_string_append(page, "<script type=\"application/json\" id=\"recent\">{\"rows\":[");
    for (guint row = 0; row < matrix->rows->len; row++) {
        const GPtrArray *cells = ((Row *)matrix->rows->pdata[row])->cells;
        for (guint i = 0; i < cells->len; i++) {
            const CellHistory *history = g_hash_table_lookup(histories, cells->pdata[i]);
            const char *opening = row ? "],[" : "[";
            g_string_append_printf(page, "%s%u", i ? "," : opening,
                                   series_number(&series, history));
            RankedCell ranked = {row, i, history ? cell_history_trend(history) : (CellTrend){0}};
            double usual = ranked.trend.usual_seconds;
            if (ranked.trend.flakes || ranked.trend.flips >= MANY_FLIPS)
                g_array_append_val(flaky, ranked);
            if (usual > 0 &&
                ranked.trend.seconds >= MAX(usual * SLOWER_BY_FACTOR, usual + SLOWER_BY_SECONDS))
                g_array_append_val(slower, ranked);
        }
    }
    g_string_append(page, matrix->rows->len ? "]],\"series\":" : "],\"series\":");
    page_add_json(page, series.list);
    g_string_append(page, "}</script>\n");
    page_add_element(page, "past",
                     json_pack("{so so so}", "runs", runs_json(runs), "flaky",
                               ranking_json(flaky, flakier_first), "slower",
                               ranking_json(slower, more_slowed_first)));
}

void page_add_history(GString *page, const Summary *summary, const char *folder) {
    g_autoptr(Database) database = database_exists(folder) ? database_open(folder, false) : NULL;
    if (!database)
        return;
    database_begin(database, false);
    g_autoptr(GPtrArray) runs = stored_runs_load(database);
    if (runs->len < 2) {
        database_commit(database);
        return;
    }
    g_autoptr(GPtrArray) histories = cell_histories_new();
    const char *file = NULL;
    EACH (Row, row, summary->matrix->rows) {
        if (row->file != file)
            cell_histories_add_file(histories, database, row->file);
        file = row->file;
    }
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    g_autoptr(GHashTable) by_cell = g_hash_table_new(cell_hash, cell_same_place);
    EACH (CellHistory, history, histories) {
        const Cell *place = history->place;
        if (results_find(summary->results, place->file, place->name, place->column)) {
            g_ptr_array_add(shown, history);
            g_hash_table_insert(by_cell, history->place, history);
        }
    }
    cell_histories_fill(shown, database, runs, RECENT_RUNS);
    database_commit(database);
    add_cells(page, summary->matrix, by_cell, runs);
}
