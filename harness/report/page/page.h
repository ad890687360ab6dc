/* The HTML matrix: one file, which needs no server and no other file. */
#pragma once

#include "report/summary.h"

/* `folder` holds the run's logs and coverage, to which the page links. */
bool page_write(const Summary *summary, const char *folder, const char *path, GError **error);
