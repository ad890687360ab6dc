/* The present state of each kind of input other than a file's content, as one number. */
#pragma once

#include <glib.h>

#include "reuse/trace_format.h"

uint64_t state_of_probe(const char *path);
uint64_t state_of_link(const char *path); /* where it leads, or the probe of what is no link */
uint64_t state_of_listing(const char *path);

/* Which modules and packages FOLDER/NAME could mean. The name "*" means installed distributions.
 * `folders` caches a table for each folder; `newest` is raised to the time of the last change among
 * those found.
 */
uint64_t state_of_lookup(const char *path, GHashTable *folders, gint64 *newest);

/* In the runner's own environment. "*" means all that are not volatile, and a name that ends in "*"
 * all that start so. */
uint64_t state_of_variable(const char *name);

/* The runner sets it anew for each process, so its own value does not matter. */
bool variable_is_overridden(const char *name);

/* It tells one CI job or terminal from the next. */
bool variable_is_volatile(const char *name);
