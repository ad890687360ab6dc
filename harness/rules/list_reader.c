#include "rules/list_reader.h"

#include "base/array.h"

static bool ends_line(const char *at) {
    return *at == '\n' || (*at == '\r' && at[1] != '\n');
}

static int line_of(ListReader *reader, const char *at) {
    while (reader->counted < at)
        reader->line += ends_line(reader->counted++);
    while (reader->counted > at)
        reader->line -= ends_line(--reader->counted);
    return reader->line;
}

ListEntry *reader_add(ListReader *reader, char *glob, const char *start, const char *end) {
    ListEntry *entry = g_new(ListEntry, 1);
    Span span = reader_span(reader, start, end);
    *entry = (ListEntry){glob, line_of(reader, start), span, span};
    g_ptr_array_add(reader->list->entries, entry);
    return entry;
}

void reader_flaw(ListReader *reader, const char *at, char *message, Span span, const char *mended) {
    g_ptr_array_add(reader->list->flaws,
                    NEW(ListFlaw, line_of(reader, at), message, span, g_strdup(mended)));
}

bool reader_fail(ListReader *reader, const char *at, const char *message, GError **error) {
    return fail(error, "%s:%d: %s", reader->list->path, line_of(reader, at), message);
}

bool reader_meets(ListReader *reader, const char *name, size_t length) {
    g_autofree char *copy = g_strndup(name, length);
    bool wanted = g_strcmp0(copy, reader->list->name) == 0;
    reader->found |= wanted;
    if (reader->seen->len < 100 && !array_has_string(reader->seen, copy))
        g_ptr_array_add(reader->seen, g_steal_pointer(&copy));
    return wanted;
}
