/* The "if" part of a rule or decorator. */
#pragma once

#include "base/error.h"

typedef enum { KEY_MODE, KEY_TO_STATIC, KEY_PLATFORM, KEY_PADDLE } ConditionKey;
typedef enum { IS_NOT, IS_AT_MOST, IS_AT_LEAST, IS, IS_BELOW, IS_ABOVE } Comparison;

typedef struct {
    ConditionKey key;
    Comparison comparison;
    char **values; /* alternatives; in lower case, except for Paddle's labels */
} Condition;

/* What conditions are asked about. */
typedef struct {
    const char *mode;
    const char *to_static; /* NULL without that axis, which "to_static=none" names */
    const char *platform;
    const char *label;   /* the interpreter's; NULL for cmocka, where no paddle condition holds */
    const char *version; /* its Paddle's */
} ConditionContext;

/* Each ends with NULL. */
extern const char *const CONDITION_KEYS[];
extern const char *const PLATFORM_NAMES[];
extern const char *const TO_STATIC_NAMES[];

/* Parses KEY=VALUE[,VALUE...] and the like. Mode names are checked once all modes are known. */
Condition *condition_parse(const char *word, GError **error);
void condition_free(Condition *condition);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Condition, condition_free)

/* As it would be written. The caller frees it. */
char *condition_text(const Condition *condition);

bool condition_holds(const Condition *condition, const ConditionContext *context);
bool conditions_hold(const GPtrArray *conditions, const ConditionContext *context);

/* Whether a value of the paddle key is a version, as in 2.6 or 3.0.0rc1, rather than a label. */
bool condition_is_version(const char *value);
