/* Reads what a Python child says of a result, or leaves behind as it dies. */
#pragma once

#include "base/json.h"
#include "runner/process/child.h"
#include "verdict/observation.h"

/* The observation borrows from the message. */
typedef struct {
    Observation observation;
} DriverResult;

DriverResult driver_result_read(const json_t *message);
void driver_result_clear(DriverResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DriverResult, driver_result_clear)

/* The Python stacks that the child wrote as it died or timed out, without the frames of the driver
 * and the test framework; "" if none. The caller frees it. */
char *driver_stack_read(const Child *child);

/* An array of Frame for the thread that was running. */
GArray *driver_stack_frames(const char *stack);
