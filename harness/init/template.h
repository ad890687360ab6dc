/* The files that `irmatrix init` writes. */
#pragma once

#include "rules/test_index.h"

typedef struct {
    const char *path; /* from the root */
    GString *text;
} Template;

/* Adds a file to an array of Template, and returns its text for the caller to add to. */
static inline GString *template_add(GPtrArray *templates, const char *path, const char *text) {
    Template file = {path, g_string_new(text)};
    g_ptr_array_add(templates, g_memdup2(&file, sizeof file));
    return file.text;
}

/* An array of Template for the project at the root. `definitions` are those of -D. */
GPtrArray *templates_choose(const TestIndex *tests, char **definitions);

bool paddle_is_checkout(void);

/* The rules that set up Paddle's own tests as its CI does. */
void paddle_add_templates(GPtrArray *templates, const TestIndex *tests, char **definitions);
