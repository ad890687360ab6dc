#include "report/ci/ci.h"

#include "base/array.h"
#include "base/files.h"
#include "base/text.h"
#include "report/excerpt.h"

#include <xxhash.h>

/* GitLab ignores a file of 30 MB or more, so texts get what the test cases themselves leave. */
enum { FILE_LIMIT = 30 * 1000 * 1000, TEXT_BUDGET = 12 << 20, LONGEST_TEXT = 32 << 10 };

typedef enum { PASSED, FAILURE, ERROR, SKIPPED, KIND_COUNT } JunitKind;

typedef struct {
    guint count[KIND_COUNT];
    double seconds;
} Totals;

typedef struct {
    const Results *results;
    const char *folder;
    size_t limit;      /* of each message and log; 0 leaves them out */
    GHashTable *names; /* the digests of those so far */
    GString *suites;
    Totals totals;
} Writer;

static void add_attribute(GString *xml, const char *name, const char *value) {
    g_autofree char *shown = text_one_line(value);
    g_autofree char *escaped = g_markup_escape_text(shown, -1);
    g_string_append_printf(xml, " %s=\"%s\"", name, escaped);
}

static void add_element(GString *xml, const char *tag, const char *printable) {
    g_autofree char *escaped = printable ? g_markup_escape_text(printable, -1) : NULL;
    if (escaped)
        g_string_append_printf(xml, "<%s>%s</%s>", tag, escaped, tag);
}

static void add_totals(GString *xml, const Totals *totals) {
    const guint *count = totals->count;
    g_string_append_printf(
        xml, " tests=\"%u\" failures=\"%u\" errors=\"%u\" skipped=\"%u\" time=\"%.3f\">\n",
        count[PASSED] + count[FAILURE] + count[ERROR] + count[SKIPPED], count[FAILURE],
        count[ERROR], count[SKIPPED], totals->seconds);
}

static JunitKind kind_of_failure(Verdict verdict) {
    return verdict == VERDICT_FAIL || verdict == VERDICT_XPASS || verdict == VERDICT_FLAKY ? FAILURE
                                                                                           : ERROR;
}

static JunitKind kind_of(const Results *results, const Cell *cell) {
    Verdict verdict = cell->outcome.verdict;
    if (results_is_red(results, cell))
        return kind_of_failure(verdict);
    return verdict_is_pass(verdict) ? PASSED : SKIPPED;
}

static void open_outcome(GString *xml, const char *tag, const Attempt *attempt, const char *lead) {
    g_autofree char *cause = attempt_headline(attempt);
    g_autofree char *message = g_strconcat(lead, cause, NULL);
    g_string_append_printf(xml, "<%s", tag);
    add_attribute(xml, "type", verdict_name(attempt->verdict));
    add_attribute(xml, "message", message);
    g_string_append_c(xml, '>');
}

static void add_failure(const Writer *writer, GString *xml, const Cell *cell, const char *tag) {
    open_outcome(xml, tag, &cell->outcome, "");
    if (writer->limit) {
        g_autofree char *message = excerpt_failure(cell, writer->limit);
        g_autofree char *command = results_rerun_command(writer->results, cell);
        g_autofree char *text = g_markup_printf_escaped("%s\n\nRerun: %s", message, command);
        g_string_append(xml, text);
    }
    g_string_append_printf(xml, "</%s>", tag);
    g_autofree char *log = excerpt_log(writer->folder, &cell->outcome, writer->limit);
    add_element(xml, "system-out", log);
}

/* Surefire's elements, which Jenkins reads: the red attempts other than the one reported. */
static void add_retries(const Writer *writer, GString *xml, const Cell *cell, JunitKind kind) {
    static const char *const tags[][2] = {{"flakyFailure", "flakyError"},
                                          {"rerunFailure", "rerunError"}};
    bool reported = kind == PASSED;
    EACH (Attempt, attempt, cell->attempts) {
        if (!verdict_is_red(attempt->verdict))
            continue;
        if (!reported && g_str_equal(attempt->message, cell->outcome.message)) {
            reported = true;
            continue;
        }
        const char *tag = tags[kind != PASSED][kind_of_failure(attempt->verdict) == ERROR];
        g_autofree char *trace = excerpt_text(attempt->message, writer->limit);
        open_outcome(xml, tag, attempt, "");
        add_element(xml, "stackTrace", writer->limit ? trace : NULL);
        g_string_append_printf(xml, "</%s>", tag);
    }
}

/* Readers keep one of two equal names, and spelling out control characters can make two equal. */
static char *unique_name(Writer *writer, const Cell *cell) {
    g_autofree char *id = cell_id(cell);
    g_autofree char *full = g_strdup_printf("%s [%s]", id, column_name(cell->column));
    g_autofree char *shown = text_one_line(full);
    char *name = g_strdup(shown);
    for (int number = 2;
         !g_hash_table_add(writer->names, GSIZE_TO_POINTER(XXH64(name, strlen(name), 0)));
         number++) {
        g_free(name);
        name = g_strdup_printf("%s #%d", shown, number);
    }
    return name;
}

