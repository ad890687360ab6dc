/* The lines that only legacy reaches, and those that only PIR reaches. */
#include "report/coverage/coverage.h"

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "base/text.h"
#include "report/page/page.h"

#include <stdio.h>

/* What is known of a line. */
enum { IN_LEGACY = 1, IN_PIR = 2, CONVERTED = 4, REACHED = 8, IS_CODE = 16 };
enum { LONGEST_FILE = 1 << 24 };

typedef struct {
    GTree *files; /* path -> GArray of one byte for each line */
    unsigned modes;
    guint code;
    guint reached;
} Lines;

static void mark(Lines *lines, GArray *file, guint64 number, unsigned flags) {
    if (!file || number >= LONGEST_FILE)
        return;
    g_array_set_size(file, MAX(file->len, number + 1));
    guint8 *line = &g_array_index(file, guint8, number);
    lines->code += (flags & ~*line & IS_CODE) != 0;
    lines->reached += (flags & ~*line & REACHED) != 0;
    *line |= flags;
}

static void read_trace(Lines *lines, const char *trace) {
    g_autofree char *copy = g_strdup(trace);
    unsigned mode = 0;
    GArray *file = NULL;
    for (char *line, *rest = copy; (line = strsep(&rest, "\n"));) {
        if (g_str_has_prefix(line, "TN:")) {
            mode = g_str_equal(line, "TN:legacy") ? IN_LEGACY
                   : g_str_equal(line, "TN:pir")  ? IN_PIR
                                                  : 0;
            lines->modes |= mode;
        } else if (g_str_has_prefix(line, "SF:") &&
                   !(file = g_tree_lookup(lines->files, line + 3))) {
            file = g_array_new(FALSE, TRUE, 1);
            g_tree_insert(lines->files, g_strdup(line + 3), file);
        } else if (g_str_has_prefix(line, "DA:")) {
            char *comma;
            guint64 number = g_ascii_strtoull(line + 3, &comma, 10);
            bool hit = *comma && g_ascii_strtoll(comma + 1, NULL, 10) > 0;
            mark(lines, file, number, IS_CODE | (hit ? REACHED | mode : 0));
        }
    }
}

static char *shown_path(const char *path) {
    g_autofree char *relative = path_relative(path, place_root());
    return text_one_line(g_str_has_prefix(relative, "../") ? path : relative);
}

/* Marks the converted bodies in covered files, and returns their list as markup. */
static GString *read_converted(Lines *lines, const char *table) {
    GString *list = g_string_new(NULL);
    g_auto(GStrv) rows = g_strsplit(table, "\n", -1);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **row = rows; *row; row++) {
        g_auto(GStrv) fields = g_strsplit(*row, "\t", 4);
        GArray *file = g_strv_length(fields) == 4 ? g_tree_lookup(lines->files, fields[3]) : NULL;
        if (!file || !g_hash_table_add(seen, *row))
            continue;
        guint64 last = MIN(g_ascii_strtoull(fields[1], NULL, 10), file->len);
        for (guint64 number = g_ascii_strtoull(fields[0], NULL, 10); number <= last; number++)
            mark(lines, file, number, CONVERTED);
        g_autofree char *path = shown_path(fields[3]);
        g_autofree char *name = text_one_line(fields[2]);
        g_autofree char *item = g_markup_printf_escaped("<p class=\"code\"><b>%s</b> %s:%s</p>\n",
                                                        name, path, fields[0]);
        g_string_append(list, item);
    }
    return list;
}

typedef struct {
    unsigned mode;
    GString *text;
    GString *markup;
    guint count;
} LineList;

/* genhtml's page of a file, as seen from its folder. */
static char *page_of(const char *path) {
    g_autofree char *prefix = g_path_get_dirname(place_root());
    g_autofree char *relative = path_relative(path, prefix);
    g_autofree char *page =
        g_strconcat(g_str_has_prefix(relative, "../") ? path + 1 : relative, ".gcov.html", NULL);
    return g_uri_escape_string(page, "/", FALSE);
}

