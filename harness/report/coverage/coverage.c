#include "report/coverage/coverage.h"

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "base/program.h"
#include "record/output.h"
#include "record/record_reader.h"

#include <unistd.h>

static const size_t LARGEST_TRACE = (size_t)4 << 30;

Coverage *coverage_new(void) {
    return NEW(Coverage, g_string_new(NULL), g_string_new(NULL));
}

void coverage_free(Coverage *coverage) {
    g_string_free(coverage->trace, TRUE);
    g_string_free(coverage->converted, TRUE);
    g_free(coverage);
}

/* As 116 for 1.16, and 0 if lcov does not run. */
static int lcov_version(GError **error) {
    static int version;
    if (!version) {
        g_autofree char *told =
            program_output((const char *[]){"lcov", "--version", NULL}, NULL, error);
        if (!told)
            return 0;
        char *rest = told + strcspn(told, G_CSET_DIGITS);
        long major = strtol(rest, &rest, 10);
        version = (int)MAX(1, 100 * major + strtol(rest + (*rest == '.'), NULL, 10));
    }
    return version;
}

/* Runs lcov or genhtml with branch coverage, which lcov 2 has renamed. From 2.2 it would find the
 * counts inconsistent, since a Python function's first line runs at import even if never called. */
static char *tool_output(const char *const *words, GError **error) {
    static const char *const for_1[] = {"--rc", "lcov_branch_coverage=1", NULL};
    static const char *const for_2[] = {"--branch-coverage", "--rc", "derive_function_end_line=0",
                                        NULL};
    int version = lcov_version(error);
    if (!version)
        return NULL;
    g_autoptr(GPtrArray) command = g_ptr_array_new();
    array_add_all(command, words);
    array_add_all(command, version < 200 ? for_1 : for_2);
    if (version >= 202)
        array_add_all(command, (const char *[]){"--rc", "check_data_consistency=0", NULL});
    return program_output((const char *const *)array_vector(command), NULL, error);
}

static bool run_tool(const char *const *words, GError **error) {
    g_autofree char *output = tool_output(words, error);
    return output != NULL;
}

/* gcov wants the compiler's notes beside the counters, which GCOV_PREFIX has moved. */
static guint link_notes(const char *prefix, const char *below) {
    g_autofree char *path = g_strconcat(prefix, below, NULL);
    if (g_str_has_suffix(path, ".gcda")) {
        g_autofree char *notes = g_strdup_printf("%.*sgcno", (int)strlen(below) - 4, below);
        g_autofree char *link = g_strconcat(prefix, notes, NULL);
        if (access(notes, R_OK) == 0 && symlink(notes, link) == 0)
            return 1;
        unlink(path);
        return 0;
    }
    guint linked = 0;
    g_autoptr(GPtrArray) names = folder_names(path, NULL);
    EACH (char, name, names) {
        g_autofree char *deeper = g_strconcat(below, "/", name, NULL);
        linked += link_notes(prefix, deeper);
    }
    return linked;
}

static bool is_among(const char *path, const GPtrArray *sources) {
    EACH (char, source, sources)
        if (g_str_has_prefix(path, source) && strchr("/", path[strlen(source)]))
            return true;
    return false;
}

