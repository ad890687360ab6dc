#pragma once

#include "rules/test_index.h"

/* Appends the rules that make the project at the root run as it does under pytest. */
void project_layout_add_rules(GString *text, const TestIndex *tests);

/* Whether its packages lie in src/. */
bool project_has_src_layout(void);

/* The files, from the root, in which it declares what it and its tests need. They are literals. */
GPtrArray *project_requirement_files(void);
