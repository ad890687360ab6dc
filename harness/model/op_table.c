#include "model/op_table.h"

#include "base/array.h"
#include "base/embed.h"
#include "base/text.h"

EMBED(op_table_text, ".incbin \"harness/model/ops.tsv\"\n");
extern const char op_table_text[];

static OpHistory *read_row(const char *row) {
    g_autofree char *line = text_first_line(row);
    g_auto(GStrv) cells = g_strsplit(line, "\t", -1);
    g_assert(g_strv_length(cells) == RELEASE_COUNT + 1);
    OpHistory *history = g_new0(OpHistory, 1);
    for (size_t i = 0; i < RELEASE_COUNT; i++) {
        history->patched[i] = *cells[i + 1] == '!';
        const char *form = cells[i + 1] + history->patched[i];
        if (i && *form == '=')
            history->forms[i] = history->forms[i - 1];
        else if (*form != '-')
            history->forms[i] = g_strsplit(form, " ", -1);
    }
    return history;
}

/* A model uses few of the rows, so each is read when it is first asked for. */
const OpHistory *op_history(const char *type) {
    static GHashTable *known;
    known = known ? known : table_by_string(NULL);
    OpHistory *history = g_hash_table_lookup(known, type);
    if (history || strpbrk(type, "\t\n"))
        return history;
    g_autofree char *start = g_strconcat("\n", type, "\t", NULL);
    const char *row = strstr(op_table_text, start);
    if (row)
        g_hash_table_insert(known, g_strdup(type), history = read_row(row + 1));
    return history;
}
