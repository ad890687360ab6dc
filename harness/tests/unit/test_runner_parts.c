/* The runner's pure parts: text, logs, verdicts over attempts, names, shards and CPU limits. */
#include "base/array.h"
#include "base/files.h"
#include "base/text.h"
#include "base/tree.h"
#include "env/cores.h"
#include "plan/collection.h"
#include "plan/shard.h"
#include "runner/process/capture.h"
#include "store/cell.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static GString *random_bytes(GRand *random) {
    static const char awkward[] = "\0\n\t\x1b\x7f\x80\xc3\xa9\xef\xbf\xbf\xed\xa0'\"\\$ a";
    GString *bytes = g_string_new(NULL);
    for (int left = g_rand_int_range(random, 0, 24); left > 0; left--)
        g_string_append_c(bytes, awkward[g_rand_int_range(random, 0, sizeof awkward - 1)]);
    return bytes;
}

static void any_bytes_become_printable(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 5000; round++) {
        g_autoptr(GString) bytes = random_bytes(random);
        g_autofree char *text = text_printable(bytes->str, (gssize)bytes->len);
        assert_true(g_utf8_validate(text, -1, NULL));
        assert_null(strpbrk(text, "\x1b\x7f"));
        assert_null(strstr(text, "\xef\xbf\xbf"));
        g_autofree char *again = text_printable(text, -1);
        assert_string_equal(again, text);
        g_autofree char *clipped = text_clip(text, 7);
        assert_true(g_utf8_validate(clipped, -1, NULL));
    }
}

static void shell_words_come_back_from_bash(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autoptr(GString) script = g_string_new("printf '%s|'");
    g_autoptr(GString) expected = g_string_new(NULL);
    for (int round = 0; round < 500; round++) {
        g_autoptr(GString) bytes = random_bytes(random);
        g_autofree char *word = text_shell_word(bytes->str);
        g_string_append_printf(script, " %s", word);
        g_string_append_printf(expected, "%s|", bytes->str);
    }
    g_autofree char *output = NULL;
    assert_true(g_spawn_sync(NULL, (char *[]){"bash", "-c", script->str, NULL}, NULL,
                             G_SPAWN_SEARCH_PATH, NULL, NULL, &output, NULL, NULL, NULL));
    assert_string_equal(output, expected->str);
}

static void a_log_keeps_its_head_and_tail(void **state) {
    Capture capture = {0};
    g_autofree char *filler = g_strnfill(100000, '.');
    capture_add(&capture, "head", 4);
    for (int i = 0; i < 50; i++)
        capture_add(&capture, filler, 100000);
    capture_add(&capture, "tail", 4);
    g_autoptr(GString) log = capture_take(&capture);
    assert_true(g_str_has_prefix(log->str, "head") && g_str_has_suffix(log->str, "tail"));
    g_autofree char *count = g_strdup_printf(" %d bytes", 5000008 - CAPTURE_HEAD - CAPTURE_TAIL);
    assert_non_null(strstr(log->str, count));
    g_autoptr(GString) next = capture_take(&capture);
    assert_int_equal(next->len, 0);
}

/* Each word is a verdict; "+" before it makes it a retry, and "/" starts a round. */
static const char *judged(const char *story) {
    g_autoptr(Cell) cell = cell_new("f", "c", column_make(NULL, "pir", NULL));
    g_auto(GStrv) words = g_strsplit(story, " ", -1);
    int round = 0;
    for (char **word = words; *word; word++) {
        round += **word == '/';
        Attempt attempt = {.message = g_strdup(""), .round = round, .retry = **word == '+'};
        assert_true(verdict_parse(*word + strspn(*word, "+/"), &attempt.verdict));
        cell_add_attempt(cell, attempt);
    }
    g_autoptr(json_t) line = cell_to_json(cell);
    g_autoptr(Cell) read = cell_from_json(line, NULL);
    assert_int_equal(read->attempts->len, g_strv_length(words));
    return verdict_name(read->outcome.verdict);
}

static void only_a_passing_retry_clears_a_failure(void **state) {
    assert_string_equal(judged("fail +pass"), "flaky");
    assert_string_equal(judged("crash +fail +pass"), "flaky");
    assert_string_equal(judged("fail +skip"), "fail");
    assert_string_equal(judged("fail +notrun"), "fail");
    assert_string_equal(judged("crash xfail"), "crash");
    assert_string_equal(judged("fail /pass"), "fail");
    assert_string_equal(judged("pass /notrun"), "notrun");
    assert_string_equal(judged("fail +pass /pass"), "flaky");
    assert_string_equal(judged("fail +pass /error +error"), "error");
}

static void repeated_names_never_collide(void **state) {
    g_autoptr(json_t) cases =
        json_pack("[{ss}{ss}{ss}{ss}]", "name", "a", "name", "a", "name", "a#2", "name", "a");
    g_autoptr(GPtrArray) collection = collection_read(cases);
    const char *names[] = {"a", "a#3", "a#2", "a#4"};
    for (guint i = 0; i < G_N_ELEMENTS(names); i++)
        assert_string_equal(((CollectedCase *)collection->pdata[i])->name, names[i]);
}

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

static void put(const char *mount, const char *name, const char *text) {
    g_autofree char *path = g_build_filename(mount, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    assert_true(folder_make(folder, NULL) && file_write(path, text, -1, NULL));
}

static void the_tightest_cgroup_limit_counts(void **state) {
    g_autofree char *mount = g_dir_make_tmp(NULL, NULL);
    put(mount, "free/cpu.max", "max 100000\n");
    put(mount, "pod/cpu.max", "250000 100000\n");
    put(mount, "pod/job/cpu.max", "800000 100000\n");
    put(mount, "cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
    put(mount, "cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    assert_int_equal(cores_in_cgroup(mount, "0::/free\n"), 0);
    assert_int_equal(cores_in_cgroup(mount, "0::/pod/job\n"), 3);
    assert_int_equal(cores_in_cgroup(mount, "5:memory:/x\n4:cpu,cpuacct:/docker/unseen\n"), 1);
    tree_remove(mount);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_bytes_become_printable),
        cmocka_unit_test(shell_words_come_back_from_bash),
        cmocka_unit_test(a_log_keeps_its_head_and_tail),
        cmocka_unit_test(only_a_passing_retry_clears_a_failure),
        cmocka_unit_test(repeated_names_never_collide),
        cmocka_unit_test(shards_take_each_file_once),
        cmocka_unit_test(the_tightest_cgroup_limit_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
