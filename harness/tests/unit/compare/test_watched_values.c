#include "compare/value_log.h"
#include "compare/watched_values.h"
#include "tests/unit/testing.h"

#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

enum { STEPS = 40, DRAWS = 2000 };

static void add_record(GString *log, uint32_t form, uint32_t index, const char *text,
                       const float *number) {
    uint32_t header[] = {form, 0, index, 1, 0, 0, strlen(text) + 1, number ? sizeof *number : 0};
    g_string_append_len(log, (char *)header, sizeof header);
    g_string_append_len(log, text, header[6]);
    g_string_append_len(log, number ? (char *)number : "", header[7]);
}

/* A loss of 1, off by an error that grows by `growth` at each step, and by `jump` at step 21. */
static GString *series(double error, double growth, double jump) {
    GString *log = g_string_new(NULL);
    add_record(log, 0, 0,
               "{\"key\":\"k\",\"file\":\"/a.py\",\"line\":3,\"call\":\"f\",\"role\":\"exit\"}",
               NULL);
    for (int step = 0; step < STEPS; step++) {
        float loss = (float)(1 + error * pow(growth, step) + (step >= 20 ? jump : 0));
        add_record(log, FORM_WHOLE, step, "float32 []", &loss);
    }
    return log;
}

static WatchedResult compare_with_ones(GString *log) {
    GString *logs[] = {series(0, 1, 0), log};
    int files[2];
    char paths[2][32];
    for (int i = 0; i < 2; i++) {
        files[i] = memfd_create("log", 0);
        assert_int_equal(write(files[i], logs[i]->str, logs[i]->len), logs[i]->len);
        g_snprintf(paths[i], sizeof paths[i], "/proc/self/fd/%d", files[i]);
        g_string_free(logs[i], TRUE);
    }
    WatchedResult result = watched_compare((LogPair){paths[0], paths[1], {"a", "b"}, {-1, -1}});
    close(files[0]);
    close(files[1]);
    return result;
}

static void slow_growth_is_told_from_a_jump(void **state) {
    static const struct {
        double error, growth, jump;
        WatchedState state;
    } rows[] = {
        {0, 1, 0, WATCHED_AGREE},        {5e-5, 1, 0, WATCHED_AGREE},
        {2e-7, 1.4, 0, WATCHED_DRIFT},   {1e-3, 1, 0, WATCHED_DIFFER},
        {2e-7, 1, 1e-3, WATCHED_DIFFER}, {2e-7, 1.4, 0.5, WATCHED_DIFFER},
        {2e-7, 1, NAN, WATCHED_DIFFER},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_auto(WatchedResult) result =
            compare_with_ones(series(rows[i].error, rows[i].growth, rows[i].jump));
        assert_int_equal(result.state, rows[i].state);
        if (rows[i].jump)
            assert_holds(result.text, "at step 21,");
    }
}

static void a_cut_log_agrees_and_a_damaged_one_is_read_safely(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int draw = 0; draw < DRAWS; draw++) {
        GString *log = series(0, 1, 0);
        size_t at = g_rand_int_range(random, 0, (int)log->len);
        if (draw % 2)
            g_string_truncate(log, at);
        else
            log->str[at] = (char)g_rand_int(random);
        g_auto(WatchedResult) result = compare_with_ones(log);
        assert_true(result.state <= (draw % 2 ? WATCHED_AGREE : WATCHED_DIFFER));
        assert_true(result.state < WATCHED_DRIFT || result.text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slow_growth_is_told_from_a_jump),
        cmocka_unit_test(a_cut_log_agrees_and_a_damaged_one_is_read_safely),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
