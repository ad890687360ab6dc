/* What each action takes after its pattern. */
#pragma once

#include "rules/rule.h"

/* Checks rule->arguments and fills in the fields that they stand for. */
bool arguments_read(Rule *rule, GError **error);

/* As in "timeout PATTERN SECONDS". */
const char *arguments_usage(Action action);

/* Whether the action can have a pattern with "::CASE". */
bool arguments_allow_case(Action action);

/* Whether the argument holds a glob, whose backslashes must stay as they are. */
bool arguments_is_glob(Action action, const char *argument);

/* Adds verdicts such as "crash,timeout" to those that an xfail expects. */
bool arguments_read_verdicts(const char *text, VerdictSet *verdicts, GError **error);
