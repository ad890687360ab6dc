#include "record/output.h"

#include "base/array.h"
#include "base/files.h"
#include "base/glob.h"

#include <sys/stat.h>

#define RUN_LINE "\\A(\\xef\\xbb\\xbf)?\\s*\\{\"type\": ?\"run\", ?\"format\": ?\\d+[,}]"
#define OWN_PAGE "\\A<!doctype html>\\n(.*\\n){1,9}<title>.* · irmatrix</title>\\n"
#define MODES_PAGE "coverage/modes.html"
#define LCOV_PAGE "coverage/index.html"

/* The first row whose glob fits the name decides. All of them hold for every release. */
static const struct {
    const char *glob;
    const char *content; /* a regular expression */
    const char *witness; /* for a file that cannot bear a mark: one that is written with it */
} proofs[] = {
    {"*.jsonl", RUN_LINE},
    {"index.html", OWN_PAGE},
    {"diff.html", OWN_PAGE},
    {"junit.xml", "\\A<\\?xml .*\\n<testsuites name=\"irmatrix\""},
    {"upgrade.json", "(?s)\\A\\{\\n \"items\": \\[.*\\n \"failed_before\": \\["},
    {PATCH_NAME, "\\A" PATCH_MARK},
    {"models/*.py", "\\A# Written by `irmatrix model`"},
    {"models/*.json", "\\A\\{\"models\":\\[\\{.*\"seed\":"},
    {MODES_PAGE, OWN_PAGE},
    {"coverage/*.html", "\\A(.*\\n){1,12} *<title>LCOV - irmatrix[ <]"},
    {"coverage/converted.tsv", .witness = MODES_PAGE},
    {"coverage/only-legacy.txt", .witness = MODES_PAGE},
    {"coverage/only-pir.txt", .witness = MODES_PAGE},
    {"coverage/cmd_line", "--title irmatrix "},
    {"coverage/gcov.css", .witness = LCOV_PAGE},
    {"coverage/amber.png", .witness = LCOV_PAGE},
    {"coverage/emerald.png", .witness = LCOV_PAGE},
    {"coverage/glass.png", .witness = LCOV_PAGE},
    {"coverage/ruby.png", .witness = LCOV_PAGE},
    {"coverage/snow.png", .witness = LCOV_PAGE},
    {"coverage/updown.png", .witness = LCOV_PAGE},
};

/* The set of what the pattern's first group captures in the file; with `once`, at most one. */
static GHashTable *search_file(const char *folder, const char *name, const char *pattern,
                               bool once) {
    GHashTable *found = table_by_string(NULL);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode) || !status.st_size)
        return found;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    if (!file)
        return found;
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    bool matches = g_regex_match_full(regex, g_mapped_file_get_contents(file),
                                      (gssize)MIN(g_mapped_file_get_length(file), G_MAXINT), 0, 0,
                                      &match, NULL);
    for (; matches; matches = !once && g_match_info_next(match, NULL))
        g_hash_table_add(found, once ? g_strdup("") : g_match_info_fetch(match, 1));
    return found;
}

static bool file_matches(const char *folder, const char *name, const char *pattern) {
    g_autoptr(GHashTable) found = search_file(folder, name, pattern, true);
    return g_hash_table_size(found) > 0;
}

/* lcov leaves no room for a mark, but each of its tests is named after a mode of the run. */
static bool is_own_tracefile(const char *folder, const char *name) {
    g_autoptr(GHashTable) tests = search_file(folder, name, "\\ATN:(\\w+)\\n", false);
    g_autoptr(GList) first = g_hash_table_get_keys(tests);
    if (!first || !output_is_own(folder, MODES_PAGE))
        return false;
    g_autofree char *mode = g_strdup_printf("\"mode\":\"%s\"", g_strdelimit(first->data, "_", '.'));
    return file_matches(folder, RECORD_NAME, mode);
}

