#include "report/terminal/upgrade_report.h"

#include "base/array.h"
#include "base/text.h"
#include "report/terminal/terminal.h"
#include "report/terminal/terminal_style.h"

#include "base/places.h"
#include "record/output.h"
#include "record/views/matrix.h"
#include "record/views/reach.h"
#include "report/terminal/step_suggestions.h"
#include <stdio.h>

/* These keep a first report on one or two screens. */
enum { MAX_ITEMS = 10, MAX_SUSPECT_KINDS = 30, MAX_EARLIER = 3, ROW_CHARACTERS = 160 };

static guint count_cases(const Breaks *breaks, bool only_failures) {
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    EACH (Break, broken, breaks->breaks)
        if (!only_failures || !broken->cell->differs ||
            changed_calls_find(broken->cell->calls, CALL_BREAKS))
            g_ptr_array_extend(cells, broken->cases, NULL, NULL);
    return cells_count_cases(cells);
}

guint breaks_count_cases(const Breaks *breaks) {
    return count_cases(breaks, false);
}

char *upgrade_headline(const Breaks *breaks) {
    guint passed = cells_count_cases(breaks->passed);
    guint broken = count_cases(breaks, true);
    guint changed = breaks_count_cases(breaks) - broken;
    guint untested = cells_count_cases(breaks->untested);
    if (!passed)
        return g_strdup_printf("No case passes on %s", breaks->from);
    if (passed == 1)
        return g_strdup_printf("The one case that passes on %s %s on %s", breaks->from,
                               broken     ? "breaks"
                               : changed  ? "computes other values"
                               : untested ? "is not tried in full"
                                          : "does not break",
                               breaks->to);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%u of the %u cases that pass on %s break%s on %s", broken, passed,
                    breaks->from, broken == 1 ? "s" : "", breaks->to);
    if (changed)
        g_string_append_printf(text, ", and %u compute%s other values", changed,
                               changed == 1 ? "s" : "");
    if (untested)
        g_string_append_printf(text, "; %u %s not tried in full", untested,
                               untested == 1 ? "is" : "are");
    return g_string_free(text, FALSE);
}

static void print_cases(const GPtrArray *cases, bool verbose) {
    for (guint i = 0; i < (verbose ? cases->len : MIN(cases->len, 1)); i++) {
        guint more = verbose ? 0 : cases->len - 1;
        g_autofree char *text = g_strdup_printf("%s and %u more", (char *)cases->pdata[i], more);
        terminal_field(i ? "" : "Cases", more ? text : cases->pdata[i]);
    }
}

static bool is_edited(const WorkItem *item) {
    return json_object_get(item->edit, "edit") != NULL;
}

char *upgrade_edits_text(const Results *results) {
    if (!results->edits)
        return NULL;
    int edits = (int)json_get_integer(results->edits, "edits");
    int files = (int)json_get_integer(results->edits, "files");
    const char *after = json_get_string(results->edits, "after");
    if (!edits || !after)
        return g_strdup("There is no edit to make");
    return g_strdup_printf("%s %d edit%s in %d file%s, %c%s",
                           json_get_bool(results->edits, "applied") ? "After" : "With the patch's",
                           edits, text_plural(edits), files, text_plural(files),
                           g_ascii_tolower(*after), after + 1);
}

static void print_edited_suspects(const GPtrArray *items) {
    bool is_first = true;
    EACH (WorkItem, item, items) {
        if (item->kind != WORK_SUSPECT || !is_edited(item))
            continue;
        if (is_first)
            style_heading("Edits that were seen only in the source");
        is_first = false;
        terminal_suspect(item);
    }
}

static void print_breaks(const Results *results, const GPtrArray *items, bool verbose) {
    guint count = 0;
    EACH (WorkItem, item, items) {
        if (item->kind == WORK_SUSPECT || (json_get_bool(item->edit, "is_gone") && !verbose) ||
            (!verbose && !is_edited(item) && (item->kind == WORK_BENIGN || ++count > MAX_ITEMS)))
            continue;
        terminal_work_item(results, item);
        print_cases(item->cases, verbose);
        if (verbose)
            terminal_example(item);
    }
    if (count > MAX_ITEMS && !verbose)
        printf("\n... and %u more lines, which the page has; -v prints them\n", count - MAX_ITEMS);
}

/* A row of a short table: a place, and a text that is cut to fit. */
static void print_row(CodeSpan place, guint others, const char *text) {
    g_autofree char *more = g_strdup_printf(" (+%u)", others);
    g_autofree char *cut =
        g_strndup(text, g_utf8_strlen(text, -1) > ROW_CHARACTERS
                            ? (size_t)(g_utf8_offset_to_pointer(text, ROW_CHARACTERS) - text)
                            : strlen(text));
    style_printf(STYLE_BOLD, "  %s:%d", place.file, MAX(place.line, 1));
    style_print(STYLE_DIM, 0, others ? more : "");
    fputs("  ", stdout);
    style_print(STYLE_PLAIN, 0, cut);
    puts(strlen(cut) < strlen(text) ? "..." : "");
}

