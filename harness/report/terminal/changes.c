#include "report/terminal/changes.h"

#include "base/text.h"
#include "record/views/baseline.h"

#include <stdio.h>

enum { MAX_CAUSES = 5 };

static const struct {
    const char *heading;
    const char *total;
} words[CHANGE_COUNT] = {
    [CHANGE_REGRESSED] = {"Regressions", "regressed"},
    [CHANGE_FIXED] = {"Fixes", "fixed"},
    [CHANGE_OTHER] = {"Other changes", "changed otherwise"},
    [CHANGE_NEW] = {"New cells", "new"},
    [CHANGE_VANISHED] = {"Vanished cells", "vanished"},
    [CHANGE_CAUSE] = {"Changed causes", "with another cause"},
};

static const char *verdict_of(const Cell *cell) {
    return cell ? verdict_name(cell->outcome.verdict) : "absent";
}

static void print_causes(const char *lead, const Cell *cell) {
    g_auto(GStrv) causes = attempt_headlines(&cell->outcome);
    for (int i = 0; causes[i] && i < MAX_CAUSES; i++) {
        g_autofree char *shown = attempt_headline(&(Attempt){.message = causes[i]});
        printf("%23s| %s\n", lead, shown);
    }
}

static void print_change(const CellChange *change) {
    const Cell *cell = change->now ? change->now : change->before;
    g_autofree char *id = cell_id(cell);
    text_print_line("  %8s -> %-8s %s [%s]", verdict_of(change->before), verdict_of(change->now),
                    id, column_name(cell->column));
    if (change->kind == CHANGE_REGRESSED) {
        g_autofree char *cause = attempt_headline(&cell->outcome);
        printf("%23s| %s\n", "", cause);
    } else if (change->kind == CHANGE_CAUSE) {
        print_causes("was ", change->before);
        print_causes("now ", change->now);
    }
}

void changes_print(const Results *results, guint most) {
    g_autoptr(GArray) changes = baseline_changes(results);
    guint count[CHANGE_COUNT] = {0};
    for (guint i = 0; i < changes->len; i++)
        count[g_array_index(changes, CellChange, i).kind]++;
    g_autoptr(GString) totals = g_string_new(NULL);
    guint first = 0;
    for (ChangeKind kind = CHANGE_REGRESSED; kind < CHANGE_COUNT; first += count[kind++]) {
        g_string_append_printf(totals, "%s%u %s", totals->len ? ", " : "", count[kind],
                               words[kind].total);
        if (!count[kind] || !most)
            continue;
        printf("%s (%u)\n", words[kind].heading, count[kind]);
        for (guint i = 0; i < MIN(count[kind], most); i++)
            print_change(&g_array_index(changes, CellChange, first + i));
        if (count[kind] > most)
            printf("  and %u more\n", count[kind] - most);
        putchar('\n');
    }
    printf("Since the baseline: %s\n", totals->str);
}
