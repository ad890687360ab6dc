/* Adds runs to the store, and keeps it within its bounds. */
#pragma once

#include "record/results.h"
#include "store/database.h"

enum { MAX_KEPT_RUNS = 1000, MAX_KEPT_CELLS = 15000000 };

/* Adds the run whose record is in the folder. A fault is only a warning. */
void history_keep(const char *folder, const Results *results);

/* Adds the folder's record if the history lacks it, as after a kill. */
void history_catch_up(const char *folder);

/* Returns false if the store has the run already. Call history_settle after the last one. */
bool history_import(Database *database, const Results *results);
void history_settle(Database *database);

/* Each cell's latest verdict, with notrun for those that a stopped run did not get to. */
Results *history_latest(const char *folder, GError **error);
