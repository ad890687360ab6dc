/* A plan of files that do not exist, for the parts of the runner that start no process. */
#pragma once

#include "runner/job.h"
#include "tests/unit/rules/rules_fixture.h"

typedef struct {
    Plan plan;
    TestFile files[26]; /* a.py to z.py */
} PlanFixture;

static inline PlanFixture *plan_fixture_new(const char *rules) {
    PlanFixture *fixture = g_new0(PlanFixture, 1);
    fixture->plan = (Plan){
        .settings = DEFAULT_SETTINGS, .rules = rules_from(rules, NULL, NULL), .platform = "linux"};
    return fixture;
}

static inline void plan_fixture_free(PlanFixture *fixture) {
    for (size_t i = 0; i < G_N_ELEMENTS(fixture->files); i++)
        g_clear_pointer(&fixture->files[i].patterns, g_ptr_array_unref);
    rules_free(fixture->plan.rules);
    g_free(fixture);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PlanFixture, plan_fixture_free)

static inline Job *plan_fixture_job(PlanFixture *fixture, char letter, const char *mode, int rank,
                                    int round) {
    TestFile *file = &fixture->files[letter - 'a'];
    file->path = g_intern_string((char[]){letter, '.', 'p', 'y', '\0'});
    if (!file->patterns)
        file->patterns = rules_for_file(fixture->plan.rules, file->path);
    g_autoptr(ProcessSpec) spec =
        process_spec_new(&fixture->plan, &(Task){file, NULL, g_intern_string(mode)}, NULL, NULL);
    return job_new(spec, rank, round);
}
