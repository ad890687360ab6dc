/* Every report of a run, made from its record and its logs alone. */
#pragma once

#include "record/results.h"

/* Writes index.html and junit.xml into the folder that holds the record's logs. Under
 * GITHUB_ACTIONS it also prints the annotations, so call it outside any ::stop-commands:: fence,
 * and appends the step summary. Set results->complete and ->exit_status first. */
bool reports_write(const Results *results, const char *folder, GError **error);