bool coverage_add_gcov(Coverage *coverage, const char *prefix, const char *mode,
                       const GPtrArray *sources, GError **error) {
    if (!link_notes(prefix, ""))
        return true;
    g_autofree char *name =
        g_strcanon(g_strdup(mode), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    const char *capture[] = {"lcov", "--quiet",     "--capture", "--directory",
                             prefix, "--test-name", name,        NULL};
    g_autofree char *trace = tool_output(capture, error);
    if (!trace)
        return false;
    g_string_append_printf(coverage->trace, "TN:%s\n", name);
    bool wanted = false;
    for (char *line, *rest = trace; (line = strsep(&rest, "\n"));) {
        wanted = g_str_has_prefix(line, "SF:") ? is_among(line + 3, sources) : wanted;
        if (wanted && *line)
            g_string_append_printf(coverage->trace, "%s\n", line);
    }
    return true;
}

static void add_moved(GString *all, const char *path, const char *lead, const char *root) {
    g_autofree char *text = file_read(path, LARGEST_TRACE, NULL, NULL);
    g_autofree char *old = g_strconcat(lead, root ? root : place_root(), "/", NULL);
    for (char *line, *rest = text; (line = strsep(&rest, "\n"));) {
        char *found = strstr(line, old);
        if (found)
            g_string_append_printf(all, "%.*s%s%s/%s\n", (int)(found - line), line, lead,
                                   place_root(), found + strlen(old));
        else if (*line)
            g_string_append_printf(all, "%s\n", line);
    }
}

void coverage_add_files(Coverage *coverage, const char *trace, const char *converted,
                        const char *root) {
    add_moved(coverage->trace, trace, "SF:", root);
    add_moved(coverage->converted, converted, "\t", root);
}

static bool draw(const char *info, const char *pages, GError **error) {
    /* genhtml cannot shorten the path of a file that lies right in the prefix. */
    g_autofree char *prefix = g_path_get_dirname(place_root());
    const char *command[] = {"genhtml",
                             "--quiet",
                             "--show-details",
                             "--legend",
                             "--title",
                             "irmatrix",
                             "--prefix",
                             prefix,
                             "--ignore-errors",
                             "source",
                             "--output-directory",
                             pages,
                             info,
                             NULL};
    return run_tool(command, error);
}

/* lcov 2.5 fails on a branch that one record takes 0 times and a later one takes. It can add up
 * "-", which means never reached. */
static char *trace_for_lcov(const char *trace) {
    if (lcov_version(NULL) != 205)
        return g_strdup(trace);
    g_autoptr(GRegex) untaken =
        g_regex_new("^(BRDA:.*,)0$", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    return g_regex_replace(untaken, trace, -1, 0, "\\1-", 0, NULL);
}

bool coverage_check_folder(const char *folder, GError **error) {
    return output_check(folder, "coverage.info", error) && output_check(folder, "coverage", error);
}

bool coverage_write(const Coverage *coverage, const char *folder, GError **error) {
    /* lcov would fail on an empty tracefile. */
    if (!strstr(coverage->trace->str, "\nDA:")) {
        print_error(
            "warning: no covered line was found; name the sources with --cover, and build C "
            "with --coverage");
        return true;
    }
    g_autofree char *info = g_build_filename(folder, "coverage.info", NULL);
    g_autofree char *pages = g_build_filename(folder, "coverage", NULL);
    g_autofree char *parts = g_build_filename(pages, "parts.info", NULL);
    g_autofree char *converted = g_build_filename(pages, "converted.tsv", NULL);
    const char *add[] = {"lcov", "--quiet", "--add-tracefile", parts, "--output-file", info, NULL};
    g_autofree char *trace = trace_for_lcov(coverage->trace->str);
    bool added = coverage_check_folder(folder, error) && folder_make(pages, error) &&
                 coverage_modes_write(coverage, pages, error) &&
                 file_write(converted, coverage->converted->str, -1, error) &&
                 file_write(parts, trace, -1, error) && run_tool(add, error);
    unlink(parts);
    return added && draw(info, pages, error);
}

bool coverage_join(const char *const *folders, const char *folder, GError **error) {
    g_autoptr(Coverage) coverage = coverage_new();
    for (; *folders; folders++) {
        g_autofree char *from = results_folder(*folders);
        g_autofree char *trace = g_build_filename(from, "coverage.info", NULL);
        g_autofree char *converted = g_build_filename(from, "coverage", "converted.tsv", NULL);
        g_autoptr(Results) results = access(trace, F_OK) == 0 ? results_read(*folders, NULL) : NULL;
        coverage_add_files(coverage, trace, converted, results ? results->info.root : NULL);
    }
    return !coverage->trace->len || coverage_write(coverage, folder, error);
}
