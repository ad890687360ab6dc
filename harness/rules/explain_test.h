/* Says what the rules decide for a test, and which line decided it. */
#pragma once

#include "rules/rules.h"

/* Each vector narrows the answer, and may be NULL. */
typedef struct {
    const char *const *platforms;
    const char *const *modes;
    const char *const *paddles; /* versions or labels */
} ExplainFilter;

/* `name` is a case, or NULL for the file. The caller frees the text. */
char *explain_test(const Rules *rules, const char *path, const char *name,
                   const ExplainFilter *filter);
