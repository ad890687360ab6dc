/* The lines that only legacy reaches, and those that only PIR reaches. */
#pragma once

#include "report/coverage/coverage.h"

/* Writes modes.html, only-legacy.txt and only-pir.txt beside genhtml's pages; prints the totals. */
bool coverage_modes_write(const Coverage *coverage, const char *pages, GError **error);
