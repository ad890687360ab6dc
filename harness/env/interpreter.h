/* The Python interpreters of a run, each with its own Paddle. */
#pragma once

#include "env/start_driver.h"

typedef struct {
    const char *label;   /* interned: the given LABEL, else the version */
    const char *version; /* interned */
    char *program;       /* absolute */
    const char *option;  /* with `value`, what selects it on a command line */
    char *value;
    const char *python_version, *numpy_version; /* interned, or NULL */
    int cuda_devices;                           /* that a CUDA build finds; 0 for any other build */
} Interpreter;

/* An array of Interpreter from --python's [LABEL=]EXE and --paddle's VERSION[,VERSION...] values.
 * With neither: $IRMATRIX_PADDLE, $IRMATRIX_PYTHON, python3, or the cached default version. `withs`
 * are the values of --with, or NULL. */
GPtrArray *interpreters_choose(char **pythons, char **paddles, char **withs, GError **error);

/* The version of the Paddle in $IRMATRIX_PYTHON, or else in python3. Interned; NULL if it has none.
 */
const char *interpreter_active_paddle(void);
