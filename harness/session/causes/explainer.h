/* Runs the driver's `_migration` package, which reads Python and asks Paddles about their names. */
#pragma once

#include "base/error.h"
#include "record/finding.h"

/* Takes the job, and adds the interpreters to it. driver/PROTOCOL.md has its keys and the answer's.
 */
json_t *explainer_ask(const GPtrArray *interpreters, json_t *job, GError **error);
