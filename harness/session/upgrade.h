/* What makes a run an upgrade: its two Paddles beforehand, and the search for causes afterwards. */
#pragma once

#include "session/session.h"

/* Completes the settings with what the project needs, and returns the old Interpreter and the new.
 * Under --debug it makes them those of a plain run, on the new one alone. */
GPtrArray *upgrade_prepare(Settings *settings, GError **error);

/* Only the two Interpreters, with the requirements that the project declares. */
GPtrArray *upgrade_choose_paddles(Settings *settings, GError **error);

/* For --auto-setup: gives a run those requirements, and the layout that an upgrade assumes. */
bool upgrade_set_up_alike(Settings *settings, GError **error);

void upgrade_examine(Session *session);

/* For a run with edits, of which only the faults that are left matter. */
void upgrade_examine_edited(Session *session);
