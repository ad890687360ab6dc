/* Inside the preloaded library. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define HOOK_PRIVATE __attribute__((visibility("hidden")))

typedef struct {
    const char *name;
    const struct CMUnitTest *tests;
    size_t count;
    CMFixtureFunction setup;
    CMFixtureFunction teardown;
} Group;

HOOK_PRIVATE void hook_list(const Group *group, const char *report);

/* Runs the one test with its group's fixtures, and returns cmocka's count of failures. */
HOOK_PRIVATE int hook_run(const Group *group, const struct CMUnitTest *test, const char *report);
