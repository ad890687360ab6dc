/* The ops of each release of Paddle, from ops.tsv, which scripts/op_table.py makes. */
#pragma once

#include <stdbool.h>

enum { RELEASE_COUNT = 5 }; /* the places of known_releases */

typedef struct {
    /* NULL where the op is absent. A PIR op's form has the counts of its operands and results, and
     * then NAME:TYPE for each attribute. Any other has one word. */
    char **forms[RELEASE_COUNT];
    bool patched[RELEASE_COUNT]; /* that release updates the op as it reads an older file */
} OpHistory;

/* NULL if no release has the op. */
const OpHistory *op_history(const char *type);
