#include "rules/lists.h"

#include "rules/source.h"

#include <string.h>

static void entry_free(void *entry) {
    g_free(((ListEntry *)entry)->name);
    g_free(entry);
}

static int count_lines(const char *from, const char *to) {
    int count = 0;
    for (; from < to; from++)
        count += *from == '\n';
    return count;
}

static const char *find_python_list(const char *text, const char *name) {
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    g_autofree char *start = g_strdup_printf("^%s\\s*(:[^=\\n]*)?=\\s*[[({]", escaped);
    g_autoptr(GRegex) regex = g_regex_new(start, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int end = 0;
    if (!g_regex_match(regex, text, 0, &match))
        return NULL;
    g_match_info_fetch_pos(match, 0, NULL, &end);
    return text + end;
}

GPtrArray *lists_parse(const char *text, const char *path, const char *name, GError **error) {
    text = source_start(text);
    const char *at = name ? find_python_list(text, name) : NULL;
    if (!at) {
        fail(error, "%s has no such list; write @FILE:NAME for a top-level NAME = [...]", path);
        return NULL;
    }
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(entry_free);
    for (int line = 1 + count_lines(text, at); !*at || !strchr("])}", *at); at++) {
        const char *end = *at == '"' || *at == '\'' ? strchr(at + 1, *at) : NULL;
        if (end && !count_lines(at, end)) {
            ListEntry entry = {g_strndup(at + 1, end - at - 1), line};
            g_ptr_array_add(entries, g_memdup2(&entry, sizeof entry));
            at = end;
        } else if (*at == '#') {
            at += strcspn(at, "\n") - 1;
        } else if (*at == ',' || g_ascii_isspace(*at)) {
            line += *at == '\n';
        } else {
            fail(error, "%s:%d: %s must be a closed list of quoted names", path, line, name);
            return NULL;
        }
    }
    return g_steal_pointer(&entries);
}
