/* Starter rules for a checkout of PaddlePaddle/Paddle. They read its lists where they are. */
#include "base/array.h"
#include "base/files.h"
#include "base/glob.h"
#include "base/places.h"
#include "base/text.h"
#include "init/paddle_checkout.h"
#include "init/template.h"
#include "rules/lists.h"

#define BUCKETS "tools/parallel_UT_rule.py"
#define STATIC_LIST "tools/static_mode_white_list.py"
#define WINDOWS "tools/windows/run_unittests.sh"

typedef struct {
    const TestIndex *tests;
    GPtrArray *templates;
    GPtrArray *names; /* of the entries of all imported lists */
} PaddleTree;

static const struct {
    const char *path, *variable;
} PIR_LISTS[] = {
    {"test/white_list/pir_op_test_white_list", "FLAGS_PIR_OPTEST_WHITE_LIST"},
    {"test/white_list/pir_op_test_no_check_list", "FLAGS_PIR_NO_CHECK"},
    {"test/white_list/pir_op_test_precision_white_list", "FLAGS_PIR_OPTEST_RELAX_CHECK"},
};

bool paddle_is_checkout(void) {
    return place_is("test/legacy_test", G_FILE_TEST_EXISTS) &&
           (place_is(BUCKETS, G_FILE_TEST_EXISTS) || place_is(STATIC_LIST, G_FILE_TEST_EXISTS));
}

/* Versions differ in the lists that they have. One that is there but cannot be read gets its rule
 * all the same, so that the fault is reported. */
static void add_import(PaddleTree *checkout, GString *out, const char *action, const char *path,
                       const char *name, const char *rest) {
    g_autofree char *text = source_read(path, NULL);
    g_autofree char *assignment = g_strdup_printf("^%s ?=", name ? name : "");
    if (!text ||
        (name && !g_regex_match_simple(assignment, text, G_REGEX_MULTILINE | G_REGEX_RAW, 0)))
        return;
    g_string_append_printf(out, "%s  @%s%s%s%s%s\n", action, path, name ? ":" : "",
                           name ? name : "", *rest ? "  " : "", rest);
    g_autoptr(List) list = lists_parse(text, path, name, NULL);
    if (!list)
        return;
    EACH (ListEntry, entry, list->entries)
        if (!entry->sentinel)
            g_ptr_array_add(checkout->names, g_strdup(entry->glob));
}

static void add_rule(const PaddleTree *checkout, GString *out, const char *action, const char *glob,
                     const char *rest) {
    g_autoptr(GPtrArray) found = test_index_find(checkout->tests, glob);
    if (found->len)
        g_string_append_printf(out, "%s  %s  %s\n", action, glob, rest);
}

static void add_setup(PaddleTree *checkout) {
    GString *out = template_add(checkout->templates, "rules/setup.rules",
                                "# What tools/test_runner.py and the lists of PIR tests set up.\n");
    add_rule(checkout, out, "loader", "test/*", "unittest");
    add_rule(checkout, out, "path", "test/*", "test test/legacy_test");
    add_import(checkout, out, "static", STATIC_LIST, "STATIC_MODE_TESTING_LIST", "");
    for (size_t i = 0; i < G_N_ELEMENTS(PIR_LISTS); i++)
        add_import(checkout, out, "env", PIR_LISTS[i].path, NULL,
                   text_interned("%s=True", PIR_LISTS[i].variable));
}

static void add_buckets(PaddleTree *checkout) {
    static const struct {
        const char *name, *platforms;
        int max;
    } buckets[] = {
        {"FIFTH_PARALLEL_JOB_NEW", "!=", 5},       {"FOURTH_HIGH_PARALLEL_JOB_NEW", "!=", 5},
        {"LOWEST_PARALLEL_JOB_NEW", "!=", 2},      {"SIXTH_PARALLEL_JOB_NEW", "!=", 4},
        {"THIRD_HIGH_PARALLEL_JOB_NEW", "!=", 12}, {"SECONDARY_HIGH_PARALLEL_JOB_NEW", "!=", 15},
        {"HIGH_PARALLEL_JOB_NEW", "!=", 24},       {"TWO_PARALLEL_JOB", "=", 2},
        {"TETRAD_PARALLEL_JOB", "=", 4},           {"CPU_PARALLEL_JOB", "=", 16},
    };
    GString *out =
        template_add(checkout->templates, "rules/parallel.rules",
                     "# Upstream's buckets. There the first list with a name wins and "
                     "here the last rule, so the\n"
                     "# order is reversed. each=1 keeps a file's columns apart, as tests "
                     "write into their folder.\n");
    add_rule(checkout, out, "parallel", "test/*", "max=4 each=1");
    for (size_t i = 0; i < G_N_ELEMENTS(buckets); i++) {
        g_autofree char *rest = g_strdup_printf("max=%d each=1  if platform%swindows",
                                                buckets[i].max, buckets[i].platforms);
        add_import(checkout, out, "parallel", BUCKETS, buckets[i].name, rest);
    }
}

static void add_disabled(PaddleTree *checkout) {
    static const struct {
        const char *name, *reason;
    } lists[] = {
        {"long_time_test", "too slow for the Windows GPU jobs"},
        {"disable_win_trt_test", "fails with TensorRT on Windows"},
        {"disable_wingpu_cuda12_test", "fails in the Windows CUDA 12 job"},
        {"disable_win_inference_test", "fails in the Windows inference job"},
        {"disable_wingpu_test", "fails in the Windows GPU job"},
        {"disable_wincpu_test", "fails in the Windows CPU job"},
    };
    GString *out = template_add(
        checkout->templates, "rules/disabled.rules",
        "# Each of upstream's Windows jobs uses some of these lists; its CPU job uses the last.\n");
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        g_autofree char *rest = g_strconcat("if platform=windows  # ", lists[i].reason, NULL);
        add_import(checkout, out, "disable", WINDOWS, lists[i].name, rest);
    }
}

