/* Tells whether shards were parts of one run. */
#pragma once

#include "base/json.h"

/* What the two headers disagree on, as in "modes", or NULL. A setting that either of them does not
 * record, as older releases do not, is passed over. */
const char *shard_settings_difference(const json_t *header, const json_t *other);
