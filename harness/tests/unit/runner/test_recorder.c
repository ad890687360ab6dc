/* Draws whole runs of one case, and checks that none is green by accident. */
#include "compare/same_values.h"
#include "plan_fixture.h"
#include "record/views/baseline.h"
#include "runner/recorder.h"

#include <unistd.h>

enum { COLUMNS = 2, MAX_ROUNDS = 3, MAX_RETRIES = 2, NO_VALUE = -1 };

static const char *const modes[COLUMNS] = {"legacy", "pir"};

/* Each rule with the letters of what it covers: fail with cause A, error with cause B, crash,
 * timeout and mismatch. */
static const struct {
    const char *arguments, *covers;
} xfails[] = {{NULL, ""},
              {NULL, ""},
              {"", "fem"},
              {"crash", "femc"},
              {"match=A*", "f"},
              {"timeout match=B*", "et"},
              {"match=\"x *\"", "m"},
              {"phase=exit", ""}};

typedef struct {
    char letter; /* as above, or p for pass, s for skip, n for notrun */
    bool marked;
    int value;
} DrawnTry;

typedef struct {
    int xfail;
    Verdict baseline;
    DrawnTry tries[MAX_ROUNDS][MAX_RETRIES + 1];
    int counts[MAX_ROUNDS];
} DrawnCell;

static Verdict verdict_of(char letter) {
    static const Verdict verdicts[] = {
        ['p'] = VERDICT_PASS,    ['f'] = VERDICT_FAIL, ['e'] = VERDICT_ERROR, ['c'] = VERDICT_CRASH,
        ['t'] = VERDICT_TIMEOUT, ['s'] = VERDICT_SKIP, ['n'] = VERDICT_NOTRUN};
    return verdicts[(int)letter];
}

static GPtrArray *values_of(int value) {
    g_autofree char *path = NULL;
    int file = g_file_open_tmp(NULL, &path, NULL);
    assert_int_equal(write(file, &value, sizeof value), sizeof value);
    close(file);
    g_autoptr(json_t) description = json_pack("{ss s[{ss ss si}]}", "name", "x", "parts", "path",
                                              "x", "storage", "int32", "bytes", 4);
    GPtrArray *values = values_new();
    values_add(values, description, path);
    return values;
}

static void run_round(GRand *random, Recorder *recorder, Job *job, DrawnCell *drawn) {
    g_autoptr(PlannedCell) cell = resolve_row(job->spec, "case");
    cell->expected.may_pass = false;
    for (bool again = true; again; job->retry++) {
        DrawnTry *try = &drawn->tries[job->round][drawn->counts[job->round]++];
        *try = (DrawnTry){"ppppppppfffeectsn"[g_rand_int_range(random, 0, 17)],
                          g_rand_int_range(random, 0, 12) == 0,
                          (int[]){NO_VALUE, 0, 0, 0, 0, 1}[g_rand_int_range(random, 0, 6)]};
        g_autoptr(GPtrArray) values = try->value == NO_VALUE ? NULL : values_of(try->value);
        Observation observation = {verdict_of(try->letter), PHASE_CASE,
                                   strchr("fc", try->letter) ? "A 1" : "B 2",
                                   .mark = try->marked ? "" : NULL, .values = values};
        again = recorder_add(recorder, job, cell, observation, NULL, true);
    }
}

static bool is_expected(const DrawnCell *cell, DrawnTry try) {
    return strchr(xfails[cell->xfail].covers, try.letter) ||
           (try.marked && strchr("fe", try.letter));
}

static bool baseline_knows(const DrawnCell *cell, char letter) {
    Verdict before = cell->baseline;
    bool failed = before == VERDICT_FAIL || before == VERDICT_CRASH || before == VERDICT_TIMEOUT;
    return letter == 'c'   ? before == VERDICT_CRASH
           : letter == 't' ? before == VERDICT_CRASH || before == VERDICT_TIMEOUT
                           : failed;
}

static DrawnTry last_try(const DrawnCell *cell, int round) {
    return cell->tries[round][cell->counts[round] - 1];
}

