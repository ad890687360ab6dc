/* In an upgrade, the cases that do less on the new Paddle although nothing fails there. */
#pragma once

#include "session/session.h"

/* Fails the cases that stop short of what they compute on the old Paddle, or in which something
 * fails unheeded. Each one under suspicion runs again on both, and is followed line by line. From
 * then on, any rerun of it on the new Paddle is held against the old. */
void shortfall_find_early_ends(Session *session);

/* Adds an error for each case that passes on the old Paddle and is not collected on the new. */
void shortfall_add_missing_cases(Session *session);
