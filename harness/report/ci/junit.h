#pragma once

#include "report/summary.h"

/* One suite for each file and one test case for each cell. `folder` holds the logs. */
bool junit_write(const Summary *summary, const char *folder, const char *path, GError **error);
