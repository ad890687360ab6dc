/* The lines that the user has to look at: failures grouped by their span and cause. */
#pragma once

#include "record/views/breaks.h"

typedef enum { WORK_FAILS, WORK_BREAKS, WORK_DIFFERS, WORK_BENIGN, WORK_SUSPECT } WorkKind;

typedef struct {
    WorkKind kind;
    Finding finding;         /* without a span of its own, it is at the site or else at the case */
    GPtrArray *cells;        /* that it belongs to; none for a suspect */
    GPtrArray *failures;     /* those of them that failed at this very place */
    const ChangedCall *call; /* what the replay has found here, or NULL */
    GPtrArray *cases;        /* FILE::CASE of each case that it holds up */
    const json_t *edit;      /* its entry among the record's edits, or NULL */
} WorkItem;

/* Each is an array of WorkItem, with most cases first. */
GPtrArray *work_list_of_red_cells(const Results *results);
GPtrArray *work_list_of_cells(const GPtrArray *cells);
/* The breaks, then the suspects of the record that are other faults. */
GPtrArray *work_list_of_upgrade(const Results *results, const Breaks *breaks);
/* From a list of findings, in its order. */
GPtrArray *work_list_of_suspects(const GPtrArray *suspects);

const char *work_kind_name(WorkKind kind);

/* The first line of the error, or of what differs. The caller frees it. NULL for a suspect. */
char *work_item_headline(const WorkItem *item);

/* Beside an error: what the replay has found to differ here, or NULL. */
const char *work_item_found(const WorkItem *item);

/* As Cell.difference, or NULL. */
json_t *work_item_difference(const WorkItem *item);

/* Whether the headline is that of an error. */
bool work_item_is_error(const WorkItem *item);

/* Lines of plain Paddle that show it, or NULL. */
const char *work_item_example(const WorkItem *item);

/* What became of its edit, as a sentence; NULL if none was asked for. The caller frees it. */
char *work_item_edit_text(const WorkItem *item);

/* What is known of the item besides its cause, as one sentence or NULL. */
const char *work_item_note(const Results *results, const WorkItem *item);

/* As {"items":[...]}: docs/results.md has the keys. */
json_t *work_list_to_json(const GPtrArray *items);
