#include "base/tree.h"
#include "session/fix/replace.h"
#include "tests/unit/testing.h"

#include <glib/gstdio.h>

static char *folder;
static const struct timespec LATER = {.tv_sec = G_MAXINT32};

static void put(const char *path, const char *text) {
    assert_true(g_file_set_contents(path, text, -1, NULL));
}

static void assert_has(const char *path, const char *expected) {
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    assert_string_equal(text, expected);
}

static int make_root(void **state) {
    folder = g_dir_make_tmp(NULL, NULL);
    return chdir(folder) || mkdir("root", 0700) || chdir("root") || mkdir(".git", 0700);
}

static int remove_root(void **state) {
    tree_remove(folder);
    g_free(folder);
    return 0;
}

static json_t *two_files(void) {
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, "old", -1);
    json_t *files = json_array();
    put("../final", "new");
    for (const char *const *name = (const char *[]){"a.py", "b.py", NULL}; *name; name++) {
        unlink(*name);
        put(*name, "old");
        g_autofree char *real = realpath(*name, NULL);
        json_array_append_new(
            files, json_pack("{ss ss ss}", "file", real, "digest", digest, "final", "../final"));
    }
    return files;
}

static void assert_refused(const json_t *files, struct timespec since, const char *message) {
    g_autoptr(GError) error = NULL;
    assert_false(replace_files(files, since, &error));
    assert_holds(error->message, message);
    assert_has("a.py", "old");
    g_autoptr(GDir) root = g_dir_open(".", 0, NULL);
    for (const char *name; (name = g_dir_read_name(root));)
        assert_false(g_str_has_prefix(name, ".irmatrix"));
}

static void files_keep_their_permissions(void **state) {
    g_autoptr(json_t) files = two_files();
    chmod("b.py", 0550);
    assert_true(replace_files(files, LATER, NULL));
    assert_has("a.py", "new");
    assert_has("b.py", "new");
    GStatBuf status;
    assert_int_equal(g_stat("b.py", &status), 0);
    assert_int_equal(status.st_mode & ALLPERMS, 0550);
}

static void a_file_that_has_changed_stops_all(void **state) {
    g_autoptr(json_t) files = two_files();
    assert_refused(files, (struct timespec){0}, "a.py has changed");
    put("b.py", "mine");
    assert_refused(files, LATER, "b.py has changed");
    assert_has("b.py", "mine");
}

static void a_link_out_of_the_root_stops_all(void **state) {
    g_autoptr(json_t) files = two_files();
    assert_int_equal(rename("b.py", "../outside.py") || symlink("../outside.py", "b.py"), 0);
    assert_refused(files, LATER, "b.py is no longer a file of the project");
    assert_has("../outside.py", "old");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_keep_their_permissions),
        cmocka_unit_test(a_file_that_has_changed_stops_all),
        cmocka_unit_test(a_link_out_of_the_root_stops_all),
    };
    return cmocka_run_group_tests(tests, make_root, remove_root);
}
