#include "report/terminal/history_report.h"

#include "base/array.h"
#include "base/error.h"
#include "base/text.h"
#include "report/terminal/terminal_style.h"

#include <stdio.h>

static const char *stored_run_when(const StoredRun *run) {
    const char *started = run->info.started;
    g_autoptr(GDateTime) time = started ? g_date_time_new_from_iso8601(started, NULL) : NULL;
    g_autoptr(GDateTime) local = time ? g_date_time_to_local(time) : NULL;
    g_autofree char *text = local ? g_date_time_format(local, "%F %R") : NULL;
    return g_intern_string(text ? text : "-");
}

const char *stored_run_commit(const StoredRun *run) {
    const char *commit = run->info.commit;
    return text_interned("%.8s%s", commit ? commit : "", run->info.modified ? "+" : "");
}

bool stored_run_is_partial(const StoredRun *run) {
    return run->cells < json_get_integer(run->progress, "cells") || !run->complete;
}

static void print_field(Style style, int width, const char *text) {
    style_print(style, -width, text);
    fputs("  ", stdout);
}

static void print_run_start(const StoredRun *run) {
    printf("%5" G_GINT64_FORMAT "  ", run->id);
    print_field(STYLE_PLAIN, 16, stored_run_when(run));
    print_field(STYLE_PLAIN, 9, *stored_run_commit(run) ? stored_run_commit(run) : "-");
}

static char *counts_in_words(const StoredRun *run) {
    g_autoptr(GPtrArray) words = array_of_strings();
    for (size_t i = 0; i < VERDICT_COUNT; i++) {
        const char *name = verdict_name(VERDICTS_WORST_FIRST[i]);
        int count = (int)run->counts[VERDICTS_WORST_FIRST[i]];
        if (count)
            g_ptr_array_add(words, g_strdup_printf("%d %s", count, name));
    }
    g_autofree char *counts = array_join(words, ", ");
    return g_strconcat(*counts ? counts : "none", stored_run_is_partial(run) ? " (partial)" : "",
                       NULL);
}

static void print_run(const StoredRun *run) {
    int status = run->exit_status;
    const char *word = !run->complete               ? "killed"
                       : status == EXIT_GREEN       ? "green"
                       : status == EXIT_RED         ? "red"
                       : status == EXIT_NOTHING_RAN ? "empty"
                                                    : "stopped";
    json_t *left = json_object_get(run->progress, "left_to_migrate");
    const char *count =
        json_is_integer(left) ? text_interned("%d", (int)json_integer_value(left)) : "-";
    g_autofree char *counts = counts_in_words(run);
    print_run_start(run);
    print_field(status == EXIT_GREEN ? STYLE_GREEN : STYLE_RED, 7, word);
    printf("%7.1f s  %10s  %s\n", run->seconds, count, counts);
}

static char *versions_in_words(const StoredRun *run, const char *label) {
    PaddleInfo paddle = run_info_paddle(&run->info, label);
    const char *names[] = {"Paddle", "Python", "NumPy"};
    const char *versions[] = {paddle.version, paddle.python_version, paddle.numpy_version};
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (versions[i])
            g_string_append_printf(text, "%s%s %s", text->len ? ", " : "", names[i], versions[i]);
    return g_string_free(text, FALSE);
}

static void print_runs(const GPtrArray *runs, guint most) {
    guint first = runs->len - MIN(runs->len, most);
    style_line(STYLE_BOLD,
               "  Run  Started           Commit     Result        Time  To migrate  Cells");
    if (first)
        style_line(STYLE_DIM, "       ... %u earlier run%s; --all lists them", first,
                   text_plural(first));
    g_autoptr(GHashTable) shown = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (guint i = first; i < runs->len; i++) {
        const StoredRun *run = runs->pdata[i];
        EACH_PADDLE (paddle, &run->info) {
            const char *label = paddle->label;
            char *versions = versions_in_words(run, label);
            if (g_strcmp0(g_hash_table_lookup(shown, label), versions) != 0)
                style_line(STYLE_DIM, "       with %s", versions);
            g_hash_table_insert(shown, (char *)label, versions);
        }
        print_run(run);
    }
}

