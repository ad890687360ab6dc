/* Messages and logs cut to fit a report, however many there are. The results are printable, and
 * the caller's to free. */
#pragma once

#include "record/cell.h"

/* The largest limit, up to `most`, under which texts of these sizes (of gsize) fit the budget. */
size_t excerpt_limit(const GArray *sizes, size_t budget, size_t most);

char *excerpt_text(const char *text, size_t limit);

/* The cell's message, with its cause and cure after its first line if they are known. */
char *excerpt_failure(const Cell *cell, size_t limit);

size_t excerpt_log_size(const char *folder, const Attempt *attempt);

/* The head and tail of the attempt's log; NULL if it has none, or `limit` leaves too little. */
char *excerpt_log(const char *folder, const Attempt *attempt, size_t limit);
