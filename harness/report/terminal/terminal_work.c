#include "report/terminal/terminal.h"

#include "base/files.h"
#include "base/places.h"
#include "base/text.h"
#include "report/terminal/terminal_style.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { LABEL_WIDTH = 9, SOURCE_BYTES = 200, MIN_WIDTH = 40 };

/* On a terminal the text is wrapped at spaces. Elsewhere it stays one line, for grep. */
static void print_wrapped(const char *text) {
    struct winsize window = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &window);
    long room = window.ws_col >= MIN_WIDTH ? window.ws_col - LABEL_WIDTH - 1 : G_MAXINT;
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    long used = 0;
    for (char **word = words; *word; word++) {
        long width = g_utf8_strlen(*word, -1);
        bool wraps = used && used + 1 + width > room;
        printf("%s%*s", wraps ? "\n" : "", wraps ? LABEL_WIDTH : word != words, "");
        style_print(STYLE_PLAIN, 0, *word);
        used = (wraps ? 0 : used + 1) + width;
    }
    putchar('\n');
}

void terminal_field(const char *label, const char *text) {
    if (!text)
        return;
    fputs("  ", stdout);
    style_print(g_str_equal(label, "Cure") ? STYLE_GREEN : STYLE_DIM, 2 - LABEL_WIDTH, label);
    print_wrapped(text);
}

static void print_place(CodeSpan place) {
    g_autofree char *absolute = place_absolute(place.file);
    g_autofree char *working = getcwd(NULL, 0);
    g_autofree char *path = path_relative(absolute, working ? working : "/");
    style_printf(STYLE_BOLD, place.line ? "%s:%d" : "%s", path, place.line);
}

static void print_source(const char *source) {
    g_autofree char *clipped = source ? text_clip(source, SOURCE_BYTES) : NULL;
    terminal_field("Code", clipped ? g_strdelimit(clipped, "\n", ' ') : NULL);
}

static void print_cause(const Finding *finding, bool says_unknown) {
    if (finding->id || says_unknown)
        terminal_field("Cause", finding->id ? finding->summary : "unknown");
    if (finding->id || finding->cure)
        terminal_field("Cure", finding->cure ? finding->cure : "unknown");
    if (!finding->cure)
        terminal_field("Advice", finding->advice);
}

/* Code is never wrapped. */
static void print_code(const char *label, const char *code, bool is_diff) {
    g_auto(GStrv) lines = g_strsplit(code ? code : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        fputs("  ", stdout);
        style_print(STYLE_DIM, 2 - LABEL_WIDTH, line == lines ? label : "");
        style_line(!is_diff ? STYLE_PLAIN : **line == '+' ? STYLE_GREEN : STYLE_RED, "%s", *line);
    }
}

void terminal_example(const WorkItem *item) {
    print_code("Try", work_item_example(item), false);
}

static void print_edit(const WorkItem *item) {
    g_autofree char *text = work_item_edit_text(item);
    terminal_field("Edit", text);
    print_code("", json_get_string(item->edit, "diff"), true);
}

void terminal_work_item(const Results *results, const WorkItem *item) {
    static const char *const verbs[] = {[WORK_FAILS] = "fails",
                                        [WORK_BREAKS] = "breaks",
                                        [WORK_DIFFERS] = "changes the values of",
                                        [WORK_BENIGN] = "gives wider integers, without harm, in"};
    g_autofree char *headline = work_item_headline(item);
    bool is_error = work_item_is_error(item);
    putchar('\n');
    print_place(item->finding.span);
    style_line(item->kind == WORK_BENIGN ? STYLE_YELLOW : STYLE_RED, "  %s %u case%s",
               verbs[item->kind], item->cases->len, text_plural(item->cases->len));
    print_source(item->finding.source);
    terminal_field(is_error ? "Error" : "Found", headline);
    terminal_field("Found", work_item_found(item));
    const json_t *sides = json_object_get(work_item_difference(item), "sides");
    for (size_t i = 0; i < json_array_size(sides); i++)
        terminal_field("", json_get_string(json_array_get(sides, i), "text"));
    print_cause(&item->finding, item->kind != WORK_FAILS);
    terminal_field("Note", work_item_note(results, item));
    print_edit(item);
}

void terminal_suspect(const WorkItem *item) {
    print_place(item->finding.span);
    style_print(STYLE_YELLOW, 0, ": warning:");
    style_line(STYLE_PLAIN, " %s [%s]", item->finding.summary, item->finding.id);
    print_source(item->finding.source);
    terminal_field("Cure", item->finding.cure);
    print_edit(item);
}
