#include "compare/value_log.h"
#include "compare/watched_values.h"
#include "tests/unit/testing.h"

#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

enum { STEPS = 40, DRAWS = 2000 };

typedef struct {
    uint32_t form, stream, index, count, call, producer, text_bytes, number_bytes;
} Header;

static void add_record(GString *log, Header header, const char *text, const float *number) {
    header.count = 1;
    header.text_bytes = strlen(text) + 1;
    header.number_bytes = number ? sizeof *number : 0;
    g_string_append_len(log, (char *)&header, sizeof header);
    g_string_append_len(log, text, header.text_bytes);
    g_string_append_len(log, number ? (char *)number : "", header.number_bytes);
}

static void add_stream(GString *log, const char *role, int line) {
    g_autofree char *about = g_strdup_printf(
        "{\"key\":\"%s %d\",\"file\":\"/a.py\",\"line\":%d,\"call\":\"f\",\"role\":\"%s\"}", role,
        line, line, role);
    add_record(log, (Header){0}, about, NULL);
}

static void add_value(GString *log, Header header, double value) {
    header.form = FORM_WHOLE;
    add_record(log, header, "float32 []", &(float){(float)value});
}

/* A loss of 1, off by an error that grows by `growth` at each step, and by `jump` at step 21. */
static GString *series(double error, double growth, double jump) {
    GString *log = g_string_new(NULL);
    add_stream(log, "exit", 3);
    for (int step = 0; step < STEPS; step++)
        add_value(log, (Header){.index = step},
                  1 + error * pow(growth, step) + (step >= 20 ? jump : 0));
    return log;
}

/* Two logs as files. */
typedef struct {
    int files[2];
    char paths[2][32];
} LogFiles;

/* Frees the logs. */
static LogPair log_files_write(LogFiles *files, GString *reference, GString *other) {
    GString *logs[] = {reference, other};
    for (int i = 0; i < 2; i++) {
        files->files[i] = memfd_create("log", 0);
        assert_int_equal(write(files->files[i], logs[i]->str, logs[i]->len), logs[i]->len);
        g_snprintf(files->paths[i], sizeof files->paths[i], "/proc/self/fd/%d", files->files[i]);
        g_string_free(logs[i], TRUE);
    }
    return (LogPair){.reference = files->paths[0],
                     .other = files->paths[1],
                     .names = {"a", "b"},
                     .tolerance = {-1, -1}};
}

static void log_files_close(LogFiles *files) {
    close(files->files[0]);
    close(files->files[1]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LogFiles, log_files_close)

static WatchedResult compare_with_ones(GString *log) {
    g_auto(LogFiles) files;
    return watched_compare(log_files_write(&files, series(0, 1, 0), log));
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

static void a_cut_log_never_agrees_and_a_damaged_one_is_read_safely(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int draw = 0; draw < DRAWS; draw++) {
        GString *log = series(0, 1, 0);
        size_t at = g_rand_int_range(random, 0, (int)log->len);
        if (draw % 2)
            g_string_truncate(log, at);
        else
            log->str[at] = (char)g_rand_int(random);
        g_auto(WatchedResult) result = compare_with_ones(log);
        assert_true(draw % 2 == 0 || result.state == WATCHED_NOTHING ||
                    result.state == WATCHED_DIFFER);
        assert_true(result.state < WATCHED_DRIFT || result.text);
    }
}

/* A call on line 2, whose input and result are 1 but for these errors. The result leaves Paddle on
 * `exit_line`. */
static GString *traced_call(double input_error, double result_error, int exit_line) {
    GString *log = g_string_new(NULL);
    add_stream(log, "input", 2);
    add_stream(log, "result", 2);
    add_stream(log, "exit", exit_line);
    add_value(log, (Header){.stream = 0, .call = 1}, 1 + input_error);
    add_value(log, (Header){.stream = 1, .call = 1}, 1 + result_error);
    add_value(log, (Header){.stream = 2, .producer = 1}, 1 + result_error);
    return log;
}

static void a_call_that_only_magnifies_rounding_turns_a_difference_into_drift(void **state) {
    static const struct {
        double input_error;
        int exit_line;
        WatchedState state;
        int line;
    } rows[] = {
        {.input_error = 5e-5, .exit_line = 3, .state = WATCHED_DRIFT, .line = 2},
        {.input_error = 2e-7, .exit_line = 3, .state = WATCHED_DIFFER, .line = 2},
        {.input_error = 0, .exit_line = 3, .state = WATCHED_DIFFER, .line = 2},
        /* The drift of another value does not excuse this one. */
        {.input_error = 5e-5, .exit_line = 4, .state = WATCHED_DIFFER, .line = 3},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_auto(WatchedResult) result = compare_with_ones(series(1e-3, 1, 0));
        assert_int_equal(result.state, WATCHED_DIFFER);
        GString *reference = traced_call(0, 0, rows[i].exit_line);
        GString *other = traced_call(rows[i].input_error, 1e-3, rows[i].exit_line);
        g_auto(LogFiles) files;
        watched_locate(&result, log_files_write(&files, reference, other));
        assert_int_equal(result.state, rows[i].state);
        assert_int_equal(result.line, rows[i].line);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slow_growth_is_told_from_a_jump),
        cmocka_unit_test(a_cut_log_never_agrees_and_a_damaged_one_is_read_safely),
        cmocka_unit_test(a_call_that_only_magnifies_rounding_turns_a_difference_into_drift),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
