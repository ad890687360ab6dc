#include "base/error.h"

#include "base/text.h"

#include <errno.h>
#include <stdio.h>

static GQuark domain(void) {
    return g_quark_from_static_string("irmatrix");
}

bool fail(GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(domain(), 0, format, arguments));
    va_end(arguments);
    return false;
}

bool fail_errno(GError **error, const char *format, ...) {
    const char *cause = g_strerror(errno);
    g_autofree char *what = TEXT_FROM_FORMAT(format);
    return fail(error, "%s: %s", what, cause);
}

void print_error(const char *format, ...) {
    g_autofree char *message = TEXT_FROM_FORMAT(format);
    g_autofree char *printable = text_printable(message, -1);
    fflush(stdout);
    fprintf(stderr, "irmatrix: %s\n", printable);
}

int exit_usage(const GError *error) {
    print_error("%s", error->message);
    return EXIT_USAGE;
}
