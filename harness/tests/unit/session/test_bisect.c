#include "session/why/bisect.h"
#include "tests/unit/testing.h"

/* A letter for each release: good, bad, undecided or stop. A capital one is installed. */
typedef struct {
    const char *releases;
    int installs;
} Releases;

static ReleaseResult try_release(guint index, void *data) {
    Releases *all = data;
    all->installs += g_ascii_islower(all->releases[index]);
    return strchr("gbus", g_ascii_tolower(all->releases[index])) - "gbus";
}

static bool is_ready(guint index, void *data) {
    return g_ascii_isupper(((Releases *)data)->releases[index]);
}

static Boundary search(Releases *all) {
    return bisect(&(Bisection){strlen(all->releases), try_release, is_ready, all});
}

static void finds_every_boundary_within_the_logarithm(void **state) {
    for (guint count = 2; count <= 17; count++) {
        for (guint first_bad = 1; first_bad < count; first_bad++) {
            g_autofree char *letters = g_strnfill(count, 'b');
            memset(letters, 'g', first_bad);
            Releases all = {letters};
            Boundary found = search(&all);
            assert_true(found.before == first_bad - 1 && found.after == first_bad);
            assert_true(found.from == RELEASE_GOOD && found.to == RELEASE_BAD);
            assert_in_range(all.installs, 2, 2 + g_bit_storage(count - 2));
        }
    }
}

static void tries_what_is_installed_first(void **state) {
    Releases all = {"GggggggGbB"};
    assert_int_equal(search(&all).after, 8);
    assert_int_equal(all.installs, 1);
}

static void steps_round_what_is_undecided(void **state) {
    Boundary found = search(&(Releases){"ugguubbu"});
    assert_true(found.before == 2 && found.after == 5);
    assert_int_equal(search(&(Releases){"uugu"}).from, RELEASE_UNDECIDED);
    assert_int_equal(search(&(Releases){"uuu"}).from, RELEASE_UNDECIDED);
}

static void a_flake_stops_it(void **state) {
    const char *flaky[] = {"sgb", "gsb", "ggs"};
    for (guint i = 0; i < G_N_ELEMENTS(flaky); i++) {
        Boundary found = search(&(Releases){flaky[i]});
        assert_true(found.from == RELEASE_STOP && found.before == i);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_every_boundary_within_the_logarithm),
        cmocka_unit_test(tries_what_is_installed_first),
        cmocka_unit_test(steps_round_what_is_undecided),
        cmocka_unit_test(a_flake_stops_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
