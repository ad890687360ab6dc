#include "base/array.h"
#include "plan/shard.h"
#include "tests/unit/testing.h"

static void shards_take_each_file_once(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < 100; round++) {
        g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
        for (int left = g_rand_int_range(random, 0, 30); left > 0; left--)
            g_ptr_array_add(files, g_memdup2(&(TestFile){.path = "p"}, sizeof(TestFile)));
        g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
        Shard shard = {1, g_rand_int_range(random, 1, 9)};
        for (; shard.index <= shard.count; shard.index++) {
            g_autofree char *digest = NULL;
            g_autoptr(GPtrArray) own = shard_files(files, shard, NULL, &digest);
            assert_in_range(own->len, files->len / shard.count, files->len / shard.count + 1);
            EACH (TestFile, file, own)
                assert_true(g_hash_table_add(taken, file));
        }
        assert_int_equal(g_hash_table_size(taken), files->len);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shards_take_each_file_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
