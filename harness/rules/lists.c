#include "base/array.h"
#include "base/text.h"
#include "rules/list_reader.h"

static void entry_free(void *entry) {
    g_free(((ListEntry *)entry)->glob);
    g_free(entry);
}

static void flaw_free(void *flaw) {
    g_free(((ListFlaw *)flaw)->message);
    g_free(((ListFlaw *)flaw)->mended);
    g_free(flaw);
}

void lists_free(List *list) {
    g_free(list->name);
    g_ptr_array_unref(list->entries);
    g_ptr_array_unref(list->flaws);
    g_free(list);
}

/* Files that were joined have byte order marks in their middle. */
static const char *skip_indent(const char *at) {
    while (source_start(at) != at || *at == ' ' || *at == '\t')
        at = MAX(source_start(at), at + 1);
    return at;
}

static void read_lines(ListReader *reader) {
    for (const char *at = source_start(reader->text); *at; at = source_next_line(at)) {
        const char *start = skip_indent(at);
        const char *end = start;
        for (const char *next = start; *next && !strchr("\r\n", *next); next++) {
            if (*next == '#' && (next == start || g_ascii_isspace(next[-1])))
                break;
            if (!g_ascii_isspace(*next))
                end = next + 1;
        }
        bool quoted = end - start > 2 && *start == '"' && end[-1] == '"';
        if (end > start)
            reader_add(reader, g_strndup(start + quoted, end - start - 2 * quoted), start, end)
                ->name = reader_span(reader, start + quoted, end - quoted);
    }
}

static bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && g_ascii_strcasecmp(dot, extension) == 0;
}

static bool read_script(ListReader *reader, GError **error) {
    List *list = reader->list;
    list->shape = SHAPE_PYTHON;
    if (!has_extension(list->path, ".sh") && !list_read_python(reader, error))
        return false;
    if (reader->found || has_extension(list->path, ".py"))
        return true;
    list->shape = SHAPE_SHELL;
    return list_read_shell(reader, error);
}

static List *fail_to_find(const ListReader *reader, GError **error) {
    const List *list = reader->list;
    if (!reader->seen->len)
        return fail_null(
            error,
            "%s holds no list; one is NAME = ['a', 'b'] at the top level of Python, or "
            "NAME=\"^a$|^b$\" in a shell script",
            list->path);
    g_autofree char *hint =
        text_suggest(list->name ? list->name : "", (const char *const *)array_vector(reader->seen));
    if (list->name)
        return fail_null(error, "%s has no list '%s'; %s", list->path, list->name, hint);
    return fail_null(error, "%s holds several lists, so write @%s:NAME; %s", list->path, list->path,
                     hint);
}

List *lists_parse(const char *text, const char *path, const char *name, GError **error) {
    g_autoptr(List) list =
        NEW(List, g_intern_string(path), g_strdup(name), SHAPE_LINES,
            g_ptr_array_new_with_free_func(entry_free), g_ptr_array_new_with_free_func(flaw_free));
    g_autoptr(GPtrArray) seen = array_of_strings();
    ListReader reader = {text, list, seen, .counted = text, .line = 1};
    if (!name && !has_extension(path, ".py") && !has_extension(path, ".sh")) {
        read_lines(&reader);
        return g_steal_pointer(&list);
    }
    if (!read_script(&reader, error))
        return NULL;
    if (reader.found)
        return g_steal_pointer(&list);
    if (!name && seen->len == 1)
        return lists_parse(text, path, seen->pdata[0], error);
    return fail_to_find(&reader, error);
}
