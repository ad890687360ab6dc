#include "base/files.h"
#include "base/tree.h"
#include "env/cores.h"
#include "tests/unit/testing.h"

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
        cmocka_unit_test(the_tightest_cgroup_limit_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
