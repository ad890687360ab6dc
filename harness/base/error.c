#include "base/error.h"

#include "base/text.h"

#include <errno.h>
#include <stdio.h>

bool fail(GError **error, const char *format, ...) {
    g_autofree char *message = TEXT_FROM_FORMAT(format);
    g_propagate_error(error,
                      g_error_new_literal(g_quark_from_static_string("irmatrix"), 0, message));
    return false;
}

bool fail_errno(GError **error, const char *format, ...) {
    const char *cause = g_strerror(errno);
    g_autofree char *what = TEXT_FROM_FORMAT(format);
    return fail(error, "%s: %s", what, cause);
}

void *fail_null(GError **error, const char *format, ...) {
    g_autofree char *message = TEXT_FROM_FORMAT(format);
    fail(error, "%s", message);
    return NULL;
}

bool fail_prefix(GError **error, const char *format, ...) {
    g_autofree char *prefix = TEXT_FROM_FORMAT(format);
    g_prefix_error(error, "%s", prefix);
    return false;
}

void print_error(const char *format, ...) {
    g_autofree char *message = TEXT_FROM_FORMAT(format);
    g_autofree char *printable = text_printable(message, -1);
    fflush(stdout);
    fprintf(stderr, "irmatrix: %s\n", printable);
}

int exit_saying(const char *format, ...) {
    g_autofree char *message = TEXT_FROM_FORMAT(format);
    print_error("%s", message);
    return EXIT_USAGE;
}

int exit_usage(const GError *error) {
    return exit_saying("%s", error->message);
}
