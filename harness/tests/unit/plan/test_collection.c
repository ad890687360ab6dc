#include "plan/collection.h"
#include "tests/unit/testing.h"

static void repeated_names_never_collide(void **state) {
    g_autoptr(json_t) cases =
        json_pack("[{ss}{ss}{ss}{ss}]", "name", "a", "name", "a", "name", "a#2", "name", "a");
    g_autoptr(GPtrArray) collection = collection_read(cases);
    const char *names[] = {"a", "a#3", "a#2", "a#4"};
    for (guint i = 0; i < G_N_ELEMENTS(names); i++)
        assert_string_equal(((CollectedCase *)collection->pdata[i])->name, names[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(repeated_names_never_collide),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
