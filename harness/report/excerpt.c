#include "report/excerpt.h"

#include "base/array.h"
#include "base/text.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SHORTEST_USEFUL = 200 };

static bool fits(const GArray *sizes, size_t limit, size_t budget) {
    size_t total = 0;
    for (guint i = 0; i < sizes->len; i++)
        total += MIN(g_array_index(sizes, gsize, i), limit);
    return total <= budget;
}

size_t excerpt_limit(const GArray *sizes, size_t budget, size_t most) {
    size_t limit = most;
    while (limit && !fits(sizes, limit, budget))
        limit = limit * 3 / 4;
    return limit;
}

char *excerpt_text(const char *text, size_t limit) {
    g_autofree char *printable = text_printable(text, -1);
    return text_clip(printable, MAX(limit, SHORTEST_USEFUL));
}

char *excerpt_failure(const Cell *cell, size_t limit) {
    const char *message = cell->outcome.message;
    g_autofree char *first = text_first_line(message);
    g_autoptr(GString) whole = g_string_new(first);
    EACH (Finding, finding, cell->findings) {
        if (finding != cell->findings->pdata[0] && finding->span.file)
            g_string_append_printf(whole, "\nAlso at %s:%d", finding->span.file,
                                   finding->span.line);
        if (finding->summary)
            g_string_append_printf(whole, "\nCause: %s", finding->summary);
        if (finding->cure)
            g_string_append_printf(whole, "\nCure: %s", finding->cure);
    }
    return excerpt_text(g_string_append(whole, message + strlen(first))->str, limit);
}

/* A folder may come from elsewhere: a link must not draw another file into a report. */
size_t excerpt_log_size(const char *folder, const Attempt *attempt) {
    if (!attempt->log)
        return 0;
    g_autofree char *path = g_build_filename(folder, attempt->log, NULL);
    struct stat status;
    return lstat(path, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
}

static char *read_part(int file, size_t offset, size_t length) {
    g_autofree char *bytes = g_malloc(length);
    ssize_t got = pread(file, bytes, length, (off_t)offset);
    return text_printable(bytes, MAX(got, 0));
}

char *excerpt_log(const char *folder, const Attempt *attempt, size_t limit) {
    size_t size = limit ? excerpt_log_size(folder, attempt) : 0;
    if (!size || (size > limit && limit < SHORTEST_USEFUL))
        return NULL;
    g_autofree char *path = g_build_filename(folder, attempt->log, NULL);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return NULL;
    /* The end of a log is where a failure shows, so it gets the larger share. */
    size_t head_size = size <= limit ? size : limit / 4;
    g_autofree char *head = read_part(file, 0, head_size);
    g_autofree char *tail =
        size <= limit ? NULL : read_part(file, size - (limit - head_size), limit - head_size);
    close(file);
    if (!tail)
        return g_steal_pointer(&head);
    return g_strdup_printf("%s\n[... %zu bytes left out ...]\n%s", head, size - limit, tail);
}
