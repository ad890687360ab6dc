/* Runs another program to its end. */
#pragma once

#include "base/error.h"

/* Its standard output, for the caller to free. If it fails, the error ends with the last of its
 * standard error. `environment` may be NULL. */
char *program_output(const char *const *argv, char **environment, GError **error);

typedef struct {
    const char *const *argv;
    char **environment;
    const char *input;
    GSpawnChildSetupFunc setup; /* or NULL */
    void *data;
    bool shows_errors; /* its standard error is this process's own */
} Program;

/* The same with a standard input. `output` is set even if the program fails. */
bool program_exchange(Program program, char **output, GError **error);

/* The same for a program whose output does not matter. */
bool program_run(const char *const *argv, char **environment, GError **error);
