/* Finds rules and list entries that have rotted. */
#pragma once

#include "rules/edit/edits.h"
#include "rules/test_index.h"

typedef struct {
    Location where;
    char *message;
    /* At most one is set. Neither cure changes what the rules decide for any test. */
    const Pattern *remove;
    const ListFlaw *mend;
} Warning;

/* An array of Warning, by file and line. `today` is YYYY-MM-DD. */
GPtrArray *lint_rules(const Rules *rules, const TestIndex *tests, const char *today);

/* Adds the warning's cure to the edits; false if it has none. */
bool lint_fix(const Warning *warning, Edits *edits);
