/* Finds out which Python functions run, at almost no cost to them.
 *
 * Up to 3.11, CPython counts each function's first calls, to decide when to optimise it. So it is
 * enough to keep each module's code objects, and to read those counters at the end. From 3.12,
 * sys.monitoring reports each function once. */
#pragma once

#include "reuse/tracer/event_log.h"

typedef struct PythonObject PythonObject;

/* Logs the functions that have run, and ends this process's part of the log. It does not need
 * Python's lock. Returns whether there was such a part, which python_hooks_resume begins again. */
EXPORTED bool irmatrix_python_end(void);
void python_hooks_resume(void);

/* The rest is for the driver, which holds that lock.
 *
 * `offset` is where a code object has its counter, and `unused` is the value before any call. A
 * negative offset means sys.monitoring. The modules of `standard_library` count as whole files. */
EXPORTED void irmatrix_python_install(int offset, int unused, const char *standard_library);

/* Begins this process's part of the log. With `counts_inspection`, asking for a function's
 * __code__ counts as running it. That is how converters and inspect get at it. */
EXPORTED void irmatrix_python_begin(int counts_inspection);

/* The code and all that is nested in it count as run. */
EXPORTED void irmatrix_python_use(PythonObject *code);

/* These return functions written in C, which Paddle's bytecode translator leaves alone. The first
 * is a callback for sys.monitoring that returns `disable`. The second calls `original`, which takes
 * the name of a variable, and logs that variable or all of them. */
EXPORTED PythonObject *irmatrix_python_start_callback(PythonObject *disable);
EXPORTED PythonObject *irmatrix_python_variable_callback(PythonObject *original, int reads_all);