static void print_benign(const GPtrArray *items) {
    guint count = 0;
    EACH (WorkItem, item, items) {
        if (item->kind != WORK_BENIGN || ++count > MAX_EARLIER)
            continue;
        if (count == 1)
            style_heading("Benign: an integer becomes wider, and nothing was seen to depend on it");
        print_row(item->finding.span, 0, item->finding.source ? item->finding.source : "");
    }
    if (count > MAX_EARLIER)
        printf("  ... and %u more; -v lists them\n", count - MAX_EARLIER);
}

static bool is_beside_the_product(const WorkItem *item) {
    return g_regex_match_simple("^[^/]*(demo|example|test|doc|bench)[^/]*/",
                                item->finding.span.file, G_REGEX_RAW, 0);
}

static int product_first(const void *a, const void *b) {
    return is_beside_the_product(*(WorkItem *const *)a) -
           is_beside_the_product(*(WorkItem *const *)b);
}

/* Arrays of the suspects that have one cause. */
static GPtrArray *group_suspects(const GPtrArray *items) {
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_cause = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) suspects = g_ptr_array_new();
    EACH (WorkItem, item, items)
        if (item->kind == WORK_SUSPECT && !is_edited(item))
            g_ptr_array_add(suspects, item);
    g_ptr_array_sort(suspects, product_first);
    EACH (WorkItem, item, suspects) {
        GPtrArray *group = g_hash_table_lookup(by_cause, item->finding.summary);
        if (!group) {
            group = g_ptr_array_new();
            g_ptr_array_add(groups, group);
            g_hash_table_insert(by_cause, (char *)item->finding.summary, group);
        }
        g_ptr_array_add(group, item);
    }
    return groups;
}

static void print_suspects(const GPtrArray *items, bool verbose) {
    g_autoptr(GPtrArray) groups = group_suspects(items);
    if (groups->len)
        style_heading("Suspects, seen only in the source ('irmatrix scan' and the page list each, "
                      "with its cure)");
    for (guint i = 0; i < (verbose ? groups->len : MIN(groups->len, MAX_SUSPECT_KINDS)); i++) {
        const GPtrArray *group = groups->pdata[i];
        const WorkItem *first = group->pdata[0];
        if (!verbose) {
            print_row(first->finding.span, group->len - 1, first->finding.summary);
            continue;
        }
        EACH (WorkItem, item, group)
            terminal_suspect(item);
    }
    if (groups->len > MAX_SUSPECT_KINDS && !verbose)
        printf("  ... and %u more kinds\n", groups->len - MAX_SUSPECT_KINDS);
}

/* A line that was mended for the new Paddle alone fails on the old, and hides the next one. */
static void print_other_failures(const Results *results, const Breaks *breaks) {
    g_autoptr(GPtrArray) moved = g_ptr_array_new();
    EACH (Cell, cell, breaks->failed) {
        Column column = {breaks->to, cell->column.mode, cell->column.to_static};
        const Cell *now = results_find(results, cell->file, cell->name, column);
        if (now && cell_has_failed(now) &&
            (now->outcome.site.file != cell->outcome.site.file ||
             now->outcome.site.line != cell->outcome.site.line))
            g_ptr_array_add(moved, cell);
    }
    if (moved->len)
        printf("  On the new Paddle, %u of them stop at another line; the page shows where.\n",
               cells_count_cases(moved));
}

static void print_earlier_failures(const Breaks *breaks, bool verbose) {
    g_autoptr(GPtrArray) items = work_list_of_cells(breaks->failed);
    guint count = cells_count_cases(breaks->failed);
    if (count)
        style_heading("Failing before the upgrade, on %s: %u case%s", breaks->from, count,
                      text_plural(count));
    for (guint i = 0; i < (verbose ? items->len : MIN(items->len, MAX_EARLIER)); i++) {
        const WorkItem *item = items->pdata[i];
        g_autofree char *error = attempt_headline(&((Cell *)item->cells->pdata[0])->outcome);
        print_row(item->finding.span, item->cases->len - 1, error);
    }
    if (items->len > MAX_EARLIER && !verbose)
        printf("  ... and %u more lines\n", items->len - MAX_EARLIER);
}

static void print_left_out(const Cell *cell, const Cell *reason) {
    g_autofree char *id = cell_id(cell);
    g_autofree char *headline = reason ? attempt_headline(&reason->outcome) : NULL;
    style_printf(STYLE_BOLD, "  %s", id);
    if (!reason)
        puts("  it is no case there");
    else if (reason->does_less)
        style_line(STYLE_PLAIN, "  %s", reason->note ? reason->note : headline);
    else
        style_line(STYLE_PLAIN, "  %s: %s", verdict_name(reason->outcome.verdict), headline);
}

