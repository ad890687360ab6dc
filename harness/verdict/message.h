#pragma once

#include "verdict/derive.h"

/* The message of a cell or an attempt: today's cause on the first line, then what was expected,
 * then any traceback. The caller frees it. */
char *judgement_message(const Judgement *judgement, const Expectations *expected);