static char *run_in_words(const StoredRun *run) {
    const char *commit = stored_run_commit(run);
    return g_strdup_printf("run %" G_GINT64_FORMAT " (%s%s%s)", run->id, stored_run_when(run),
                           *commit ? ", commit " : "", commit);
}

static void print_red_since(const CellHistory *history, const CellTrend *trend) {
    g_autofree char *since = run_in_words(trend->failing_since->run);
    if (!trend->before) {
        style_line(STYLE_RED, "  Red since %s, the first that had it.", since);
        return;
    }
    g_autofree char *before = run_in_words(trend->before->run);
    style_line(STYLE_RED, "  Red since %s. It was %s in %s.", since,
               verdict_name(trend->before->entry.verdict), before);
    const char *label = history->place->column.paddle;
    g_autofree char *then = versions_in_words(trend->before->run, label);
    g_autofree char *now = versions_in_words(trend->failing_since->run, label);
    if (!g_str_equal(then, now))
        style_line(STYLE_PLAIN, "  Between the two, it went from %s to %s.", then, now);
}

static void print_trend(const CellHistory *history) {
    CellTrend trend = cell_history_trend(history);
    if (trend.failing_since)
        print_red_since(history, &trend);
    if (!trend.tries)
        return;
    if (trend.flakes)
        style_line(STYLE_YELLOW, "  It was flaky in %u of %u run%s (%.0f%%).", trend.flakes,
                   trend.tries, text_plural(trend.tries), 100.0 * trend.flakes / trend.tries);
    else
        style_line(STYLE_PLAIN, "  It was not flaky in its %u run%s.", trend.tries,
                   text_plural(trend.tries));
    if (trend.flips > 1)
        style_line(STYLE_PLAIN, "  It went between passing and failing %u times.", trend.flips);
    if (trend.usual_seconds > 0)
        style_line(STYLE_PLAIN, "  It last took %.3f s, and usually takes %.3f s.", trend.seconds,
                   trend.usual_seconds);
    else
        style_line(STYLE_PLAIN, "  It last took %.3f s.", trend.seconds);
}

/* Beyond the latest `most`, only the runs in which the verdict or the cause changed. */
static void print_sightings(Database *database, const CellHistory *history, guint most) {
    StoredHeadline earlier = {0};
    int verdict = -1;
    for (guint left = history->sightings->len; left; left--) {
        const Sighting *sighting = sighting_at(history, left - 1);
        StoredHeadline cause = stored_headline(database, sighting->entry.cause);
        bool is_new_cause = cause.line && (!earlier.line || cause.pattern != earlier.pattern);
        if (left <= most || is_new_cause || sighting->entry.verdict != verdict) {
            print_run_start(sighting->run);
            print_field(style_of(sighting->entry.verdict), 11,
                        verdict_name(sighting->entry.verdict));
            printf("%8.3f s", sighting->entry.seconds);
            const char *remark = is_new_cause                           ? cause.line
                                 : cause.line                           ? "(the same cause)"
                                 : sighting->entry.flags & ENTRY_REUSED ? "(reused)"
                                                                        : NULL;
            style_line(is_new_cause ? STYLE_PLAIN : STYLE_DIM, "%s%s", remark ? "  " : "",
                       remark ? remark : "");
        }
        earlier = cause;
        verdict = sighting->entry.verdict;
    }
}

void history_print(Database *database, const GPtrArray *runs, const GPtrArray *histories,
                   guint most) {
    if (!histories)
        print_runs(runs, most);
    EACH (CellHistory, history, histories) {
        g_autofree char *id = cell_id(history->place);
        if (history != histories->pdata[0])
            putchar('\n');
        style_line(STYLE_BOLD, "%s  [%s]", id, column_name(history->place->column));
        print_trend(history);
        print_sightings(database, history, most);
    }
}
