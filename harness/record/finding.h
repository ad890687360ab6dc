/* A place in the project that fails or is suspect, and what is understood of it. */
#pragma once

#include "base/json.h"

/* Lines and characters count from 1, and 0 is unknown. The end is just past the last character. */
typedef struct {
    const char *file; /* from the root */
    int line, column, end_line, end_column;
} CodeSpan;

/* Each string is interned, and NULL if it is not known. */
typedef struct {
    const char *id, *summary, *cure; /* of its cause */
    CodeSpan span;
    const char *source;   /* the text of the span's first line */
    const char *evidence; /* "source", "error", "experiment" or "replay" */
    const char *fact;     /* what the driver needs to write an edit; only it reads this */
    const char *advice;   /* what Paddle's own message or warning suggests */
} Finding;

Finding finding_from_json(const json_t *object);
/* The driver names files by their absolute paths. */
Finding finding_from_driver(const json_t *object);
json_t *finding_to_json(const Finding *finding);

/* A list of findings is an array of Finding, or NULL while it is empty. */
void finding_list_add(GPtrArray **list, Finding finding);

/* Nothing is known of the first finding of an empty list. */
const Finding *finding_list_first(const GPtrArray *list);

/* As keys of a cell's line in the record. */
GPtrArray *finding_list_from_json(const json_t *line);
void finding_list_to_json(const GPtrArray *list, json_t *line);
