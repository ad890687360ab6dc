#include "env/requirements.h"

#include "base/array.h"
#include "base/files.h"

#include <sys/stat.h>

enum { MAX_BYTES = 16 << 20, MAX_DEPTH = 16 };

void requirements_free(Requirements *requirements) {
    g_ptr_array_unref(requirements->lines);
    g_ptr_array_unref(requirements->origins);
    g_ptr_array_unref(requirements->projects);
    g_checksum_free(requirements->digest);
    g_free(requirements);
}

bool requirement_is_paddle(const char *requirement) {
    return g_regex_match_simple("^(?:\\S*/)?paddlepaddle(?:[-_][a-z]+)*(?![a-z\\d])", requirement,
                                G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static void note(Requirements *requirements, const char *text) {
    g_checksum_update(requirements->digest, (const guchar *)text, (gssize)strlen(text) + 1);
}

static void note_file(Requirements *requirements, const char *folder, const char *name) {
    g_autofree char *path = g_canonicalize_filename(name, folder);
    g_autofree char *text = file_read(path, MAX_BYTES, NULL, NULL);
    note(requirements, text ? text : "");
}

/* `typed` is a folder, or its pyproject.toml or setup.py, with any [EXTRAS]. Returns whether it is
 * a project. */
static bool add_project(Requirements *requirements, const char *typed) {
    size_t length = g_str_has_suffix(typed, "]") && strchr(typed, '[')
                        ? (size_t)(strrchr(typed, '[') - typed)
                        : strlen(typed);
    g_autofree char *relative = g_strndup(typed, length);
    g_autofree char *path = g_canonicalize_filename(relative, NULL);
    bool is_file = g_str_has_suffix(path, "/pyproject.toml") || g_str_has_suffix(path, "/setup.py");
    g_autofree char *folder = is_file ? g_path_get_dirname(path) : g_strdup(path);
    g_autoptr(GPtrArray) names = folder_names(folder, NULL);
    if (!array_has_string(names, "pyproject.toml") && !array_has_string(names, "setup.py"))
        return false;
    g_ptr_array_add(requirements->projects, g_strconcat(path, typed + length, NULL));
    note(requirements, requirements->projects->pdata[requirements->projects->len - 1]);
    EACH (char, name, names)
        if (g_regex_match_simple("^(pyproject\\.toml|setup\\.(py|cfg)|requirements.*\\.txt)$", name,
                                 G_REGEX_RAW, 0))
            note_file(requirements, folder, name);
    return true;
}

static void add_line(Requirements *requirements, const char *line, const char *origin) {
    if (requirement_is_paddle(line))
        return;
    /* A wheel that has been built again keeps its name. */
    struct stat status;
    if (stat(line, &status) == 0 && S_ISREG(status.st_mode))
        g_checksum_update(requirements->digest, (const guchar *)&status.st_mtim,
                          sizeof status.st_mtim);
    g_ptr_array_add(requirements->lines, g_strdup(line));
    g_ptr_array_add(requirements->origins, g_strdup(origin));
    note(requirements, line);
}

static bool add_file(Requirements *requirements, const char *path, int depth, GError **error);

static bool add_file_line(Requirements *requirements, const char *line, const char *path,
                          const char *origin, int depth, GError **error) {
    g_auto(GStrv) parts = g_regex_split_simple(
        "^(?:--(?=requirement|constraint|editable)(.)\\w+|-([rce]))[\\s=]*", line, 0, 0);
    guint count = g_strv_length(parts);
    const char *value = parts[count - 1];
    const char *option = count == 1 ? "" : *parts[1] ? parts[1] : parts[2];
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *other =
        g_path_is_absolute(value) ? g_strdup(value) : g_build_filename(folder, value, NULL);
    bool is_local = !strstr(value, "://");
    if (*option == 'r' && is_local) {
        bool added = add_file(requirements, other, depth + 1, error);
        if (!added && depth == 0)
            g_prefix_error(error, "%s: ", origin);
        return added;
    }
    if (*option == 'c' && is_local) {
        g_autofree char *absolute = g_canonicalize_filename(other, NULL);
        g_autofree char *quoted = g_shell_quote(absolute);
        g_autofree char *constraint = g_strconcat("-c ", quoted, NULL);
        note_file(requirements, "/", absolute);
        add_line(requirements, constraint, origin);
    } else if (!((*option == 'e' || *value == '.' || *value == '/') &&
                 add_project(requirements, value))) {
        add_line(requirements, line, origin);
    }
    return true;
}

static bool add_file(Requirements *requirements, const char *path, int depth, GError **error) {
    if (depth > MAX_DEPTH)
        return fail(error, "%s is included more than %d deep; does it include itself?", path,
                    MAX_DEPTH);
    size_t length;
    g_autofree char *text = file_read(path, MAX_BYTES, &length, error);
    if (!text)
        return false;
    if (!g_utf8_validate_len(text, length, NULL))
        return fail(error, "%s is not UTF-8; save it as that", path);
    g_auto(GStrv) lines =
        g_regex_split_simple("\\R", text + (g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0), 0, 0);
    g_autoptr(GString) whole = g_string_new(NULL);
    for (int i = 0; lines[i]; i++) {
        g_auto(GStrv) parts = g_regex_split_simple("(?:^|\\s)#", lines[i], 0, 0);
        g_string_append(whole, parts[0] ? parts[0] : "");
        if (g_str_has_suffix(whole->str, "\\") && lines[i + 1]) {
            g_string_truncate(whole, whole->len - 1);
            continue;
        }
        g_autofree char *line = g_strstrip(g_strdup(whole->str));
        g_autofree char *origin = g_strdup_printf("%s:%d", path, i + 1);
        if (*line && !add_file_line(requirements, line, path, origin, depth, error))
            return false;
        g_string_truncate(whole, 0);
    }
    return true;
}

static bool add_typed(Requirements *requirements, const char *typed, GError **error) {
    bool is_archive = g_regex_match_simple("\\.(whl|zip|tar\\.gz)$", typed, G_REGEX_RAW, 0);
    bool is_path = !strstr(typed, "://") && (strchr(typed, '/') || *typed == '.');
    if (!*typed || strpbrk(typed, "\r\n"))
        return fail(error, "--with takes a requirement, a requirements file or a project's folder");
    if (add_project(requirements, typed))
        return true;
    if (is_path && g_file_test(typed, G_FILE_TEST_IS_DIR))
        return fail(error,
                    "--with %s: that folder has no pyproject.toml or setup.py; name its "
                    "requirements file instead",
                    typed);
    if (!is_archive &&
        (is_path || g_str_has_suffix(typed, ".txt") || g_file_test(typed, G_FILE_TEST_IS_REGULAR)))
        return add_file(requirements, typed, 0, error);
    if (requirement_is_paddle(typed))
        return fail(error, "--with %s: Paddle itself is chosen with --paddle", typed);
    add_line(requirements, typed, "--with");
    return true;
}

Requirements *requirements_read(char **typed, GError **error) {
    g_autoptr(Requirements) requirements =
        NEW(Requirements, array_of_strings(), array_of_strings(), array_of_strings(),
            g_checksum_new(G_CHECKSUM_SHA256));
    /* In one order, so that `upgrade` and `run` share an environment however they name it. */
    g_auto(GStrv) sorted = g_strdupv(typed);
    qsort(sorted, g_strv_length(sorted), sizeof *sorted, array_compare_strings);
    for (char **one = sorted; *one; one++)
        if (!add_typed(requirements, *one, error))
            return NULL;
    return g_steal_pointer(&requirements);
}

static gboolean add_origin(const GMatchInfo *match, GString *out, void *origins) {
    g_autofree char *number = g_match_info_fetch(match, 1);
    const char *origin = array_at(origins, strtoul(number, NULL, 10) - 1);
    g_string_append(out, origin ? origin : "the project's metadata");
    return FALSE;
}

char *requirements_name_origins(const Requirements *requirements, const char *path,
                                const char *complaint) {
    g_autofree char *escaped = g_regex_escape_string(path, -1);
    g_autofree char *pattern =
        g_strdup_printf("(?|line (\\d+) of %s|-r %s \\(line (\\d+)\\))", escaped, escaped);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return g_regex_replace_eval(regex, complaint, -1, 0, 0, add_origin, requirements->origins,
                                NULL);
}
