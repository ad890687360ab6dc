#include "runner/adapters/cmocka_hook/hook.h"

#include <fnmatch.h>
#include <irmatrix.h>
#include <stdbool.h>
#include <stdio.h>

static struct irmatrix_mark *marks;
static size_t mark_count;
static const char *run_filter;
static const char *skip_filter;

/* A program knows the fields that its irmatrix.h had; any later ones are left empty. */
void irmatrix_receive_sized_mark(const struct irmatrix_mark *mark, size_t size);
void irmatrix_receive_sized_mark(const struct irmatrix_mark *mark, size_t size) {
    marks = reallocarray(marks, mark_count + 1, sizeof *marks); // NOLINT: abort follows a failure
    if (!marks)
        abort();
    marks[mark_count] = (struct irmatrix_mark){0};
    memcpy(&marks[mark_count++], mark, size < sizeof *mark ? size : sizeof *mark);
}

/* The program's own filters shape the list. cmocka never sees them, so it runs what is picked. */
void cmocka_set_test_filter(const char *pattern) {
    run_filter = pattern;
}

void cmocka_set_skip_filter(const char *pattern) {
    skip_filter = pattern;
}

static bool is_filtered_out(const char *name) {
    return (run_filter && fnmatch(run_filter, name, 0) != 0) ||
           (skip_filter && fnmatch(skip_filter, name, 0) == 0);
}

/* Prints the format, with each %s replaced by a text that is escaped for a JSON string. */
static void put(FILE *out, const char *format, ...) {
    va_list texts;
    va_start(texts, format);
    for (; *format; format++) {
        if (*format != '%') {
            fputc(*format, out);
            continue;
        }
        format++;
        for (const unsigned char *at = va_arg(texts, const unsigned char *); at && *at; at++)
            fprintf(out, *at < ' ' || *at == '"' || *at == '\\' ? "\\u%04x" : "%c", *at);
    }
    va_end(texts);
}

static void put_mark(FILE *out, const struct irmatrix_mark *mark) {
    fprintf(out, "{\"line\":%d,", mark->line);
    put(out, "\"match\":\"%s\",", mark->match);
    put(out, "\"kind\":\"%s\",\"file\":\"%s\",\"verdict\":\"%s\",\"reason\":\"%s", mark->kind,
        mark->file, mark->verdict, mark->reason);
    size_t mode_count = 0;
    for (; mode_count < sizeof mark->modes / sizeof *mark->modes && mark->modes[mode_count];
         mode_count++)
        put(out, mode_count ? ", %s" : "runs only in %s", mark->modes[mode_count]);
    put(out, "\",\"conditions\":[");
    for (size_t i = 0; i < mode_count; i++)
        put(out, i ? ",%s" : "[\"mode=%s", mark->modes[i]);
    if (mode_count)
        put(out, "\"]");
    if (mark->mode)
        put(out, "[\"mode=%s\"]", mark->mode);
    if (mark->platform)
        put(out, mark->mode ? ",[\"platform=%s\"]" : "[\"platform=%s\"]", mark->platform);
    put(out, "]}");
}

void hook_list(const Group *group, const char *report) {
    FILE *out = fopen(report, "ae");
    if (!out)
        abort();
    for (const struct CMUnitTest *test = group->tests; test < group->tests + group->count; test++) {
        if (!test->name || !test->test_func || is_filtered_out(test->name))
            continue;
        put(out, "{\"name\":\"%s.%s\",\"group\":\"%s\",\"marks\":[", group->name, test->name,
            group->name);
        bool first = true;
        for (size_t i = 0; i < mark_count; i++) {
            if (marks[i].test == test->test_func) {
                put(out, first ? "" : ",");
                put_mark(out, &marks[i]);
                first = false;
            }
        }
        put(out, "]}\n");
    }
    if (fclose(out) != 0)
        abort();
}
