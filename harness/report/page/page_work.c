#include "report/page/page_data.h"

#include "base/array.h"
#include "base/text.h"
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
    const Cell *first = array_at(item->cells, 0);
    g_autofree char *error = first ? attempt_headline(&first->outcome) : NULL;
    json_t *cells = json_array();
    EACH (Cell, cell, item->cells) {
        g_autofree char *id = cell_id(cell);
        if (json_array_size(cells) < MAX_CASES)
            json_array_append_new(
                cells, json_pack("[oo]", line_json(id), line_json(column_name(cell->column))));
    }
    return json_pack("{sO? ss so si so so so so so so si so}", "difference",
                     first ? first->difference : NULL, "kind", work_kind_name(item->kind), "file",
                     line_json(known->span.file), "line", known->span.line, "source",
                     line_json(known->source), "error", json_text(error), "cause",
                     line_json(known->summary), "cure", line_json(known->cure), "advice",
                     line_json(known->advice), "note", line_json(work_item_note(results, item)),
                     "cases", item->cases->len, "cells", cells);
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
}
