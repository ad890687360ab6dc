#include "remote/hosts.h"

#include "base/array.h"
#include "rules/source.h"

#define PATIENCE                                                                                   \
    "-o BatchMode=yes -o ConnectTimeout=5 -o ServerAliveInterval=3 -o ServerAliveCountMax=3"

static char *login_of(const char *line, GError **error) {
    g_autoptr(GRegex) shape = g_regex_new(
        "^(?:[0-9]+/)?(?:(.*\\S)\\s+)?(:|[\\w[][\\w.@%:\\[\\]-]*)$", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    /* A comma would divide the line into several hosts. */
    if (!g_regex_match(shape, line, 0, &match) || strchr(line, ','))
        return fail_null(
            error, "'%s' is not a host; write one on each line, as [ssh OPTION...] [USER@]HOST",
            line);
    g_auto(GStrv) groups = g_match_info_fetch_all(match);
    g_autofree char *program = g_strndup(groups[1], strcspn(groups[1], " \t"));
    g_autofree char *found = *program ? g_find_program_in_path(program) : NULL;
    if (*program && !found)
        return fail_null(error, "'%s' is not a program; write one host on each line", program);
    if (g_str_equal(groups[2], ":"))
        return g_strdup("1/:");
    bool is_ssh = !*program || g_str_equal(program, "ssh") || g_str_has_suffix(program, "/ssh");
    const char *own_ssh = g_getenv("PARALLEL_SSH");
    return g_strdup_printf("1/%s %s %s",
                           *program  ? groups[1]
                           : own_ssh ? own_ssh
                                     : "ssh",
                           is_ssh ? PATIENCE : "", groups[2]);
}

GPtrArray *hosts_read(const char *path, GError **error) {
    g_autofree char *typed = g_canonicalize_filename(path, NULL);
    g_autofree char *text = source_read(typed, error);
    if (!text)
        return NULL;
    g_auto(GStrv) lines = g_strsplit(source_start(text), "\n", -1);
    g_autoptr(GPtrArray) logins = array_of_strings();
    for (int i = 0; lines[i]; i++) {
        lines[i][strcspn(lines[i], "#")] = '\0';
        if (!*g_strstrip(lines[i]))
            continue;
        char *login = login_of(g_strdelimit(lines[i], "\t", ' '), error);
        if (!login) {
            g_prefix_error(error, "%s:%d: ", path, i + 1);
            return NULL;
        }
        g_ptr_array_add(logins, login);
    }
    if (!logins->len)
        return fail_null(error, "%s names no host; write one on each line, or : for this machine",
                         path);
    return g_steal_pointer(&logins);
}
