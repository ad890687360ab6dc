/* Which differences between written files stand, over the runs that the runner would make. */
#include "base/array.h"
#include "base/files.h"
#include "base/tree.h"
#include "tests/unit/testing.h"
#include "written/written_check.h"

static char *folder;

/* A run is words such as "a.npy=1.5". A .npy holds that float, a path under cases/ is that file,
 * and anything else is text. A name that starts with ~ is temporary. */
static Written *run_of(const char *words) {
    static const char header[] = "\x93NUMPY\1\0\x36\0"
                                 "{'descr': '<f4', 'fortran_order': False, 'shape': ()}\n";
    static int count;
    Written *written = written_new(NULL, NULL);
    g_auto(GStrv) files = g_strsplit(words, " ", -1);
    for (char **word = files; *word; word++) {
        g_auto(GStrv) parts = g_strsplit(*word, "=", 2);
        float number = strtof(parts[1], NULL);
        g_autoptr(GString) bytes = g_string_new(parts[1]);
        if (g_str_has_suffix(parts[0], ".npy") && g_ascii_isdigit(*parts[1]))
            g_string_append_len(
                g_string_append_len(g_string_truncate(bytes, 0), header, sizeof header - 1),
                (char *)&number, sizeof number);
        size_t size = bytes->len;
        g_autofree char *fixture =
            g_str_has_prefix(parts[1], "cases/") ? file_read(parts[1], 1 << 20, &size, NULL) : NULL;
        g_autofree char *content = g_strdup_printf("%s/%d", folder, count++);
        assert_true(file_write(content, fixture ? fixture : bytes->str, (gssize)size, NULL));
        written_add(written, written->files, parts[0] + (*parts[0] == '~'), content);
        WrittenFile *file = written->files->pdata[written->files->len - 1];
        file->is_temporary = *parts[0] == '~';
        file->when = count;
    }
    return written;
}

/* A run that is left out is like the one before it. */
typedef struct {
    const char *old[3], *new[2], *nudged;
    WatchedState state;
    const char *text;
} Row;

#define LEGACY                                                                                     \
    "m.pdmodel=cases/models/paddle2/tiny.pdmodel m.pdiparams=cases/models/paddle2/tiny.pdiparams"
#define PIR_GRAPH "m.json=cases/models/pir/tiny.json"

static const Row rows[] = {
    {{"a.npy=1"}, {"a.npy=1.00001"}, .state = WATCHED_AGREE},
    {{"a.npy=1 b.npy=1"}, {"a.npy=2 b.npy=2"}, .state = WATCHED_DIFFER, "so does b.npy"},
    {{"logs/a.npy=1"}, {"logs/a.npy=2"}, .state = WATCHED_DIFFER, "1 in old, 2 in new"},
    {{"a.npy=1"}, {"a.npy=text"}, .state = WATCHED_DIFFER, "cannot in new"},
    {{"a.npy=1", "a.npy=1", "a.npy=3"}, {"a.npy=2"}, .state = WATCHED_UNCOMPARED, "with itself"},
    {{"a.npy=1"}, {"a.npy=2", "a.npy=1"}, .state = WATCHED_UNCOMPARED, "run again"},
    {{"a.npy=1"}, {"a.npy=1.1"}, "a.npy=1.01", WATCHED_DRIFT, "rounding"},
    {{"a.npy=1"}, {"a.npy=1.1"}, "a.npy=1.001", WATCHED_DIFFER},

    {{"a.txt=x"}, {"a.txt=y"}, .state = WATCHED_NOTHING},
    {{"a.txt=x"}, {"a.txt="}, .state = WATCHED_DIFFER, "is empty in new"},
    {{"a.txt=x"}, {""}, .state = WATCHED_DIFFER, "written in old, and not in new"},
    {{""}, {"a.txt=x"}, .state = WATCHED_DIFFER, "written in new, and not in old"},
    {{"result.txt=x"}, {"failed.txt=x"}, .state = WATCHED_DIFFER, "writes failed.txt in place"},
    {{"1.png=x", "2.png=x"}, {""}, .state = WATCHED_DIFFER},
    {{"a.png=x b.png=x", "a.png=x"}, {""}, .state = WATCHED_UNCOMPARED},
    {{"train.log=x vdl_log/a=x __pycache__/a=x nohup.out=x"},
     {"train.log="},
     .state = WATCHED_NOTHING},
    {{"logs/m.onnx=x"}, {"logs/m.onnx="}, .state = WATCHED_DIFFER},
    {{"rng_state.npy=1"}, {"rng_state.npy=2"}, .state = WATCHED_NOTHING},
    {{"catalog.txt=x"}, {""}, .state = WATCHED_DIFFER},

    {{"best_0.91.npy=1"}, {"best_0.92.npy=1"}, .state = WATCHED_AGREE},
    {{"~x/a.npy=1 ~y/a.npy=2"}, {"~z/a.npy=1 ~v/a.npy=2"}, .state = WATCHED_AGREE},
    {{"~qw.npy=1", "~er.npy=1"}, {"~ty.npy=1", "~ui.npy=1"}, .state = WATCHED_AGREE},
    {{"~qw.npy=1", "~er.npy=1"}, {"~ty.npy=2", "~ui.npy=2"}, .state = WATCHED_DIFFER, "2 in new"},
    {{"~qw.py=x", "~er.py=x"}, {""}, .state = WATCHED_UNCOMPARED},
    {{""}, {"~qw.py=x", "~er.py=x"}, .state = WATCHED_UNCOMPARED},

    {{LEGACY " m.pdiparams.info=x"},
     {PIR_GRAPH " m.pdiparams=cases/models/pir/tiny.pdiparams"},
     .state = WATCHED_AGREE,
     "new writes m.json in place of it"},
    {{LEGACY}, {PIR_GRAPH}, .state = WATCHED_DIFFER, "a parameter file in old, and none in new"},
    {{LEGACY}, {PIR_GRAPH " m.pdiparams="}, .state = WATCHED_DIFFER, "cannot in new"},
};

static WatchedResult judge(const Row *row) {
    const char *second = row->old[1] ? row->old[1] : row->old[0];
    g_autoptr(Written) old = run_of(row->old[0]);
    g_autoptr(Written) old_again = run_of(second);
    g_autoptr(Written) old_last = run_of(row->old[2] ? row->old[2] : second);
    g_autoptr(Written) new = run_of(row->new[0]);
    g_autoptr(Written) new_again = run_of(row->new[1] ? row->new[1] : row->new[0]);
    g_autoptr(Written) nudged = row->nudged ? run_of(row->nudged) : NULL;
    WrittenCheck *check = written_check_new((ColumnNames){"old", "new"}, (Tolerance){-1, -1});
    WrittenReruns runs = {.references = {old_again, old_last, old}, .others = {new_again, new}};
    bool is_random = false;
    if (written_check_first(check, old, new) && written_check_confirm(check, runs, &is_random))
        written_check_rounding(check, nudged, false);
    WatchedResult result = {.state = WATCHED_NOTHING};
    written_check_conclude(check, &result);
    written_check_free(check);
    return result;
}

static void test_rows(void **state) {
    for (const Row *row = rows; row < rows + G_N_ELEMENTS(rows); row++) {
        g_auto(WatchedResult) result = judge(row);
        const char *text = result.text ? result.text : "";
        if (result.state != row->state || (row->text && !strstr(text, row->text)))
            fail_msg("'%s' against '%s': %d, %s", row->old[0], row->new[0], result.state, text);
    }
}

int main(void) {
    folder = g_dir_make_tmp(NULL, NULL);
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_rows)};
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    tree_remove(folder);
    return failed;
}
