#include "base/array.h"
#include "record/run_line.h"
#include "report/terminal/history_report.h"

#include <math.h>

static json_t *member(const json_t *object, const char *key) {
    json_t *value = json_object_get(object, key);
    return value ? json_incref(value) : json_null();
}

static json_t *seconds_json(double seconds) {
    return json_real(round(seconds * 1e6) / 1e6);
}

static json_t *run_json(const StoredRun *run) {
    g_autoptr(json_t) line = run_line_write(&run->info);
    return json_pack(
        "{sI sb sb sI so so so so sb si sf so so so}", "id", (json_int_t)run->id, "modified",
        run->info.modified, "partial", stored_run_is_partial(run), "total", (json_int_t)run->cells,
        "started", member(line, "started"), "commit", member(line, "commit"), "versions",
        member(line, "versions"), "environments", member(line, "environments"), "complete",
        run->complete, "exit", run->exit_status, "seconds", run->seconds, "counts",
        stored_run_counts_json(run->counts), "columns", member(run->progress, "columns"),
        "left_to_migrate", member(run->progress, "left_to_migrate"));
}

static json_t *place_json(const Cell *place) {
    Column column = place->column;
    return json_pack("{so so so so so}", "file", json_text(place->file), "case",
                     json_text(place->name), "paddle", json_text(column.paddle), "mode",
                     json_text(column.mode), "to_static", json_text(column.to_static));
}

static json_t *sighting_json(Database *database, const Cell *place, const HistoryEntry *entry) {
    StoredHeadline cause = stored_headline(database, entry->cause);
    json_t *object = place_json(place);
    json_object_update_new(
        object, json_pack("{ss so sb so so}", "verdict", verdict_name(entry->verdict), "seconds",
                          seconds_json(entry->seconds), "reused", entry->flags & ENTRY_REUSED,
                          "message", json_text(cause.line), "cause_id", json_text(cause.known)));
    return object;
}

static json_t *trend_json(const CellHistory *history) {
    CellTrend trend = cell_history_trend(history);
    json_t *object = place_json(history->place);
    json_object_update_new(
        object,
        json_pack("{so si si sf si so}", "red_since",
                  trend.failing_since ? json_integer(trend.failing_since->run->id) : json_null(),
                  "tries", trend.tries, "flakes", trend.flakes, "flake_rate",
                  trend.tries ? (double)trend.flakes / trend.tries : 0.0, "flips", trend.flips,
                  "usual_seconds",
                  trend.usual_seconds > 0 ? seconds_json(trend.usual_seconds) : json_null()));
    return object;
}

json_t *history_json(Database *database, const GPtrArray *runs, const GPtrArray *histories) {
    g_autoptr(GHashTable) cells =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)json_decref);
    json_t *whole = json_pack(histories ? "{s[] s[]}" : "{s[]}", "runs", "cells");
    EACH (CellHistory, history, histories) {
        json_array_append_new(json_object_get(whole, "cells"), trend_json(history));
        for (guint i = 0; i < history->sightings->len; i++) {
            const Sighting *sighting = sighting_at(history, i);
            if (!g_hash_table_contains(cells, sighting->run))
                g_hash_table_insert(cells, (StoredRun *)sighting->run, json_array());
            json_array_append_new(g_hash_table_lookup(cells, sighting->run),
                                  sighting_json(database, history->place, &sighting->entry));
        }
    }
    EACH (StoredRun, run, runs) {
        if (histories && !g_hash_table_contains(cells, run))
            continue;
        json_t *object = run_json(run);
        if (histories)
            json_object_set(object, "cells", g_hash_table_lookup(cells, run));
        json_array_append_new(json_object_get(whole, "runs"), object);
    }
    return whole;
}
