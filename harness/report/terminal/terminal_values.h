#pragma once

#include "record/results.h"

/* After --compare-values: how many cases were compared, and which were not. */
void terminal_values(const Results *results, bool verbose);
