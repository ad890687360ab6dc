/* The steps of a command line: the scripts that it names, and then its --run commands. */
#pragma once

#include "record/settings.h"
#include "rules/rules.h"

/* Whether a Python file is to be run as a program, although no rule says so. */
bool looks_like_script(const Rules *rules, const char *absolute);

/* The script that a shell command starts, from the root; else its module or its program. */
const char *step_name(const char *command);

/* Sets settings->steps. */
bool typed_steps_choose(Settings *settings, const Rules *rules, GError **error);
