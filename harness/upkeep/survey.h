/* What the parts of `rules check` share. */
#pragma once

#include "upkeep/check.h"

typedef struct {
    const Rules *rules;
    const Inventory *inventory;
    GPtrArray *files;    /* for each pattern, by its order: the paths that it matches */
    GHashTable *by_file; /* for each path: the patterns that match it */
    GPtrArray *warnings;
} Survey;

Warning *survey_warn(Survey *survey, Location where, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Warns if the pattern repeats another, or if others keep it from ever deciding anything. */
void survey_overlaps(Survey *survey, const Pattern *pattern);
