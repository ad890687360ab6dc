/* The files that `irmatrix init` writes. */
#pragma once

#include "upkeep/inventory.h"

typedef struct {
    const char *path; /* from the root */
    GString *text;
} Starter;

/* Adds a file to an array of Starter, and returns its text for the caller to add to. */
GString *starter_add(GPtrArray *starters, const char *path, const char *text);

/* An array of Starter for the project at the root. */
GPtrArray *starters_choose(const Inventory *inventory);

bool paddle_is_checkout(void);

/* The rules that set up Paddle's own tests as its CI does. */
void paddle_add_starters(GPtrArray *starters, const Inventory *inventory);
