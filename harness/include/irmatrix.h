/* For cmocka cases that irmatrix runs. There is nothing to link, and a program that uses this
 * header still runs by itself, where the marks have no effect.
 *
 *     static void test_reads_json(void **state) { ... }
 *     IRMATRIX_PIR_ONLY(test_reads_json)
 *     IRMATRIX_XFAIL(test_reads_json, .platform = "windows", .reason = "no symbolic links")
 */
#ifndef IRMATRIX_H
#define IRMATRIX_H

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

/* The cell's mode; "default" outside the runner. */
static inline const char *irmatrix_mode(void) {
    const char *mode = getenv("IRMATRIX_MODE");
    return mode && *mode ? mode : "default";
}

/* Of the run's modes, the test runs only in these: IRMATRIX_MODES(test, "legacy", "pt") */
#define IRMATRIX_MODES(test, ...) IRMATRIX_MARK_(test, "modes", .modes = {__VA_ARGS__})
#define IRMATRIX_LEGACY_ONLY(test) IRMATRIX_MODES(test, "legacy")
#define IRMATRIX_PIR_ONLY(test) IRMATRIX_MODES(test, "pir")

/* After the test come any of .mode, .platform and .reason; a comma in a condition means "or".
 * IRMATRIX_XFAIL also takes .verdict, to expect a "crash" or "timeout" too, and .match, a glob that
 * the first line of the failure must fit. */
#define IRMATRIX_DISABLE(test, ...) IRMATRIX_MARK_(test, "disable", __VA_ARGS__)
#define IRMATRIX_XFAIL(test, ...) IRMATRIX_MARK_(test, "xfail", __VA_ARGS__)

/* The rest is how the marks reach the runner. Built programs depend on this layout, so new
 * fields go last. */
struct irmatrix_mark {
    void (*test)(void **state);
    const char *kind;
    const char *file;
    int line;
    const char *modes[16];
    const char *mode;
    const char *platform;
    const char *verdict;
    const char *reason;
    const char *match;
};

static inline void irmatrix_declare_(const struct irmatrix_mark *mark) {
    void (*receiver)(const struct irmatrix_mark *, size_t);
    void *symbol = dlsym(dlopen(NULL, RTLD_LAZY), "irmatrix_receive_sized_mark");
    memcpy(&receiver, &symbol, sizeof receiver);
    if (receiver)
        receiver(mark, sizeof *mark);
}

#define IRMATRIX_JOIN_(a, b) a##b
#define IRMATRIX_NAME_(number) IRMATRIX_JOIN_(irmatrix_mark_, number)
#define IRMATRIX_MARK_(function, what, ...)                                                        \
    __attribute__((constructor)) static void IRMATRIX_NAME_(__COUNTER__)(void) {                   \
        static const struct irmatrix_mark mark = {                                                 \
            .test = (function), .kind = (what), .file = __FILE__, .line = __LINE__, __VA_ARGS__};  \
        irmatrix_declare_(&mark);                                                                  \
    }

#endif
