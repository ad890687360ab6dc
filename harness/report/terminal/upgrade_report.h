/* What `irmatrix upgrade` ends with. */
#pragma once

#include "record/views/work_list.h"

/* `verbose` lifts the limits on the lists. False, with nothing printed, for any other run. */
bool upgrade_print(const Results *results, bool verbose);

bool upgrade_write_json(const Results *results, const char *folder, GError **error);

/* As in "3 of 80 cases that pass on 2.6.2 break on 3.3.1". The caller frees it. */
char *upgrade_headline(const Breaks *breaks);

/* The same for the project with its edits; NULL without --diff and --fix. */
char *upgrade_edits_text(const Results *results);

/* How many cases break or differ. */
guint breaks_count_cases(const Breaks *breaks);
