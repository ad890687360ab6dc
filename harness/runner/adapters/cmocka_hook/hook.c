/* Stands in for cmocka's group runner, which can neither list its tests nor run just one. */
#include "runner/adapters/cmocka_hook/hook.h"

#include "runner/adapters/cmocka_hook/hook_protocol.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *report;
static const char *wanted;
static long occurrences_left;

/* The settings leave the environment, so that programs that a test starts are left alone. */
static void take_settings(void) {
    report = getenv(HOOK_REPORT);
    wanted = getenv(HOOK_CASE);
    const char *occurrence = getenv(HOOK_OCCURRENCE);
    occurrences_left = occurrence ? strtol(occurrence, NULL, 10) : 0;
    const char *preload = getenv("LD_PRELOAD");
    const char *others = preload ? strchr(preload, ':') : NULL;
    if (others)
        setenv("LD_PRELOAD", others + 1, 1);
    else
        unsetenv("LD_PRELOAD");
    unsetenv(HOOK_REPORT);
    /* Or a crash would lose what the test had printed. */
    setvbuf(stdout, NULL, _IOLBF, 0);
}

static bool is_wanted(const char *group, const char *test) {
    size_t length = strlen(group);
    return strncmp(wanted, group, length) == 0 && wanted[length] == '.' &&
           strcmp(wanted + length + 1, test) == 0 && --occurrences_left == 0;
}

int _cmocka_run_group_tests(const char *group_name, const struct CMUnitTest *const tests,
                            const size_t num_tests, CMFixtureFunction group_setup,
                            CMFixtureFunction group_teardown) {
    if (!report)
        take_settings();
    Group group = {group_name ? group_name : "tests", tests, num_tests, group_setup,
                   group_teardown};
    if (!report)
        return 1;
    if (!wanted)
        hook_list(&group, report);
    for (size_t i = 0; wanted && i < num_tests; i++)
        if (tests[i].name && tests[i].test_func && is_wanted(group.name, tests[i].name))
            return hook_run(&group, &tests[i], report);
    return 0;
}
