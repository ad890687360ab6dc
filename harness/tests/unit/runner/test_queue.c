#include "plan_fixture.h"
#include "runner/queue.h"

static bool is_ready(void *needs, const ProcessSpec *spec) {
    return true;
}

static void count_need(void *needs, const ProcessSpec *spec, int change) {
    *(int *)needs += change;
}

/* Queues a job for each letter, urgently for a capital. All that can start do so, and then end
 * together, which the answer marks with a space. */
static char *schedule(const char *rules, const char *files) {
    g_autoptr(PlanFixture) fixture = plan_fixture_new(rules);
    int needs = 0;
    Queue *queue = queue_new((ServerHooks){is_ready, count_need, &needs});
    for (int i = 0; files[i]; i++)
        queue_add(queue, plan_fixture_job(fixture, g_ascii_tolower(files[i]), "pir", i, 0),
                  g_ascii_isupper(files[i]));
    GString *order = g_string_new(NULL);
    while (!queue_is_empty(queue)) {
        g_autoptr(GPtrArray) running = g_ptr_array_new_with_free_func((GDestroyNotify)job_free);
        for (Job *job; (job = queue_start_next(queue));) {
            const char *resource = job->effective_spec->resource;
            g_string_append_printf(order, "%c%s", *job->spec->task.file->path,
                                   resource ? resource + strlen("D=") : "");
            g_ptr_array_add(running, job);
        }
        assert_int_not_equal(running->len, 0);
        EACH (Job, job, running)
            queue_release(queue, job);
        g_string_append_c(order, ' ');
    }
    assert_int_equal(needs, 0);
    queue_free(queue);
    return g_strchomp(g_string_free(order, FALSE));
}

static void jobs_start_by_rank_within_their_rules(void **state) {
    static const char *const rows[][3] = {
        {"", "abc", "abc"},
        {"", "abC", "cab"},
        {"serial a", "abac", "bc a a"},
        {"parallel * max=2", "abcde", "ab cd e"},
        {"parallel a max=1", "aabb", "abb a"},
        {"parallel * each=1", "aabb", "ab ab"},
        {"resource * D=0,1", "abc", "a0b1 c0"},
        {"resource * D=0,0,1", "abcd", "a0b0c1 d0"},
        {"resource * D=0,1,2 count=2", "ab", "a0,1 b0,1"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *order = schedule(rows[i][0], rows[i][1]);
        assert_string_equal(order, rows[i][2]);
    }
}

static void nothing_starts_beside_a_serial_job(void **state) {
    g_autoptr(PlanFixture) fixture = plan_fixture_new("serial a");
    int needs = 0;
    Queue *queue = queue_new((ServerHooks){is_ready, count_need, &needs});
    queue_add(queue, plan_fixture_job(fixture, 'a', "pir", 0, 0), false);
    Job *serial = queue_start_next(queue);
    queue_add(queue, plan_fixture_job(fixture, 'b', "pir", 1, 0), true);
    assert_null(queue_start_next(queue));
    job_free(queue_drop_next(queue));
    job_free(serial);
    queue_free(queue);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jobs_start_by_rank_within_their_rules),
        cmocka_unit_test(nothing_starts_beside_a_serial_job),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
