/* Finds rules and list entries that have rotted. */
#pragma once

#include "upkeep/edits.h"
#include "upkeep/inventory.h"

typedef struct {
    Location where;
    char *message;
    /* At most one is set. Neither cure changes what the rules decide for any test. */
    const Pattern *remove;
    const ListFlaw *mend;
} Warning;

/* An array of Warning, by file and line. `today` is YYYY-MM-DD. */
GPtrArray *check_rules(const Rules *rules, const Inventory *inventory, const char *today);

/* Adds the warning's cure to the edits; false if it has none. */
bool check_fix(const Warning *warning, Edits *edits);
