/* Shares out the GPUs that a CUDA build of Paddle can see. */
#pragma once

#include "rules/rule.h"

#define CUDA_VARIABLE "CUDA_VISIBLE_DEVICES"

/* `visible` is that variable's value, or NULL. */
bool cuda_shows_a_device(const char *visible);

/* The resource rule that gives each process one of the first `count` devices that the shell shows.
 * It is never freed. */
const Rule *cuda_resource_rule(int count);
