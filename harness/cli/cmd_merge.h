#pragma once

#include "record/merge.h"

/* Writes the parts as one run in `folder`, shows it, and returns the exit status. */
int merge_into(MergeInputs *parts, json_t *header, const char *folder);
