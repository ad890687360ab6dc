#include "report/page/page_data.h"

#include "base/array.h"
#include "base/text.h"
#include "report/excerpt.h"

/* Failures get most of the room. Whatever is cut stays whole in the record and in logs/. */
enum { FAILED_BUDGET = 16 << 20, OTHER_BUDGET = 4 << 20, LONGEST_TEXT = 64 << 10 };

/* Stands for the case's name in a command, so that a file's cases share one text. */
#define NAME_MARK "\x01"

typedef struct {
    const Results *results;
    const char *folder;
    size_t limit[2];    /* of a text; [true] is for attempts that failed */
    json_t *texts;      /* of the block; cells refer to them by number */
    GHashTable *number; /* text -> its number + 1 */
} DetailBlock;

static bool has_failed(const Attempt *attempt) {
    return verdict_is_red(attempt->verdict) || attempt->verdict == VERDICT_FLAKY;
}

static void measure(GArray *sizes[2], const char *folder, const Attempt *attempt) {
    gsize both[] = {strlen(attempt->message), excerpt_log_size(folder, attempt)};
    g_array_append_vals(sizes[has_failed(attempt)], both, 2);
}

static void choose_limits(DetailBlock *block) {
    g_autoptr(GArray) other = g_array_new(FALSE, FALSE, sizeof(gsize));
    g_autoptr(GArray) failed = g_array_new(FALSE, FALSE, sizeof(gsize));
    GArray *sizes[] = {other, failed};
    EACH (Cell, cell, block->results->cells) {
        measure(sizes, block->folder, &cell->outcome);
        EACH (Attempt, attempt, cell->attempts)
            measure(sizes, block->folder, attempt);
    }
    block->limit[false] = excerpt_limit(other, OTHER_BUDGET, LONGEST_TEXT);
    block->limit[true] = excerpt_limit(failed, FAILED_BUDGET, LONGEST_TEXT);
}

/* Takes the text, and leaves out the key if there is none. */
static void put_text(DetailBlock *block, json_t *object, const char *key, char *taken) {
    g_autofree char *text = taken;
    if (!text || !*text)
        return;
    size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(block->number, text));
    if (!number) {
        json_array_append_new(block->texts, json_text(text));
        number = json_array_size(block->texts);
        g_hash_table_insert(block->number, g_steal_pointer(&text), GSIZE_TO_POINTER(number));
    }
    json_object_set_new(object, key, json_integer((json_int_t)number - 1));
}

static char *printable(const char *text) {
    return text ? text_printable(text, -1) : NULL;
}

static json_t *attempt_json(DetailBlock *block, const Attempt *attempt) {
    size_t limit = block->limit[has_failed(attempt)];
    json_t *object = json_pack("{si sf}", "v", attempt->verdict, "s", attempt->seconds);
    put_text(block, object, "message", excerpt_text(attempt->message, limit));
    put_text(block, object, "log", excerpt_log(block->folder, attempt, limit));
    put_text(block, object, "url",
             attempt->log ? g_uri_escape_string(attempt->log, "/", FALSE) : NULL);
    if (attempt->line)
        json_object_set_new(object, "line", json_integer(attempt->line));
    return object;
}

static char *command_for(const Results *results, const Cell *cell) {
    g_autofree char *command = results_rerun_command(results, cell);
    char *name = *cell->name ? strstr(command, cell->name) : NULL;
    if (!name)
        return g_steal_pointer(&command);
    *name = '\0';
    return g_strconcat(command, NAME_MARK, name + strlen(cell->name), NULL);
}

static json_t *cell_json(DetailBlock *block, const Cell *cell) {
    json_t *object = attempt_json(block, &cell->outcome);
    put_text(block, object, "run", command_for(block->results, cell));
    put_text(block, object, "cause", printable(finding_list_first(cell->findings)->summary));
    put_text(block, object, "cure", printable(finding_list_first(cell->findings)->cure));
    put_text(block, object, "rule", printable(cell->rule));
    put_text(block, object, "placed", printable(cell->placed_by));
    put_text(block, object, "note", printable(cell->note));
    if (cell->difference)
        json_object_set(object, "difference", cell->difference);
    if (cell->attempts) {
        json_t *attempts = json_array();
        EACH (Attempt, attempt, cell->attempts)
            json_array_append_new(attempts, attempt_json(block, attempt));
        json_object_set_new(object, "attempts", attempts);
    }
    return object;
}

void page_add_details(GString *page, const Summary *summary, const char *folder) {
    g_autoptr(GHashTable) number = table_by_string(NULL);
    DetailBlock block = {.results = summary->results, .folder = folder, .number = number};
    choose_limits(&block);
    const GPtrArray *rows = summary->matrix->rows;
    for (guint first = 0; first < rows->len; first += ROWS_IN_BLOCK) {
        g_hash_table_remove_all(number);
        block.texts = json_array();
        json_t *details = json_array();
        for (guint i = first; i < MIN(rows->len, first + ROWS_IN_BLOCK); i++) {
            json_t *cells = json_array();
            EACH (Cell, cell, ((Row *)rows->pdata[i])->cells)
                json_array_append_new(cells, cell_json(&block, cell));
            json_array_append_new(details, cells);
        }
        page_add_element(page, text_interned("details-%u", first / ROWS_IN_BLOCK),
                         json_pack("{so so}", "texts", block.texts, "rows", details));
    }
}