static gboolean list_file(void *path, void *value, void *data) {
    LineList *listing = data;
    const GArray *file = value;
    g_autofree char *source = file_read(path, LONGEST_FILE, NULL, NULL);
    g_autofree char *shown = shown_path(path);
    g_autofree char *link = page_of(path);
    g_autoptr(GString) body = g_string_new(NULL);
    guint count = 0;
    char *rest = source;
    for (guint number = 1; number < file->len; number++) {
        const char *line = rest ? g_strchomp(strsep(&rest, "\n")) : "";
        if ((g_array_index(file, guint8, number) & (IN_LEGACY | IN_PIR | CONVERTED)) !=
            listing->mode)
            continue;
        count++;
        g_autofree char *code = text_printable(line, -1);
        g_autofree char *escaped = g_markup_escape_text(code, -1);
        g_string_append_printf(listing->text, "%s:%u: %s\n", shown, number, g_strchug(code));
        g_string_append_printf(body, "<a href=\"%s#%u\">%5u</a>  %s\n", link, number, number,
                               escaped);
    }
    g_autofree char *name = g_markup_escape_text(shown, -1);
    if (count)
        g_string_append_printf(listing->markup,
                               "<details open><summary class=\"code\"><b>%s</b> (%u)</summary>"
                               "<pre class=\"source\">%s</pre></details>\n",
                               name, count, body->str);
    listing->count += count;
    return FALSE;
}

static bool add_list(GString *page, const Lines *lines, unsigned mode, const char *pages,
                     guint *count, GError **error) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) markup = g_string_new(NULL);
    LineList listing = {mode, text, markup};
    g_tree_foreach(lines->files, list_file, &listing);
    *count = listing.count;
    bool legacy = mode == IN_LEGACY;
    g_string_append_printf(
        page,
        "<section class=\"card\" id=\"only-%s\"><h2>Only %s: %u line%s</h2>"
        "<p class=\"quiet\">%s</p>\n%s</section>\n",
        legacy ? "legacy" : "pir", legacy ? "legacy" : "PIR", *count, text_plural(*count),
        legacy ? "PIR never runs these: they can go with legacy IR, or they lack a PIR test."
               : "Legacy never runs these.",
        markup->str);
    g_autofree char *path =
        g_build_filename(pages, legacy ? "only-legacy.txt" : "only-pir.txt", NULL);
    return file_write(path, text->str, -1, error);
}

bool coverage_modes_write(const Coverage *coverage, const char *pages, GError **error) {
    g_autoptr(GTree) files =
        g_tree_new_full(tree_compare_strings, NULL, g_free, (GDestroyNotify)g_array_unref);
    Lines lines = {files};
    read_trace(&lines, coverage->trace->str);
    g_autoptr(GString) converted = read_converted(&lines, coverage->converted->str);
    g_autoptr(GString) page = g_string_new(modes_html);
    g_string_replace(page, "/* style */", page_css, 1);
    g_autoptr(GString) totals = g_string_new(NULL);
    g_string_printf(totals, "Coverage: %.1f%% of %u lines",
                    100.0 * lines.reached / MAX(lines.code, 1), lines.code);
    if (lines.modes == (IN_LEGACY | IN_PIR)) {
        guint legacy;
        guint pir;
        if (!add_list(page, &lines, IN_LEGACY, pages, &legacy, error) ||
            !add_list(page, &lines, IN_PIR, pages, &pir, error))
            return false;
        g_string_append_printf(totals, "; %u only in legacy, %u only in pir", legacy, pir);
    } else {
        g_string_append(page,
                        "<p class=\"card\">The lists need a run with both legacy and pir.</p>\n");
    }
    if (converted->len) {
        g_string_append_printf(page,
                               "<section class=\"card\" id=\"converted\"><h2>Converted by AST or "
                               "SOT, and left out</h2>\n%s</section>\n",
                               converted->str);
        g_string_append(totals, " (functions that AST or SOT converted are not traced)");
    }
    g_string_append(page, "</main>\n");
    puts(totals->str);
    g_autofree char *path = g_build_filename(pages, "modes.html", NULL);
    return file_write(path, page->str, -1, error);
}
