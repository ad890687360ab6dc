/* The limits of the checkpoint readers. An end-to-end test holds them against paddle.save. */
#include "base/array.h"
#include "base/files.h"
#include "model/checkpoint.h"
#include "model/elements.h"
#include "tests/unit/testing.h"

#include <sys/mman.h>
#include <unistd.h>

#define SEEDS "harness/tests/fuzz/seeds/checkpoint"
#define LITERAL(text) text, sizeof(text) - 1
#define FLOAT32_OF(shape, data)                                                                    \
    "\x80\x02"                                                                                     \
    "cnumpy.core.multiarray\n_reconstruct\n)R(K\x01" shape "cnumpy\ndtype\nU\x02"                  \
    "f4\x85R\x89" data "tb."

/* The checkpoint can be read until the next call. */
static Checkpoint *open_bytes(const char *bytes, size_t size, GError **error) {
    static int file = -1;
    close(file);
    file = memfd_create("checkpoint", 0);
    assert_int_equal(write(file, bytes, size), size);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    return checkpoint_open(path, error);
}

static void assert_refused(const char *bytes, size_t size, const char *cause) {
    g_autoptr(GError) error = NULL;
    assert_null(open_bytes(bytes, size, &error));
    assert_holds(error->message, cause);
}

static GString *repeated(const char *start, const char *part, int times, const char *end) {
    GString *text = g_string_new(start);
    for (int i = 0; i < times; i++)
        g_string_append(text, part);
    return g_string_append(text, end);
}

static void test_limits(void **state) {
    g_autoptr(GString) deep = repeated("\x80\x02N", "\x85", MAX_NESTING + 1, ".");
    assert_refused(deep->str, deep->len, "over 100 deep");
    g_autoptr(GString) wide = repeated("\x80\x02(", "N", MAX_TENSORS + 1, "t.");
    assert_refused(wide->str, wide->len, "over the limit of 100000");
    g_autoptr(GString) doubling = repeated("\x80\x02]", "q\x01h\x01\x86", 60, ".");
    assert_refused(doubling->str, doubling->len, "repeats its objects");
    g_autoptr(GString) many = repeated("\x80\x02", "N", 2 << 20, ".");
    assert_refused(many->str, many->len, "MiB of memory");
}

static void test_damage(void **state) {
    assert_refused(LITERAL("\x80\x02h\x05."), "damaged at byte 4");
    assert_refused(LITERAL("\x80\x02]NNs."), "damaged");
    assert_refused(LITERAL("\x80\x02NQ."), "opcode 0x51 at byte 3");
    assert_refused(LITERAL("\x80\x04\x8e\xff\xff\xff\xff\xff\xff\xff\xff."), "cut short");
    assert_refused(LITERAL(FLOAT32_OF("K\x02\x85", "U\x04....")), "does not fit its shape");
    assert_refused(LITERAL(FLOAT32_OF("J\xff\xff\xff\xff\x85", "U\x04....")), "does not fit");
}

static void test_text_that_is_too_short_is_found_as_it_is_read(void **state) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Checkpoint) checkpoint = open_bytes(
        LITERAL(FLOAT32_OF("K\x01\x85", "c_codecs\nencode\n\x8c\x04\xc3\xbf\xc3\xbf\x85R")), NULL);
    assert_null(elements_checksum(checkpoint->entries->pdata[0], &error));
    assert_holds(error->message, "lacks elements");
}

static void test_container_that_holds_itself(void **state) {
    g_autoptr(Checkpoint) checkpoint = open_bytes(LITERAL("\x80\x02]q\x01h\x01"
                                                          "a."),
                                                  NULL);
    assert_int_equal(checkpoint->entries->len, 1);
    assert_string_equal(((Tensor *)checkpoint->entries->pdata[0])->name, "[0]");
}

static void test_cut_files_are_refused_and_changed_ones_are_survived(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(26);
    g_autoptr(GPtrArray) names = folder_names(SEEDS, NULL);
    assert_true(names->len > 4);
    EACH (char, name, names) {
        g_autofree char *path = g_build_filename(SEEDS, name, NULL);
        size_t size;
        g_autofree char *bytes = file_read(path, 1 << 20, &size, NULL);
        checkpoint_free(open_bytes(bytes, size, NULL));
        /* The directory at the end of an archive is not read. */
        for (size_t cut = 0; cut < (g_str_has_suffix(name, ".npz") ? size / 2 : size); cut++)
            assert_null(open_bytes(bytes, cut, NULL));
        for (int i = 0; i < 300; i++) {
            g_autofree char *changed = g_memdup2(bytes, size);
            changed[g_rand_int_range(random, 0, (int)size)] = (char)g_rand_int(random);
            g_autoptr(GError) error = NULL;
            g_autoptr(Checkpoint) checkpoint = open_bytes(changed, size, &error);
            assert_true(!checkpoint != !error);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_limits),
        cmocka_unit_test(test_damage),
        cmocka_unit_test(test_text_that_is_too_short_is_found_as_it_is_read),
        cmocka_unit_test(test_container_that_holds_itself),
        cmocka_unit_test(test_cut_files_are_refused_and_changed_ones_are_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
