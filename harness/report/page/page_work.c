#include "report/page/page_data.h"

#include "base/array.h"
#include "base/text.h"
#include "record/views/reach.h"
#include "record/views/work_list.h"

/* upgrade.json and the record have the rest. */
enum { MAX_ITEMS = 2000, MAX_CASES = 50, TEXT_BYTES = 1000 };

static json_t *line_json(const char *text) {
    g_autofree char *clipped = text ? text_clip(text, TEXT_BYTES) : NULL;
    g_autofree char *shown = clipped ? text_one_line(clipped) : NULL;
    return json_text(shown);
}

static json_t *item_json(const Results *results, const WorkItem *item) {
    const Finding *known = &item->finding;
    g_autofree char *error = work_item_headline(item);
    const char *example = work_item_example(item);
    g_autofree char *edit = work_item_edit_text(item);
    const char *diff = json_get_string(item->edit, "diff");
    g_autofree char *shown_diff = diff ? text_printable(diff, -1) : NULL;
    g_autofree char *printable = example ? text_printable(example, -1) : NULL;
    json_t *cells = json_array();
    EACH (Cell, cell, item->cells) {
        g_autofree char *id = cell_id(cell);
        if (json_array_size(cells) < MAX_CASES)
            json_array_append_new(
                cells, json_pack("[oo]", line_json(id), line_json(column_name(cell->column))));
    }
    bool is_mended = json_get_bool(item->edit, "is_gone") ||
                     (item->edit && !json_get_string(item->edit, "reason"));
    return json_pack(
        "{sb so so sb so so sO? ss so si so so so so so so si so}", "isMended", is_mended, "edit",
        line_json(edit), "diff", json_text(shown_diff), "isError", work_item_is_error(item),
        "found", line_json(work_item_found(item)), "example", json_text(printable), "difference",
        work_item_difference(item), "kind", work_kind_name(item->kind), "file",
        line_json(known->span.file), "line", known->span.line, "source", line_json(known->source),
        "error", json_text(error), "cause", line_json(known->summary), "cure",
        line_json(known->cure), "advice", line_json(known->advice), "note",
        line_json(work_item_note(results, item)), "cases", item->cases->len, "cells", cells);
}

static json_t *reach_json(const Results *results) {
    g_autoptr(ReachTable) table = reach_table_new(results);
    if (!table)
        return json_object();
    json_t *files = json_array();
    EACH (Reach, reach, table->files)
        if (json_array_size(files) < MAX_ITEMS)
            json_array_append_new(files, json_pack("[oiii]", line_json(reach->file), reach->calls,
                                                   reach->run, reach->replayed));
    g_autofree char *text = reach_text(table);
    return json_pack("{ss so}", "text", text, "files", files);
}

void page_add_work(GString *page, const Summary *summary) {
    const Results *results = summary->results;
    g_autoptr(GPtrArray) items = summary->is_upgrade
                                     ? work_list_of_upgrade(results, summary->breaks)
                                     : work_list_of_red_cells(results);
    json_t *list = json_array();
    EACH (WorkItem, item, items) {
        const Cell *first = array_at(item->cells, 0);
        bool has_a_line = item->kind != WORK_FAILS || first->outcome.site.file || item->finding.id;
        if (has_a_line && json_array_size(list) < MAX_ITEMS)
            json_array_append_new(list, item_json(results, item));
    }
    page_add_element(page, "work-items", list);
    page_add_element(page, "reach-table", reach_json(results));
}
