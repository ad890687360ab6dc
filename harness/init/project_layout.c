#include "init/project_layout.h"

#include "base/array.h"
#include "base/files.h"
#include "base/glob.h"
#include "base/places.h"
#include "plan/pytest_config.h"
#include "rules/words.h"

/* The entries of the root that are tests or hold some. */
static GPtrArray *find_tops(const TestIndex *tests) {
    GPtrArray *tops = array_of_strings();
    EACH (char, path, tests->tests) {
        g_autofree char *top = g_strndup(path, strcspn(path, "/"));
        if (!array_has_string(tops, top))
            g_ptr_array_add(tops, g_steal_pointer(&top));
    }
    return tops;
}

static bool is_for_tests(const char *top) {
    return g_regex_match_simple("^(unit_?)?test(s|ing)?$", top, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static bool has_path_ending(const TestIndex *tests, const char *end) {
    EACH (char, path, tests->all)
        if (g_str_has_suffix(path, end))
            return true;
    return false;
}

static void add_testpaths(GString *text, const TestIndex *tests) {
    g_autoptr(GPtrArray) tops = find_tops(tests);
    bool has_own_folder = false;
    EACH (char, top, tops)
        has_own_folder |= is_for_tests(top);
    if (pytest_is_configured(place_root()) || has_path_ending(tests, "/conftest.py")) {
        g_string_append(text, "testpath  .  # pytest says which of the files are tests\n");
        return;
    }
    if (!has_own_folder) {
        g_string_append(text, "testpath  .  # where a bare 'irmatrix run' looks for tests\n");
        return;
    }
    EACH (char, top, tops) {
        g_autofree char *glob = glob_escape(top);
        g_autofree char *word = word_for_glob(glob);
        bool is_taken =
            is_for_tests(top) || g_str_equal(top, "cases") || !place_is(top, G_FILE_TEST_IS_DIR);
        if (g_utf8_validate(word, -1, NULL) && !strpbrk(word, "\r\n"))
            g_string_append_printf(text, "%stestpath  %s  # %s\n", is_taken ? "" : "# ", word,
                                   is_taken ? "where a bare 'irmatrix run' looks for tests"
                                            : "it also has files that are named as tests");
    }
}

bool project_has_src_layout(void) {
    g_autofree char *src = place_absolute("src");
    g_autoptr(GPtrArray) names = folder_names(src, NULL);
    bool has_code = false;
    EACH (char, name, names) {
        g_autofree char *marker = g_build_filename("src", name, "__init__.py", NULL);
        has_code |= g_str_has_suffix(name, ".py") || place_is(marker, G_FILE_TEST_EXISTS);
    }
    return has_code && !array_has_string(names, "__init__.py");
}

void project_layout_add_rules(GString *text, const TestIndex *tests) {
    add_testpaths(text, tests);
    /* With no file yet, 'rules check' would call these stale. */
    const char *lead = tests->all->len ? "" : "# ";
    g_string_append_printf(text,
                           "%spath      *  .%s  # the import path\n"
                           "%scwd       *  root  # the working directory\n",
                           lead, project_has_src_layout() ? " src" : "", lead);
    if (has_path_ending(tests, ".ipynb"))
        g_string_append(text, "cwd       *.ipynb  file  # as in Jupyter\n");
}
