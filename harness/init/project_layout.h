#pragma once

#include "rules/test_index.h"

/* Appends the rules that make the project at the root run as it does under pytest. */
void project_layout_add_rules(GString *text, const TestIndex *tests);
