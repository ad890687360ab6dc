/* Compares the sets of columns and platforms in which rules hold. */
#pragma once

#include "rules/rules.h"

/* Whether `outer` holds wherever `inner` does. */
bool scope_within(const Rules *rules, const Rule *inner, const Rule *outer);

/* Whether there is any column and platform in which the rule holds. */
bool scope_is_possible(const Rules *rules, const Rule *rule);

/* Whether the rule's conditions on this one key hold for the value. */
bool scope_allows(const Rule *rule, ConditionKey key, const char *value);

bool scope_mentions(const Rule *rule, ConditionKey key);