/* Whether a red observation of the round is left with nothing to cover it. */
static bool has_uncovered_try(const DrawnCell *cell, int round) {
    DrawnTry last = last_try(cell, round);
    bool retry_passed = cell->counts[round] > 1 &&
                        ((last.letter == 'p' && !last.marked) || is_expected(cell, last));
    for (int i = 0; i < cell->counts[round]; i++) {
        DrawnTry try = cell->tries[round][i];
        bool is_red = !strchr("ps", try.letter) || (try.letter == 'p' && try.marked);
        /* The last failure of a round stands for those that it was a retry of. */
        char stands = strchr("sn", last.letter) && cell->counts[round] > 1
                          ? cell->tries[round][cell->counts[round] - 2].letter
                          : last.letter;
        if (is_red && !is_expected(cell, try) && !retry_passed && !baseline_knows(cell, stands))
            return true;
    }
    return false;
}

static bool has_uncovered_mismatch(const DrawnCell *cells, int round) {
    for (int i = 0; i < COLUMNS; i++) {
        DrawnTry last = last_try(&cells[i], round);
        if (last.letter != 'p' || last.marked || strchr(xfails[cells[i].xfail].covers, 'm') ||
            baseline_knows(&cells[i], 'm'))
            return false;
    }
    return last_try(&cells[0], round).value != last_try(&cells[1], round).value;
}

static int run(GRand *random, DrawnCell *cells, int rounds) {
    g_autoptr(GString) rules = g_string_new(NULL);
    g_autoptr(Results) results = results_new(NULL);
    for (int i = 0; i < COLUMNS; i++) {
        if (xfails[cells[i].xfail].arguments)
            g_string_append_printf(rules, "xfail a %s if mode=%s\n",
                                   xfails[cells[i].xfail].arguments, modes[i]);
        Cell *before = cell_new("a.py", "case", column_make(NULL, modes[i], NULL));
        before->outcome.verdict = cells[i].baseline;
        baseline_put(results, before);
    }
    g_autoptr(PlanFixture) fixture = plan_fixture_new(rules->str);
    RunOptions options = {.retries = g_rand_int_range(random, 0, MAX_RETRIES + 1),
                          .max_retried = 50};
    Recorder *recorder = recorder_new(&options, (ResultSinks){results});
    g_autoptr(GPtrArray) jobs = g_ptr_array_new();
    for (int i = 0; i < rounds * COLUMNS; i++) {
        g_ptr_array_add(
            jobs, plan_fixture_job(fixture, 'a', modes[i % COLUMNS], i % COLUMNS, i / COLUMNS));
        recorder_open_job(recorder, jobs->pdata[i]);
    }
    while (jobs->len) {
        Job *job = g_ptr_array_steal_index(jobs, g_rand_int_range(random, 0, (int)jobs->len));
        run_round(random, recorder, job, &cells[job->rank]);
        recorder_close_job(recorder, job, 0);
        job_free(job);
    }
    recorder_free(recorder);
    return results_judge(results);
}

static void no_red_observation_ends_green_unless_something_covers_it(void **state) {
    static const Verdict baselines[] = {VERDICT_PASS, VERDICT_PASS,  VERDICT_PASS,   VERDICT_XFAIL,
                                        VERDICT_FAIL, VERDICT_CRASH, VERDICT_TIMEOUT};
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    int green_runs = 0;
    for (int draw = 0; draw < 10000; draw++) {
        DrawnCell cells[COLUMNS];
        for (int i = 0; i < COLUMNS; i++)
            cells[i] = (DrawnCell){g_rand_int_range(random, 0, G_N_ELEMENTS(xfails)),
                                   baselines[g_rand_int_range(random, 0, G_N_ELEMENTS(baselines))]};
        int rounds = g_rand_int_range(random, 1, MAX_ROUNDS + 1);
        if (run(random, cells, rounds) != EXIT_GREEN)
            continue;
        green_runs++;
        for (int round = 0; round < rounds; round++)
            if (has_uncovered_try(&cells[0], round) || has_uncovered_try(&cells[1], round) ||
                has_uncovered_mismatch(cells, round))
                fail_msg("draw %d is green despite round %d", draw, round);
    }
    assert_in_range(green_runs, 500, 9500);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_red_observation_ends_green_unless_something_covers_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
