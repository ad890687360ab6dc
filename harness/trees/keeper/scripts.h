/* The kernel reads a #! line by itself. It would miss an interpreter that only a layer has, and
 * would tell a script of its place in the layer. */
#pragma once

#include "trees/keeper/call.h"

/* Where that matters, turns the exec of a script, named as `typed`, into that of its interpreter.
 */
void scripts_start(Call *call, const Lookup *script, const char *typed);
