/* What the page's script reads; page/data.js is the other side. */
#pragma once

#include "report/summary.h"

/* The page parses a block of details only when one of its cells is opened. */
enum { ROWS_IN_BLOCK = 256 };

/* Appends JSON that may stand inside a <script> element, and drops the reference. */
void page_add_json(GString *page, json_t *value);

/* The same as a whole element with this id. */
void page_add_element(GString *page, const char *id, json_t *value);

/* Appends the "run" and "rows" elements: all that the overview, the matrix and the search need. */
void page_add_matrix(GString *page, const Summary *summary, const char *folder, const char *link);

/* Appends the "details-N" elements: messages, logs, attempts, rules and commands. */
void page_add_details(GString *page, const Summary *summary, const char *folder);

/* Appends the "work-items" element. */
void page_add_work(GString *page, const Summary *summary);

/* Appends the "past" and "recent" elements, if the folder's store has several runs. */
void page_add_history(GString *page, const Summary *summary, const char *folder);
