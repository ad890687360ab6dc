/* A unified diff, made from the edits themselves. As for patch, only a line feed ends a line. */
#include "base/array.h"
#include "rules/edit/edits.h"

enum { CONTEXT = 3 };

/* Whole old lines, and the new text that stands for them. */
typedef struct {
    Span old, now;
} Hunk;

static bool starts_line(const char *text, size_t at) {
    return at == 0 || text[at - 1] == '\n';
}

static size_t line_start(const char *text, size_t at) {
    while (!starts_line(text, at))
        at--;
    return at;
}

static size_t next_line(const char *text, size_t at) {
    at += strcspn(text + at, "\n");
    return at + (text[at] != '\0');
}

static GArray *find_blocks(const FileChange *change, const char *old) {
    GArray *blocks = g_array_new(FALSE, FALSE, sizeof(Hunk));
    size_t shift = 0; /* modulo the size of size_t */
    for (guint i = 0; i < change->edits->len; i++) {
        const Edit *edit = &g_array_index(change->edits, Edit, i);
        size_t start = line_start(old, edit->span.start);
        Hunk block = {{start}, {start + shift}};
        if (blocks->len && start <= g_array_index(blocks, Hunk, blocks->len - 1).old.end)
            block = g_array_index(blocks, Hunk, --blocks->len);
        shift += strlen(edit->text) - (edit->span.end - edit->span.start);
        size_t end = edit->span.end;
        if (!starts_line(old, end) || !starts_line(change->text, end + shift))
            end = next_line(old, end);
        block.old.end = end;
        block.now.end = end + shift;
        g_array_append_val(blocks, block);
    }
    return blocks;
}

/* Appends the lines to `out`, unless it is NULL. Returns their number. */
static int add_lines(GString *out, char sign, const char *text, Span span) {
    int count = 0;
    for (size_t at = span.start, end; at < span.end; at = end, count++) {
        end = next_line(text, at);
        if (!out)
            continue;
        g_string_append_len(g_string_append_c(out, sign), text + at, end - at);
        if (text[end - 1] != '\n')
            g_string_append(out, "\n\\ No newline at end of file\n");
    }
    return count;
}

static Span with_context(const char *text, Span span) {
    for (int i = 0; i < CONTEXT; i++)
        span = (Span){span.start ? line_start(text, span.start - 1) : 0, next_line(text, span.end)};
    return span;
}

static void add_change(GString *out, const FileChange *change) {
    const char *old = change->old ? change->old : "";
    const char *name_end = strchr(change->path, ' ') ? "\t" : "";
    g_string_append_printf(out, "--- %s%s%s\n+++ b/%s%s\n", change->old ? "a/" : "",
                           change->old ? change->path : "/dev/null", name_end, change->path,
                           name_end);
    g_autoptr(GArray) blocks = find_blocks(change, old);
    size_t done = 0;
    int old_line = 0;
    int new_line = 0;
    for (guint i = 0; i < blocks->len;) {
        size_t start = with_context(old, g_array_index(blocks, Hunk, i).old).start;
        int skipped = add_lines(NULL, ' ', old, (Span){done, start});
        g_autoptr(GString) body = g_string_new(NULL);
        int kept = 0;
        int removed = 0;
        int added = 0;
        size_t end = done = start;
        for (; i < blocks->len; i++) {
            Hunk block = g_array_index(blocks, Hunk, i);
            Span wide = with_context(old, block.old);
            if (wide.start > end)
                break;
            kept += add_lines(body, ' ', old, (Span){done, block.old.start});
            removed += add_lines(body, '-', old, block.old);
            added += add_lines(body, '+', change->text, block.now);
            done = block.old.end;
            end = wide.end;
        }
        kept += add_lines(body, ' ', old, (Span){done, end});
        done = end;
        g_string_append_printf(out, "@@ -%d,%d +%d,%d @@\n%s",
                               old_line + skipped + (kept + removed > 0), kept + removed,
                               new_line + skipped + (kept + added > 0), kept + added, body->str);
        old_line += skipped + kept + removed;
        new_line += skipped + kept + added;
    }
}

char *changes_diff(const GPtrArray *changes) {
    GString *out = g_string_new(NULL);
    EACH (FileChange, change, changes)
        add_change(out, change);
    return g_string_free(out, FALSE);
}
