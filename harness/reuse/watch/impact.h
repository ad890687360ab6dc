/* Which file events may affect a test, so that the store is worth asking. */
#pragma once

#include "reuse/watch/monitor.h"

typedef struct Impact Impact;

/* The monitor and the path of the output folder are borrowed. */
Impact *impact_new(Monitor *monitor, const char *out);
void impact_free(Impact *impact);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Impact, impact_free)

/* After a run that began at `since`: watches all that its Traces depend on, and the keys of
 * `rule_files`. */
bool impact_learn(Impact *impact, GHashTable *rule_files, GHashTable *traces, gint64 since,
                  GError **error);

/* Takes in the monitor's changes, and returns whether any of them can matter. */
bool impact_gather(Impact *impact);

/* The same for the changes made while cases ran, less what those wrote themselves. */
bool impact_gather_after_run(Impact *impact);
