/* --hosts. */
#pragma once

#include "record/settings.h"

/* Runs a shard on each host and merges them. The result is the exit status. */
int run_on_hosts(const Settings *settings);
