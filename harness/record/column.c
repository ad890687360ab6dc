#include "record/column.h"

#include <glib.h>
#include <string.h>

Column column_make(const char *paddle, const char *mode, const char *to_static) {
    return (Column){g_intern_string(paddle), g_intern_string(mode), g_intern_string(to_static)};
}

static int mode_rank(const char *mode) {
    static const char *const order[] = {"legacy", "pt", "pir", "default"};
    int rank = 0;
    while (rank < (int)G_N_ELEMENTS(order) && !g_str_equal(order[rank], mode))
        rank++;
    return rank;
}

int column_compare(Column a, Column b) {
    if (a.paddle != b.paddle)
        return a.paddle && b.paddle ? strverscmp(a.paddle, b.paddle) : a.paddle ? -1 : 1;
    if (a.mode == b.mode)
        return g_strcmp0(a.to_static, b.to_static);
    int order = mode_rank(a.mode) - mode_rank(b.mode);
    return order ? order : strcmp(a.mode, b.mode);
}

const char *column_name(Column column) {
    g_autofree char *name =
        g_strconcat(column.paddle ? column.paddle : "", column.paddle ? " " : "", column.mode,
                    column.to_static ? " " : NULL, column.to_static, NULL);
    return g_intern_string(name);
}

guint column_index(const GArray *columns, Column column) {
    guint index = 0;
    while (index < columns->len && !column_equal(g_array_index(columns, Column, index), column))
        index++;
    return index;
}
