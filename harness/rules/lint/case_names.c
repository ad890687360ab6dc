#include "rules/lint/case_names.h"

#include "base/array.h"

#define FLAGS (G_REGEX_MULTILINE | G_REGEX_RAW)

static const char makes_cases[] =
    "\\b(globals|locals|setattr|load_tests|metaclass|exec|ddt)\\b|parameteri[sz]e|\\btype\\([^)]*,|"
    "^[ \\t]*from\\s+\\S+\\s+import\\s+(\\*|\\([^)]*\\b[Tt]est|.*\\b[Tt]est(?!Case\\b))|"
    "^[ \\t]*from\\s+\\S*\\btest_|^[ \\t]*[Tt]est\\w*\\s*=|^[ \\t]+class\\s|"
    "^@(?!irmatrix\\.|unittest\\.|pytest\\.)";

static GPtrArray *capture_all(const char *expression, const char *source) {
    g_autoptr(GRegex) regex = g_regex_new(expression, FLAGS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GPtrArray *found = array_of_strings();
    for (g_regex_match(regex, source, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_ptr_array_add(found, g_match_info_fetch(match, 1));
    return found;
}

static bool inherits_from_elsewhere(const char *source, GPtrArray *classes) {
    static const char *const plain[] = {"", "object", "TestCase", "unittest.TestCase", NULL};
    g_autoptr(GPtrArray) headers = capture_all("^class\\s+[^\\s(:]+\\s*\\(([^)]*)", source);
    EACH (char, header, headers) {
        g_auto(GStrv) bases = g_strsplit(header, ",", -1);
        for (char **base = bases; *base; base++)
            if (!g_strv_contains(plain, g_strstrip(*base)) && !array_has_string(classes, *base))
                return true;
    }
    return false;
}

GPtrArray *case_names_possible(const char *source) {
    enum { MAX_NAMES = 100000 };
    g_autoptr(GPtrArray) classes = capture_all("^class\\s+([^\\s(:]+)", source);
    g_autoptr(GPtrArray) methods =
        capture_all("^[ \\t]*(?:async\\s+)?def\\s+(test[^\\s(]*|runTest)", source);
    if (g_regex_match_simple(makes_cases, source, FLAGS, 0) ||
        inherits_from_elsewhere(source, classes) || !methods->len ||
        (guint64)classes->len * methods->len > MAX_NAMES)
        return NULL;
    GPtrArray *names = array_of_strings();
    EACH (char, class, classes) {
        EACH (char, method, methods)
            g_ptr_array_add(names, g_strconcat(class, ".", method, NULL));
    }
    g_ptr_array_extend_and_steal(names,
                                 capture_all("^(?:async\\s+)?def\\s+(test[^\\s(]*)", source));
    g_ptr_array_sort(names, array_compare_strings);
    return names;
}
