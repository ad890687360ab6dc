#include "plan/pytest_config.h"

#include "base/files.h"
#include "base/places.h"

enum { MAX_SETTINGS_BYTES = 16 << 20 };

#define LINE_START "^(?:\\xef\\xbb\\xbf)?[ \\t]*"

bool pytest_has_settings_in(const char *folder) {
    static const struct {
        const char *name, *section;
    } files[] = {
        {"pytest.ini", ""},
        {".pytest.ini", ""},
        {"pytest.toml", ""},
        {".pytest.toml", ""},
        {"pyproject.toml",
         LINE_START "(?:\\[?[ \\t]*tool[ \\t]*\\.[ \\t]*[\"']?pytest[\"']?[ \\t]*[].=]"
                    "|pytest\\.ini_options)"},
        {"tox.ini", LINE_START "\\[pytest\\]"},
        {"setup.cfg", LINE_START "\\[(?:tool:)?pytest\\]"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = g_build_filename(folder, files[i].name, NULL);
        g_autofree char *text = file_read(path, MAX_SETTINGS_BYTES, NULL, NULL);
        if (text &&
            g_regex_match_simple(files[i].section, text, G_REGEX_MULTILINE | G_REGEX_RAW, 0))
            return true;
    }
    return false;
}

bool pytest_has_conftest_in(const char *folder) {
    g_autofree char *path = g_build_filename(folder, "conftest.py", NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

bool pytest_is_configured(const char *folder) {
    g_autofree char *at = g_strdup(folder);
    for (bool is_own = true;; is_own = false) {
        bool sees_conftest = is_own || path_is_within(at, place_root());
        if (pytest_has_settings_in(at) || (sees_conftest && pytest_has_conftest_in(at)))
            return true;
        if (g_str_equal(at, "/"))
            return false;
        g_autofree char *below = at;
        at = g_path_get_dirname(below);
    }
}
