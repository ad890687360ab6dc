#pragma once

#include "rules/test_index.h"

/* Appends the rules that make the project at the root run as it does under pytest. */
void project_layout_add_rules(GString *text, const TestIndex *tests);

/* Whether its packages lie in src/. */
bool project_has_src_layout(void);
