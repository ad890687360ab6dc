/* Decides what becomes of a call, so that its process sees its working tree. */
#pragma once

#include "trees/keeper/call.h"

/* Sets the call's fate. */
void redirect_begin(Call *call);

/* For a changed call that has ended. Returns the result that its thread is to see. */
long redirect_end(Call *call, long result);
