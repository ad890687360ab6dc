/* Top-level lists, tuples and sets of quoted names in Python source. */
#include "rules/list_reader.h"

static bool is_quote(char c) {
    return c == '"' || c == '\'';
}

/* Just past the string that opens at `at`, or NULL if it is not closed. */
static const char *string_end(const char *at) {
    size_t width = at[1] == *at && at[2] == *at ? 3 : 1;
    for (const char *next = at + width; *next; next++) {
        if (*next == '\\' && next[1])
            next += next[1] == '\r' && next[2] == '\n' ? 2 : 1;
        else if (strncmp(next, at, width) == 0)
            return next + width;
        else if (width == 1 && strchr("\r\n", *next))
            break;
    }
    return NULL;
}

static const char *skip_blanks(const char *at) {
    return at + strspn(at, " \t");
}

static const char *skip_space_and_comments(const char *at) {
    for (;;) {
        at += strspn(at, " \t\r\n\f\\");
        if (*at != '#')
            return at;
        at = source_line_end(at);
    }
}

/* Reads a name and its comma. Returns what follows them, or NULL. */
static const char *read_item(ListReader *reader, const char *at, GError **error) {
    const char *quote = at + (*at && strchr("rRuU", *at));
    const char *end = is_quote(*quote) ? string_end(quote) : NULL;
    if (!end || strcspn(quote, "\r\n") < (size_t)(end - quote) ||
        (quote[1] == *quote && end - quote > 2)) {
        reader_fail(reader, at,
                    *at ? "the list is never executed, so it may hold only quoted names; write "
                          "each one out, on one line"
                        : "the list is not closed; add its bracket",
                    error);
        return NULL;
    }
    ListEntry *entry = reader_add(reader, g_strndup(quote + 1, end - quote - 2), at, end);
    entry->name = reader_span(reader, quote + 1, end - 1);
    const char *next = skip_space_and_comments(end);
    if (*next == ',') {
        entry->whole.end = next + 1 - reader->text;
        return skip_space_and_comments(next + 1);
    }
    if (is_quote(*next))
        reader_flaw(reader, at,
                    g_strdup_printf("broken continuation: no comma follows '%s', so Python joins "
                                    "it to the next name and loses both",
                                    entry->glob),
                    reader_span(reader, end, end), ",");
    return next;
}

/* `at` is the opening bracket. Returns the end of the statement, or NULL. */
static const char *read_items(ListReader *reader, const char *at, GError **error) {
    char closer = *at == '[' ? ']' : *at == '(' ? ')' : '}';
    at = skip_space_and_comments(at + 1);
    while (at && *at != closer)
        at = read_item(reader, at, error);
    if (!at)
        return NULL;
    at = skip_blanks(at + 1);
    if (strchr("#;\r\n", *at))
        return at;
    reader_fail(reader, at, "the list is never executed, so nothing may follow its bracket", error);
    return NULL;
}

/* Looks at a statement that starts in the first column. Returns where to go on, or NULL. */
static const char *read_statement(ListReader *reader, const char *name, GError **error) {
    size_t length = strspn(name, IDENTIFIER_CHARACTERS);
    const char *at = skip_blanks(name + length);
    if (*at == ':')
        at += strcspn(at, "=#\r\n");
    bool extends = g_str_has_prefix(at, "+=");
    const char *value = *at == '=' || extends ? skip_blanks(at + 1 + extends) : at;
    if (length && value != at && *value && strchr("[({", *value)) {
        if (!reader_meets(reader, name, length))
            return value;
        if (!extends) {
            g_ptr_array_set_size(reader->list->entries, 0);
            g_ptr_array_set_size(reader->list->flaws, 0);
        }
        return read_items(reader, value, error);
    }
    if (length && reader->found && (value != at || *at == '.') &&
        length == strlen(reader->list->name) && strncmp(name, reader->list->name, length) == 0) {
        reader_fail(reader, name,
                    "this line changes the list but is never executed; write the names in the "
                    "list, or add them with += [...]",
                    error);
        return NULL;
    }
    return name;
}

bool list_read_python(ListReader *reader, GError **error) {
    int depth = 0;
    for (const char *at = source_start(reader->text); *at; at = source_next_line(at)) {
        if (depth == 0 && !(at = read_statement(reader, at, error)))
            return false;
        while (!strchr("#\r\n", *at)) {
            depth += strchr("[({", *at) ? 1 : depth > 0 && strchr("])}", *at) ? -1 : 0;
            const char *end = is_quote(*at) ? string_end(at) : at + 1;
            if (!end && at[1] == *at) /* an open triple quote takes the rest of the text */
                return true;
            at = end ? end : source_line_end(at);
        }
    }
    return true;
}
