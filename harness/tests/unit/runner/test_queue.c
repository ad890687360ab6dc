#include "plan_fixture.h"
#include "runner/queue.h"

enum { MANY_SLOTS = 99 };

static const char *warming_key;

static bool is_warming(void *needs, const ProcessSpec *spec) {
    return warming_key && spec->server_key == warming_key;
}

static bool is_ready(void *needs, const ProcessSpec *spec) {
    return !is_warming(needs, spec);
}

static void count_need(void *needs, const ProcessSpec *spec, int change) {
    *(int *)needs += change;
}

/* Queues a job for each letter, urgently for a capital. All that can start do so, and then end
 * together, which the answer marks with a space. */
static char *schedule(const char *rules, const char *files) {
    g_autoptr(PlanFixture) fixture = plan_fixture_new(rules);
    int needs = 0;
    Queue *queue = queue_new((ServerHooks){is_ready, is_warming, count_need, &needs});
    for (int i = 0; files[i]; i++)
        queue_add(queue, plan_fixture_job(fixture, g_ascii_tolower(files[i]), "pir", i, 0),
                  g_ascii_isupper(files[i]));
    GString *order = g_string_new(NULL);
    while (!queue_is_empty(queue)) {
        g_autoptr(GPtrArray) running = g_ptr_array_new_with_free_func((GDestroyNotify)job_free);
        for (Job *job; (job = queue_start_next(queue, MANY_SLOTS));) {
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
    Queue *queue = queue_new((ServerHooks){is_ready, is_warming, count_need, &needs});
    queue_add(queue, plan_fixture_job(fixture, 'a', "pir", 0, 0), false);
    Job *serial = queue_start_next(queue, MANY_SLOTS);
    queue_add(queue, plan_fixture_job(fixture, 'b', "pir", 1, 0), true);
    assert_null(queue_start_next(queue, MANY_SLOTS));
    job_free(queue_drop_next(queue));
    job_free(serial);
    queue_free(queue);
}

static void the_last_slot_waits_for_a_better_job_whose_server_is_warming(void **state) {
    g_autoptr(PlanFixture) fixture = plan_fixture_new("");
    g_autoptr(GPtrArray) jobs = g_ptr_array_new_with_free_func((GDestroyNotify)job_free);
    int needs = 0;
    Queue *queue = queue_new((ServerHooks){is_ready, is_warming, count_need, &needs});
    warming_key = "slow";
    for (int rank = 0; rank < 3; rank++) {
        Job *job = plan_fixture_job(fixture, 'a', "pir", rank, 0);
        job->spec->server_key = rank ? NULL : warming_key;
        g_ptr_array_add(jobs, job);
        queue_add(queue, job, false);
    }
    assert_ptr_equal(queue_start_next(queue, 1), jobs->pdata[1]);
    assert_null(queue_start_next(queue, 2));
    warming_key = NULL;
    assert_ptr_equal(queue_start_next(queue, 2), jobs->pdata[0]);
    assert_null(queue_start_next(queue, 2));
    assert_ptr_equal(queue_start_next(queue, 3), jobs->pdata[2]);
    queue_free(queue);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jobs_start_by_rank_within_their_rules),
        cmocka_unit_test(nothing_starts_beside_a_serial_job),
        cmocka_unit_test(the_last_slot_waits_for_a_better_job_whose_server_is_warming),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
