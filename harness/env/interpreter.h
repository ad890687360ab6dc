/* The Python interpreters of a run, each with its own Paddle. */
#pragma once

#include "base/error.h"
#include "base/json.h"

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

/* The command line that calls main() of a driver module; the caller may add arguments. */
GPtrArray *interpreter_command(const char *program, const char *module);

/* Takes an environment, and returns it changed so that `import irmatrix` works, and so that a
 * test which starts `python` gets this interpreter and its Paddle. */
char **interpreter_environment(const char *program, char **environment);

/* Puts a question, which it takes, to one of the driver's tools, and returns the answer.
 * docs/protocol.md lists them. `environment` is NULL for this process's own. */
json_t *interpreter_ask(const char *program, const char *tool, json_t *question, char **environment,
                        GError **error);

/* The same for a tool that is meant to write into the project, even while there are working trees.
 */
json_t *interpreter_ask_in_place(const char *program, const char *tool, json_t *question,
                                 GError **error);
