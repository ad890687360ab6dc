/* What CI systems read: junit.xml, and the annotations and step summary of GitHub Actions. */
#pragma once

#include "report/summary.h"

/* Under GitHub Actions only: prints an ::error for each red case, and appends to
 * $GITHUB_STEP_SUMMARY if that is set. */
bool github_write(const Summary *summary, GError **error);

/* One suite for each file and one test case for each cell. `folder` holds the logs. */
bool junit_write(const Summary *summary, const char *folder, const char *path, GError **error);
