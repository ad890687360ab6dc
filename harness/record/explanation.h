/* What is understood of a failure, or of a line that the scan suspects. */
#pragma once

#include "base/json.h"

/* Each is interned, and NULL if it is not known. */
typedef struct {
    const char *id;
    const char *summary;
    const char *cure;
} KnownCause;

typedef struct {
    KnownCause cause;
    const char *advice; /* what Paddle's own message or warning suggests */
    const char *source; /* the text of the site's line */
} Explanation;

/* From an object with "id", "summary" and "cure". */
KnownCause known_cause_from_json(const json_t *object);

/* As the keys "cause", "advice" and "source" of an object. */
Explanation explanation_from_json(const json_t *object);
void explanation_to_json(const Explanation *explanation, json_t *object);