bool output_is_own(const char *folder, const char *name) {
    if (g_str_equal(name, "coverage.info"))
        return is_own_tracefile(folder, name);
    for (size_t i = 0; i < G_N_ELEMENTS(proofs); i++)
        if (glob_matches(proofs[i].glob, name))
            return proofs[i].witness ? output_is_own(folder, proofs[i].witness)
                                     : file_matches(folder, name, proofs[i].content);
    return false;
}

/* Adds the name, and before it all that lies below it. Links are not followed. */
static void list_tree(const char *folder, const char *name, GPtrArray *files, GPtrArray *folders) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    struct stat status;
    if (lstat(path, &status) != 0)
        return;
    g_autoptr(GPtrArray) entries = S_ISDIR(status.st_mode) ? folder_names(path, NULL) : NULL;
    EACH (char, entry, entries) {
        g_autofree char *below = g_build_filename(name, entry, NULL);
        list_tree(folder, below, files, folders);
    }
    g_ptr_array_add(entries ? folders : files, g_strdup(name));
}

/* A kill or a full disk can leave one of ours empty, and an empty file has nothing to lose. */
static bool is_empty(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISREG(status.st_mode) && !status.st_size;
}

bool output_check(const char *folder, const char *name, GError **error) {
    g_autoptr(GPtrArray) files = array_of_strings();
    g_autoptr(GPtrArray) folders = array_of_strings();
    list_tree(folder, name, files, folders);
    EACH (char, file, files) {
        g_autofree char *path = g_build_filename(folder, file, NULL);
        if (!is_empty(path) && !output_is_own(folder, file))
            return fail(error,
                        "%s is not from an irmatrix run, and is in the way of its output; move it, "
                        "or choose another folder with --out",
                        path);
    }
    return true;
}

bool output_write(const char *folder, const char *name, const char *text, gssize length,
                  GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return output_check(folder, name, error) && file_write(path, text, length, error);
}

static void remove_entry(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    remove(path);
}

/* A record may come from elsewhere, so only the names that irmatrix gives to logs count. */
static void remove_logs(const char *folder) {
    g_autoptr(GHashTable) logs = search_file(
        folder, RECORD_NAME, "\"log\":\"(logs/[\\w-]*-[0-9a-f]{10}-\\d+\\.log)\"", false);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, logs);
    for (void *name; g_hash_table_iter_next(&iterator, &name, NULL);)
        remove_entry(folder, name);
}

bool output_clear(const char *folder, GError **error) {
    static const char *const of_every_run[] = {RECORD_NAME, "index.html", "junit.xml", NULL};
    static const char *const of_some_runs[] = {"upgrade.json", "diff.html", "coverage.info",
                                               "coverage", NULL};
    g_autoptr(GPtrArray) files = array_of_strings();
    g_autoptr(GPtrArray) folders = array_of_strings();
    for (const char *const *name = of_some_runs; *name; name++)
        list_tree(folder, *name, files, folders);
    /* All are proved first, since some are the witnesses of others. */
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    EACH (char, file, files)
        if (output_is_own(folder, file))
            g_ptr_array_add(own, file);
    if (own->len)
        g_ptr_array_extend(own, folders, NULL, NULL); /* each goes only if it is empty by then */
    for (const char *const *name = of_every_run; *name; name++) {
        if (!output_check(folder, *name, error))
            return false;
        g_ptr_array_add(own, (char *)*name);
    }
    if (!output_is_own(folder, RECORD_NAME) && !output_check(folder, "logs", error))
        return false;
    remove_logs(folder);
    EACH (char, name, own)
        remove_entry(folder, name);
    return true;
}

char *output_set_aside(const char *path) {
    char *aside = g_strconcat(path, ".damaged", NULL);
    for (int number = 2; g_file_test(aside, G_FILE_TEST_EXISTS); number++) {
        g_free(aside);
        aside = g_strdup_printf("%s.damaged.%d", path, number);
    }
    if (rename(path, aside) != 0)
        g_clear_pointer(&aside, g_free);
    return aside;
}