static void print_untested(const Results *results, const Breaks *breaks, bool verbose) {
    guint count = cells_count_cases(breaks->untested);
    if (count)
        style_heading("Passing on %s, but skipped or not run on %s: %u case%s", breaks->from,
                      breaks->to, count, text_plural(count));
    g_autoptr(GHashTable) shown = table_by_string(NULL);
    cells_sort(breaks->untested);
    EACH (Cell, cell, breaks->untested) {
        if ((g_hash_table_size(shown) == MAX_ITEMS && !verbose) ||
            !g_hash_table_add(shown, cell_id(cell)))
            continue;
        Column column = {breaks->to, cell->column.mode, cell->column.to_static};
        const Cell *now = results_find(results, cell->file, cell->name, column);
        column.to_static = NULL;
        print_left_out(cell, now ? now : results_find(results, cell->file, "", column));
    }
    if (count > g_hash_table_size(shown))
        printf("  ... and %u more; -v lists them\n", count - g_hash_table_size(shown));
}

static void print_blocked(const Results *results, const Breaks *breaks) {
    bool is_first = true;
    EACH (Cell, cell, results->cells) {
        if (cell->column.paddle != breaks->from || !cell->outcome.blocked_by)
            continue;
        if (is_first)
            style_heading("Not run on %s, and so not checked", breaks->from);
        is_first = false;
        print_left_out(cell, cell);
    }
}

/* A missing module of one of the project's own packages is most often one that a build makes. */
static void print_missing_modules(const Breaks *breaks) {
    g_autoptr(GRegex) missing = g_regex_new("No module named '((\\w+)[\\w.]*)'", 0, 0, NULL);
    g_autofree char *own = NULL;
    g_autoptr(GPtrArray) others = array_of_strings();
    EACH (Cell, cell, breaks->failed) {
        g_autofree char *error = attempt_headline(&cell->outcome);
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(missing, error, 0, &match))
            continue;
        g_autofree char *package = g_match_info_fetch(match, 2);
        if (place_is(package, G_FILE_TEST_EXISTS) &&
            (place_is("setup.py", G_FILE_TEST_EXISTS) ||
             place_is("pyproject.toml", G_FILE_TEST_EXISTS)))
            own = own ? own : g_match_info_fetch(match, 1);
        else if (!g_str_equal(package, "paddle") && !array_has_string(others, package))
            g_ptr_array_add(others, g_steal_pointer(&package));
    }
    if (own)
        printf(
            "The project's own %s is missing. If installing the project builds it, add: --with .\n",
            own);
    g_autofree char *names = array_join(others, ", ");
    if (others->len)
        printf("Add --with PACKAGE for the packages that provide: %s\n", names);
}

bool upgrade_print(const Results *results, bool verbose) {
    g_autoptr(Breaks) breaks = results->info.kind == RUN_UPGRADE ? breaks_new(results) : NULL;
    if (!breaks)
        return false;
    g_autoptr(GPtrArray) items = work_list_of_upgrade(results, breaks);
    print_breaks(results, items, verbose);
    if (!verbose)
        print_benign(items);
    print_edited_suspects(items);
    print_suspects(items, verbose);
    print_earlier_failures(breaks, verbose);
    print_other_failures(results, breaks);
    print_blocked(results, breaks);
    print_untested(results, breaks, verbose);
    terminal_values(results, verbose);
    g_autofree char *headline = upgrade_headline(breaks);
    putchar('\n');
    g_autofree char *edits = upgrade_edits_text(results);
    if (edits)
        printf("%s.\n", headline);
    style_print(run_judge(results) == EXIT_GREEN ? STYLE_GREEN : STYLE_RED, 0,
                edits ? edits : headline);
    puts(".");
    if (!breaks->passed->len && breaks->failed->len)
        puts(results->info.settings.steps ? "Make the steps work there first."
                                          : "Make the tests pass there first.");
    print_missing_modules(breaks);
    if (!breaks->passed->len && !results->info.settings.steps)
        step_suggestions_print(&results->info, breaks->failed->len > 0);
    return true;
}

static json_t *case_ids(const GPtrArray *cells) {
    g_autoptr(GHashTable) seen = table_by_string(NULL);
    json_t *ids = json_array();
    EACH (Cell, cell, cells) {
        g_autofree char *id = cell_id(cell);
        if (g_hash_table_add(seen, g_strdup(id)))
            json_array_append_new(ids, json_text(id));
    }
    return ids;
}

bool upgrade_write_json(const Results *results, const char *folder, GError **error) {
    g_autoptr(Breaks) breaks = breaks_new(results);
    g_autoptr(GPtrArray) items = work_list_of_upgrade(results, breaks);
    g_autoptr(json_t) whole = work_list_to_json(items);
    g_autoptr(ReachTable) reach = reach_table_new(results);
    json_object_set_new(
        whole, "reach",
        reach ? json_pack("{si si}", "calls", reach->whole.calls, "run", reach->whole.run)
              : json_null());
    json_object_set_new(whole, "not_replayed",
                        reach ? json_integer(reach->whole.run - reach->whole.replayed)
                              : json_null());
    json_object_set_new(whole, "failed_before", case_ids(breaks->failed));
    json_object_set_new(whole, "untested", case_ids(breaks->untested));
    g_autofree char *text = json_dumps(whole, JSON_INDENT(1));
    return output_write(folder, "upgrade.json", text, -1, error);
}
