/* The tracer's log. Any hook may call it, from a signal handler or after vfork too: nothing here
 * allocates, locks, raises a signal, changes errno, keeps a descriptor or takes much stack. */
#pragma once

#include <stddef.h>

#include "reuse/trace_format.h"

#define EXPORTED __attribute__((visibility("default")))

/* False if there is no log, or this thread has paused tracing. */
bool event_log_is_on(void);

/* Returns the event's length, or 0 if it does not fit. */
size_t event_format(char *buffer, size_t room, TraceEvent event, uint64_t number, const char *text);
void event_log_append(const char *events, size_t length);

void event_log_write(TraceEvent event, uint64_t number, const char *text);
void event_log_once(TraceEvent event, uint64_t number, const char *text);

/* A path as the process gave it, relative to the descriptor of a folder or to AT_FDCWD. An empty
 * one means what the descriptor itself leads to, through any links. */
void event_log_path(TraceEvent event, int folder, const char *path);

/* Logs the libraries that have been loaded since the last call. */
void event_log_libraries(void);

/* Looks a variable up without logging that. */
char *variable_value(const char *name);

/* For the driver. An empty path stops the log. `change` is 1 to pause this thread, -1 to go on. */
EXPORTED void irmatrix_trace_to(const char *path);
EXPORTED void irmatrix_trace_pause(int change);
EXPORTED void irmatrix_trace_note(int event, const char *path);
EXPORTED void irmatrix_trace_complete(void);
