/* The one report of a project that measures its coverage with pytest-cov. */
#pragma once

#include "session/session.h"

/* Writes and prints it, if any process has measured. A total below the limit becomes a red cell. */
void project_coverage_report(Session *session);
