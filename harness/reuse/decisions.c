#include "reuse/decisions.h"

#include "base/array.h"
#include "base/text.h"

const char *reuse_reason_to_run(const Memo *memo, ReusePolicy policy) {
    if (memo->change)
        return memo->change;
    if (memo->failure && policy != REUSE_UNCHANGED)
        return memo->failure;
    return memo->obstacle ? text_interned("its inputs are not all known: %s", memo->obstacle)
                          : NULL;
}

static void add_column(GPtrArray *columns, Column column) {
    const char *name = column_name((Column){.paddle = column.paddle, .mode = column.mode});
    if (!g_ptr_array_find(columns, name, NULL))
        g_ptr_array_add(columns, (char *)name);
}

Keeping reuse_what_to_keep(FileRun run) {
    Keeping keeping = {.makes_memo = run.is_traced && !run.ran_only_failed,
                       .columns = g_ptr_array_new(),
                       .red_columns = g_ptr_array_new()};
    EACH (Cell, cell, run.cells) {
        Verdict verdict = cell->outcome.verdict;
        add_column(keeping.columns, cell->column);
        if (verdict == VERDICT_NOTRUN) {
            keeping.makes_memo = false;
        } else if (verdict_is_red(verdict)) {
            keeping.failure = "it was red";
            add_column(keeping.red_columns, cell->column);
        } else if (verdict == VERDICT_FLAKY) {
            keeping.failure = keeping.failure ? keeping.failure : "it was flaky";
            add_column(keeping.red_columns, cell->column);
        }
    }
    return keeping;
}

void keeping_clear(Keeping *keeping) {
    g_ptr_array_unref(keeping->columns);
    g_ptr_array_unref(keeping->red_columns);
}
