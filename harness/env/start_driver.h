/* Starts the driver in an interpreter. */
#pragma once

#include "base/error.h"
#include "base/json.h"

/* The command line that calls main() of a driver module; the caller may add arguments. */
GPtrArray *interpreter_command(const char *program, const char *module);

/* Takes an environment, and returns it changed so that `import irmatrix` works, and so that a
 * test which starts `python` gets this interpreter and its Paddle. */
char **interpreter_environment(const char *program, char **environment);

/* Puts a question, which it takes, to one of the driver's tools, and returns the answer.
 * driver/PROTOCOL.md lists them. `environment` is NULL for this process's own. */
json_t *interpreter_ask(const char *program, const char *tool, json_t *question, char **environment,
                        GError **error);

/* The same for a tool that works in no tree, since what it writes must last. */
json_t *interpreter_ask_in_place(const char *program, const char *tool, json_t *question,
                                 GError **error);

/* Likewise, for one that reports its progress on the standard error. */
json_t *interpreter_ask_aloud(const char *program, const char *tool, json_t *question,
                              GError **error);
