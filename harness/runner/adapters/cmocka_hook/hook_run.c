/* Runs one test through the real cmocka, noting each step, since its own count and exit status
 * leave some failures out. */
#include "runner/adapters/cmocka_hook/hook.h"
#include "runner/adapters/cmocka_hook/hook_protocol.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static const int fatal_signals[] = {SIGSEGV, SIGFPE, SIGILL, SIGBUS, SIGSYS};
enum { FATAL_COUNT = sizeof fatal_signals / sizeof *fatal_signals };

static struct sigaction program_handlers[FATAL_COUNT];
static CMFixtureFunction fixtures[STEP_COUNT];
static CMUnitTestFunction body;
static HookProgress *shared;
static pid_t own_process;
static HookStep current_step;

/* If a test forks and both copies return, only the original is heard. */
static HookProgress *progress(void) {
    static HookProgress unheard;
    return shared && getpid() == own_process ? shared : &unheard;
}

/* cmocka would catch a crash and carry on in the damaged process. */
static void begin(HookStep step) {
    for (size_t i = 0; i < FATAL_COUNT; i++)
        sigaction(fatal_signals[i], &program_handlers[i], NULL);
    current_step = step;
    progress()->steps[step] = STEP_BEGUN;
}

static int run_fixture(HookStep step, void **state) {
    begin(step);
    int status = fixtures[step](state);
    if (status == 0)
        progress()->steps[step] = STEP_SUCCEEDED;
    return status;
}

static int run_group_setup(void **state) {
    return run_fixture(STEP_GROUP_SETUP, state);
}

static int run_setup(void **state) {
    return run_fixture(STEP_SETUP, state);
}

static int run_teardown(void **state) {
    return run_fixture(STEP_TEARDOWN, state);
}

static int run_group_teardown(void **state) {
    return run_fixture(STEP_GROUP_TEARDOWN, state);
}

static void run_body(void **state) {
    begin(STEP_TEST);
    body(state);
    progress()->steps[STEP_TEST] = STEP_SUCCEEDED;
}

void _skip(const char *const file, const int line) {
    progress()->skipped = true;
    ((__typeof__(&_skip))dlsym(RTLD_NEXT, "_skip"))(file, line);
    abort();
}

/* cmocka 2's stop() ends a step early, as a success. */
void _stop(void);
void _stop(void) {
    progress()->steps[current_step] = STEP_SUCCEEDED;
    ((__typeof__(&_stop))dlsym(RTLD_NEXT, "_stop"))();
    abort();
}

static CMFixtureFunction wrap(HookStep step, CMFixtureFunction fixture, CMFixtureFunction wrapper) {
    fixtures[step] = fixture;
    return fixture ? wrapper : NULL;
}

int hook_run(const Group *group, const struct CMUnitTest *test, const char *report) {
    int file = open(report, O_RDWR | O_CLOEXEC);
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (shared == MAP_FAILED)
        abort();
    close(file);
    own_process = getpid();
    shared->found = true;
    for (size_t i = 0; i < FATAL_COUNT; i++)
        sigaction(fatal_signals[i], NULL, &program_handlers[i]);

    body = test->test_func;
    struct CMUnitTest one = *test;
    one.test_func = run_body;
    one.setup_func = wrap(STEP_SETUP, test->setup_func, run_setup);
    one.teardown_func = wrap(STEP_TEARDOWN, test->teardown_func, run_teardown);
    __typeof__(&_cmocka_run_group_tests) real = dlsym(RTLD_NEXT, "_cmocka_run_group_tests");
    int failures = real(group->name, &one, 1, wrap(STEP_GROUP_SETUP, group->setup, run_group_setup),
                        wrap(STEP_GROUP_TEARDOWN, group->teardown, run_group_teardown));
    progress()->failures = failures;
    progress()->returned = true;
    return failures;
}
