/* Lets each interpreter's pytest say which files of a configured project are tests. */
#pragma once

#include "plan/discover.h"
#include "plan/plan.h"

/* Adds the files that pytest collects, and sets TestFile.collected_by. Where pytest is missing or
 * fails, the files that were found by name stay, and their own rows will show the failure. */
bool pytest_choose_files(const Plan *plan, Discovery *discovery, GError **error);
