/* The set cover problem. */
#pragma once

#include <glib.h>

/* `sets` holds GArrays of guint, each below `count`; the earlier of two equal sets is preferred.
 * Returns the ascending indices of the fewest sets that hold all that any set holds. Where the
 * search of overlapping sets is cut short, no set in the answer is spare, but a smaller one may
 * exist. */
GArray *set_cover(const GPtrArray *sets, guint count);
