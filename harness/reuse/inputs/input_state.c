#include "reuse/inputs/input_state.h"

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"

uint64_t state_of_probe(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? probe_state(&status, path) : STATE_ABSENT;
}

/* The same value in a checkout elsewhere has another root in it. */
static uint64_t value_digest(const char *value) {
    g_autoptr(GString) text = g_string_new(value);
    g_string_replace(text, place_root(), "\1", 0);
    return text_digest(text->str, 0) | 1;
}

uint64_t state_of_link(const char *path) {
    g_autofree char *target = g_file_read_link(path, NULL);
    return target ? value_digest(target) : state_of_probe(path);
}

uint64_t state_of_listing(const char *path) {
    g_autoptr(GPtrArray) names = folder_names(path, NULL);
    uint64_t digest = names != NULL;
    EACH (char, name, names)
        digest += listed_name_digest(name);
    return digest;
}

static char *importable_name(const char *entry) {
    if (g_str_has_suffix(entry, "-info"))
        return g_strdup("*");
    bool is_module = g_str_has_suffix(entry, ".py") || g_str_has_suffix(entry, ".pyc") ||
                     g_str_has_suffix(entry, ".so");
    return is_module || !strchr(entry, '.') ? g_strndup(entry, strcspn(entry, ".")) : NULL;
}

/* Arrays of the folder's entries, by the name that imports them. */
static GHashTable *index_folder(const char *folder) {
    GHashTable *index = table_by_string((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) entries = folder_names(folder, NULL);
    EACH (char, entry, entries) {
        g_autofree char *name = importable_name(entry);
        if (name && !g_hash_table_contains(index, name))
            g_hash_table_insert(index, g_strdup(name), array_of_strings());
        if (name)
            g_ptr_array_add(g_hash_table_lookup(index, name), g_strdup(entry));
    }
    return index;
}

uint64_t state_of_lookup(const char *path, GHashTable *folders, gint64 *newest) {
    g_autofree char *folder = g_path_get_dirname(path);
    if (!g_hash_table_contains(folders, folder))
        g_hash_table_insert(folders, g_strdup(folder), index_folder(folder));
    const GPtrArray *entries =
        g_hash_table_lookup(g_hash_table_lookup(folders, folder), strrchr(path, '/') + 1);
    uint64_t digest = STATE_ABSENT;
    EACH (char, entry, entries) {
        g_autofree char *file =
            g_build_filename(folder, entry, strchr(entry, '.') ? NULL : "__init__.py", NULL);
        struct stat status;
        bool exists = (newest || !strchr(entry, '.')) && stat(file, &status) == 0;
        digest += text_digest(entry, exists && !strchr(entry, '.'));
        if (exists && newest)
            *newest = MAX(*newest, change_time_of(file, &status));
    }
    /* A package that has just been linked into an environment may have old files. */
    struct stat status;
    if (newest && entries && g_str_has_suffix(folder, "/site-packages") &&
        stat(folder, &status) == 0)
        *newest = MAX(*newest, nanoseconds_of(status.st_ctim));
    return digest;
}

bool variable_is_overridden(const char *name) {
    static GRegex *names;
    if (!names)
        names = g_regex_new(
            "^(PWD|OLDPWD|SHLVL|_|TMPDIR|PYTEST_CURRENT_TEST|IRMATRIX_RUN_SCRIPT|" TRACE_VARIABLE
            ")$",
            G_REGEX_RAW, 0, NULL);
    return g_regex_match(names, name, 0, NULL);
}

bool variable_is_volatile(const char *name) {
    static GRegex *names;
    if (!names)
        names = g_regex_new(
            /* GitHub, Buildkite and CircleCI */
            "^(GITHUB|RUNNER|ACTIONS|BUILDKITE|CIRCLE)_|"
            /* GitLab */
            "^(GITLAB|CI_(COMMIT|CONCURRENT|DEPENDENCY_PROXY|JOB|MERGE_REQUEST|OPEN_MERGE))_|"
            "^CI_(NODE|PIPELINE|PROJECT|REGISTRY|REPOSITORY|RUNNER|SERVER)_|"
            /* Jenkins */
            "^(JENKINS|HUDSON|CHANGE|GIT_PREVIOUS|GIT_AUTHOR|GIT_COMMITTER)_|^RUN_\\w*DISPLAY_URL$|"
            "^(BUILD|JOB)_(ID|NUMBER|TAG|URL|NAME|BASE_NAME|DISPLAY_NAME|DISPLAY_URL)$|"
            "^(GIT_(COMMIT|BRANCH|LOCAL_BRANCH|URL)|BRANCH_NAME|STAGE_NAME|EXECUTOR_NUMBER)$|"
            "^(NODE_NAME|NODE_LABELS|WORKSPACE|WORKSPACE_TMP)$|"
            /* terminals, make and systemd */
            "^(SSH_|TMUX|TERM_|XDG_SESSION_|VSCODE_|MAKE_TERM)|"
            "^(TERM|MAKEFLAGS|MAKELEVEL|MFLAGS|HOSTNAME|WINDOWID|COLUMNS|LINES)$|"
            "^(INVOCATION_ID|JOURNAL_STREAM|SYSTEMD_EXEC_PID)$",
            G_REGEX_RAW, 0, NULL);
    return g_regex_match(names, name, 0, NULL) || variable_is_overridden(name);
}

uint64_t state_of_variable(const char *name) {
    if (!g_str_has_suffix(name, "*"))
        return g_getenv(name) ? value_digest(g_getenv(name)) : STATE_ABSENT;
    uint64_t digest = 0;
    g_auto(GStrv) names = g_listenv();
    for (char **each = names; *each; each++)
        if (strncmp(*each, name, strlen(name) - 1) == 0 && !variable_is_volatile(*each))
            digest += text_digest(*each, value_digest(g_getenv(*each)));
    return digest;
}
