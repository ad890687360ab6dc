/* Failures travel up as a GError whose text names the place, the cause and the cure. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    EXIT_GREEN = 0,
    EXIT_RED = 1,
    EXIT_USAGE = 2, /* also bad rules, input or environment */
    EXIT_NOTHING_RAN = 5,
    EXIT_SIGNALLED = 128, /* plus the signal's number */
} ExitStatus;

/* Both set *error and return false. fail_errno appends the text of errno. */
bool fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool fail_errno(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The same for a function that returns a pointer. */
void *fail_null(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Puts the text before that of *error, and returns false. */
bool fail_prefix(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Prints "irmatrix: ..." on standard error, with control characters made visible. It is internal so
 * that libcmocka, in programs that link both, keeps its own function of this name. */
G_GNUC_INTERNAL void print_error(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Both print the error and return EXIT_USAGE. */
int exit_usage(const GError *error);
int exit_saying(const char *format, ...) G_GNUC_PRINTF(1, 2);