/* Jenkins makes its tree of packages from the dots. */
static char *class_name(const char *file) {
    size_t length = strlen(file) - (g_str_has_suffix(file, ".py")  ? 3
                                    : g_str_has_suffix(file, ".c") ? 2
                                                                   : 0);
    return g_strdelimit(g_strdelimit(g_strndup(file, length), ".", '_'), "/", '.');
}

static void add_case(Writer *writer, GString *xml, const Cell *cell, Totals *totals) {
    JunitKind kind = kind_of(writer->results, cell);
    Verdict verdict = cell->outcome.verdict;
    totals->count[kind]++;
    totals->seconds += cell->outcome.seconds;
    g_autofree char *class = class_name(cell->file);
    g_string_append(xml, "<testcase");
    add_attribute(xml, "classname", class);
    g_autofree char *name = unique_name(writer, cell);
    add_attribute(xml, "name", name);
    Frame site = cell->outcome.site;
    if (kind == FAILURE || kind == ERROR)
        add_attribute(xml, "file", site.file ? site.file : cell->file);
    if ((kind == FAILURE || kind == ERROR) && site.file)
        g_string_append_printf(xml, " line=\"%d\"", site.line);
    bool is_empty = kind == PASSED && !cell->attempts;
    g_string_append_printf(xml, " time=\"%.3f\"%s", cell->outcome.seconds, is_empty ? "/>\n" : ">");
    if (is_empty)
        return;
    if (kind == SKIPPED) {
        g_autofree char *lead =
            g_strconcat(verdict_is_red(verdict) ? "known " : "", verdict_name(verdict), ": ", NULL);
        open_outcome(xml, "skipped", &cell->outcome, *cell->outcome.message ? lead : "");
        g_string_append(xml, "</skipped>");
    } else {
        if (kind != PASSED)
            add_failure(writer, xml, cell, kind == FAILURE ? "failure" : "error");
        add_retries(writer, xml, cell, kind);
    }
    g_string_append(xml, "</testcase>\n");
}

static void add_suite(Writer *writer, const char *name, const GString *cases, Totals totals) {
    g_string_append(writer->suites, "<testsuite");
    add_attribute(writer->suites, "name", name);
    add_totals(writer->suites, &totals);
    g_string_append_len(writer->suites, cases->str, (gssize)cases->len);
    g_string_append(writer->suites, "</testsuite>\n");
    for (JunitKind kind = 0; kind < KIND_COUNT; kind++)
        writer->totals.count[kind] += totals.count[kind];
    writer->totals.seconds += totals.seconds;
}

/* Readers know nothing of exit statuses, so a broken run is a test case of its own. */
static void add_trouble(Writer *writer, const char *trouble) {
    g_autoptr(GString) xml = g_string_new("<testcase classname=\"irmatrix\" name=\"run\"><error");
    add_attribute(xml, "message", trouble);
    g_string_append(xml, "/></testcase>\n");
    add_suite(writer, "irmatrix", xml, (Totals){.count[ERROR] = 1});
}

static GString *render(const Summary *summary, const char *folder, size_t limit) {
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    Writer writer = {summary->results, folder, limit, names, g_string_new(NULL)};
    if (summary->trouble)
        add_trouble(&writer, summary->trouble);
    const GPtrArray *rows = summary->matrix->rows;
    guint i = 0;
    for (const Row *first; (first = array_at(rows, i));) {
        const char *file = first->file;
        g_autoptr(GString) cases = g_string_new(NULL);
        Totals totals = {0};
        for (const Row *row; (row = array_at(rows, i)) && row->file == file; i++)
            EACH (Cell, cell, row->cells)
                add_case(&writer, cases, cell, &totals);
        add_suite(&writer, file, cases, totals);
    }
    g_autoptr(GString) head =
        g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"irmatrix\"");
    add_totals(head, &writer.totals);
    return g_string_append(g_string_prepend(writer.suites, head->str), "</testsuites>\n");
}

static GArray *text_sizes(const Summary *summary, const char *folder) {
    GArray *sizes = g_array_new(FALSE, FALSE, sizeof(gsize));
    EACH (Cell, cell, summary->results->cells) {
        if (!results_is_red(summary->results, cell) && !cell->attempts)
            continue;
        gsize both[] = {strlen(cell->outcome.message), excerpt_log_size(folder, &cell->outcome)};
        g_array_append_vals(sizes, both, 2);
        EACH (Attempt, attempt, cell->attempts)
            g_array_append_vals(sizes, &(gsize){strlen(attempt->message)}, 1);
    }
    return sizes;
}

bool junit_write(const Summary *summary, const char *folder, const char *path, GError **error) {
    g_autoptr(GArray) sizes = text_sizes(summary, folder);
    size_t limit = excerpt_limit(sizes, TEXT_BUDGET, LONGEST_TEXT);
    g_autoptr(GString) xml = render(summary, folder, limit);
    while (xml->len >= FILE_LIMIT && limit) {
        limit = limit > 1024 ? limit / 8 : 0;
        g_string_free(xml, TRUE);
        xml = render(summary, folder, limit);
    }
    if (xml->len >= FILE_LIMIT)
        print_error("%s is over the 30 MB that GitLab reads; give it each --shard's file instead",
                    path);
    return file_write(path, xml->str, (gssize)xml->len, error);
}
