/* The HTML matrix: one file, which needs no server and no other file. */
#pragma once

#include "report/summary.h"

/* `folder` holds the run's logs and coverage, to which the page links. */
bool page_write(const Summary *summary, const char *folder, const char *path, GError **error);

/* The files of report/page/, built into the program. */
extern const char page_html[], page_css[], page_js[], modes_html[];
