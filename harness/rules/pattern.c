#include "rules/pattern.h"

#include "base/array.h"
#include "base/glob.h"
#include "rules/arguments.h"

#include <string.h>

Pattern *pattern_new(const Rule *rule, const char *text, Location where, GError **error) {
    const char *split = strstr(text, "::");
    if (split == text)
        return fail_null(error, "'%s' names no file; write *%s for any file", text, text);
    if (split && !arguments_allow_case(rule->action))
        return fail_null(error, "%s applies to whole files; remove '%s'",
                         ACTION_NAMES[rule->action], split);
    return NEW(Pattern, .rule = rule, .where = where,
               .file_glob = split ? g_strndup(text, split - text) : g_strdup(text),
               .case_glob = split ? g_strdup(split + 2) : NULL);
}

void pattern_free(Pattern *pattern) {
    g_free(pattern->file_glob);
    g_free(pattern->case_glob);
    g_free(pattern);
}

bool pattern_matches_file(const Pattern *pattern, const char *path, const char *stem) {
    const char *glob = pattern->file_glob;
    if (strchr(glob, '/'))
        return glob_matches(g_str_has_prefix(glob, "./") ? glob + 2 : glob, path);
    /* A stem has no extension, but people write one. */
    const char *folder_end = strrchr(path, '/');
    return glob_matches(glob, stem) ||
           (strchr(glob, '.') && glob_matches(glob, folder_end ? folder_end + 1 : path));
}

bool pattern_matches_case(const Pattern *pattern, const char *name) {
    return !pattern->case_glob || glob_matches(pattern->case_glob, name);
}
