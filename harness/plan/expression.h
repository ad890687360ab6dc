/* pytest's expressions of words with and, or, not and brackets, as -k and -m take them. */
#pragma once

#include <stdbool.h>

enum { EXPRESSION_MAX_DEPTH = 100 };

typedef bool WordTest(const char *word, const void *data);

typedef struct {
    bool valid;
    bool has_operator;
    bool value;
} ExpressionResult;

/* With a NULL `test`, every word is false. */
ExpressionResult expression_evaluate(const char *text, WordTest *test, const void *data);