/* Writes the names as a list of their own, and a rule that reads it. */
static void add_own_list(PaddleTree *checkout, GString *out, const char *action, const char *path,
                         const char *rest, const char *comment, const GPtrArray *names) {
    /* One that an earlier init wrote is emptied, so that it does not mislead. */
    if (!names->len && !place_is(path, G_FILE_TEST_EXISTS))
        return;
    GString *text = template_add(checkout->templates, path, comment);
    EACH (char, name, names) {
        g_autofree char *glob = glob_escape(name);
        g_string_append_printf(text, "%s\n", glob);
    }
    if (names->len)
        g_string_append_printf(out, "%s  @%s%s\n", action, path, rest);
}

static void drop_from(GPtrArray *paths, GPtrArray *others) {
    for (guint i = paths->len; i-- > 0;)
        if (g_str_has_suffix(paths->pdata[i], "_deprecated.py") ||
            array_has_string(others, paths->pdata[i]))
            g_ptr_array_remove_index(paths, i);
}

static void add_matrix(PaddleTree *checkout) {
    GString *out = template_add(checkout->templates, "rules/matrix.rules",
                                "# Files that no rule here names run in legacy and in pir.\n");
    g_autoptr(GPtrArray) suffixed =
        paddle_tests_using(checkout->tests, "Dy2StTestBase", "dygraph_to_static_utils");
    g_autoptr(GPtrArray) switching = paddle_tests_using(checkout->tests, "\\w*OpTest", "op_test");
    drop_from(suffixed, NULL);
    drop_from(switching, suffixed);
    add_own_list(checkout, out, "modes", "rules/op_tests.txt", "  default",
                 "# Files built on OpTest, which switches between the IRs by itself.\n", switching);
    add_own_list(checkout, out, "suffixed", "rules/dy2st_tests.txt", "",
                 "# Files built on Dy2StTestBase, whose generated methods each force a mode.\n",
                 suffixed);
    add_rule(checkout, out, "modes", "*_deprecated", "legacy");
}

static void add_cmake(PaddleTree *checkout, char **definitions) {
    GString *out = template_add(
        checkout->templates, "rules/cmake.rules",
        "# What the CMake files say of each test. 'irmatrix init --force' reads them again.\n");
    g_autoptr(GPtrArray) listed = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(PIR_LISTS); i++)
        if (place_is(PIR_LISTS[i].path, G_FILE_TEST_EXISTS))
            g_ptr_array_add(listed, (char *)PIR_LISTS[i].variable);
    g_autoptr(GPtrArray) left_out = g_ptr_array_new();
    g_autoptr(GPtrArray) helpers =
        paddle_cmake_add_rules(out, checkout->tests, definitions, listed, left_out);
    g_autoptr(GPtrArray) with_cases = paddle_tests_with_cases(checkout->tests);
    EACH (char, path, with_cases)
        g_ptr_array_remove(helpers, path);
    add_own_list(
        checkout, out, "disable", "rules/left_out.txt", "  # CMake leaves it out of this build",
        "# Files for which CMake defines no test. 'irmatrix init -D' describes another build.\n",
        left_out);
    add_own_list(checkout, out, "disable", "rules/helpers.txt",
                 "  # a helper, with no case of its own",
                 "# Files that ctest passes without running a case.\n", helpers);
}

/* CMake also registers a file a second time, as NAME_static_build. */
static bool is_variant(const char *name, GHashTable *stems) {
    const char *suffix = g_strrstr(name, "_static_build");
    g_autofree char *stem = suffix ? g_strndup(name, suffix - name) : NULL;
    return stem && g_hash_table_contains(stems, stem);
}

static void add_external(PaddleTree *checkout) {
    g_autoptr(GHashTable) built = paddle_build_names();
    g_autoptr(GHashTable) stems = table_by_string(NULL);
    EACH (char, path, checkout->tests->all)
        g_hash_table_add(stems, path_stem(path));
    g_autoptr(GPtrArray) external = g_ptr_array_new();
    g_ptr_array_sort(checkout->names, array_compare_strings);
    EACH (char, name, checkout->names)
        if (!g_hash_table_contains(stems, name) &&
            (g_hash_table_contains(built, name) || is_variant(name, stems)) &&
            g_strcmp0(name, array_at(external, external->len - 1)) != 0)
            g_ptr_array_add(external, name);
    GString *out = template_add(checkout->templates, "rules/external.rules",
                                "# Tests that only ctest runs. Their names are not stale.\n");
    add_own_list(
        checkout, out, "external", "rules/external_tests.txt", "",
        "# Names in upstream's lists that belong to C++ tests, or that only CMake defines.\n",
        external);
}

void paddle_add_templates(GPtrArray *templates, const TestIndex *tests, char **definitions) {
    g_autoptr(GPtrArray) names = array_of_strings();
    PaddleTree checkout = {tests, templates, names};
    add_setup(&checkout);
    add_cmake(&checkout, definitions);
    add_matrix(&checkout);
    add_buckets(&checkout);
    add_disabled(&checkout);
    add_external(&checkout);
}
