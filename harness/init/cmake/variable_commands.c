#include "init/cmake/variable_commands.h"

#include "base/array.h"
#include "base/files.h"

#include <glob.h>

/* `words` are those after the command and its form. */
typedef bool Compute(CmakeScope *scope, char **words, guint count);

static bool set(CmakeScope *scope, char **words, guint count) {
    if (count > 1 && g_str_equal(words[count - 1], "PARENT_SCOPE")) {
        cmake_set(scope, words[0], cmake_get(scope, words[0]));
        return !scope->parent || set(scope->parent, words, count - 1);
    }
    guint end = 1;
    while (end < count && !g_str_equal(words[end], "CACHE"))
        end++;
    if (end == count && count == 1)
        cmake_set(scope, words[0], NULL);
    else if (end == count || !cmake_get(scope, words[0]))
        cmake_set_list(scope, words[0], words + 1, end - 1);
    return true;
}

static bool list_append(CmakeScope *scope, char **words, guint count) {
    g_autoptr(GPtrArray) items = cmake_split(cmake_get(scope, words[0]));
    for (guint i = 1; i < count; i++)
        g_ptr_array_add(items, g_strdup(words[i]));
    cmake_set_list(scope, words[0], array_vector(items), items->len);
    return strlen(cmake_get(scope, words[0])) <= CMAKE_MAX_VALUE_BYTES;
}

static bool list_remove(CmakeScope *scope, char **words, guint count) {
    g_autoptr(GPtrArray) items = cmake_split(cmake_get(scope, words[0]));
    for (guint i = items->len; i-- > 0;)
        if (g_strv_contains((const char *const *)words + 1, items->pdata[i]))
            g_ptr_array_remove_index(items, i);
    cmake_set_list(scope, words[0], array_vector(items), items->len);
    return true;
}

static bool list_filter(CmakeScope *scope, char **words, guint count) {
    g_autoptr(GPtrArray) items = cmake_split(cmake_get(scope, words[0]));
    g_autoptr(GRegex) regex = cmake_regex(words[3]);
    for (guint i = regex ? items->len : 0; i-- > 0;)
        if (g_regex_match(regex, items->pdata[i], 0, NULL) == g_str_equal(words[1], "EXCLUDE"))
            g_ptr_array_remove_index(items, i);
    cmake_set_list(scope, words[0], array_vector(items), items->len);
    return regex != NULL;
}

static bool list_length(CmakeScope *scope, char **words, guint count) {
    g_autoptr(GPtrArray) items = cmake_split(cmake_get(scope, words[0]));
    g_autofree char *length = g_strdup_printf("%u", items->len);
    cmake_set(scope, words[1], length);
    return true;
}

static bool list_join(CmakeScope *scope, char **words, guint count) {
    g_autoptr(GPtrArray) items = cmake_split(cmake_get(scope, words[0]));
    if (items->len * strlen(words[1]) > CMAKE_MAX_VALUE_BYTES)
        return false;
    g_autofree char *joined = array_join(items, words[1]);
    cmake_set(scope, words[2], joined);
    return true;
}

/* The words are what to find, what to put there, the variable, and the text. */
static bool replace(CmakeScope *scope, char **words, const char *pattern, bool is_literal) {
    g_autofree char *text = g_strjoinv("", words + 3);
    g_autoptr(GRegex) regex = cmake_regex(pattern);
    bool is_small = strlen(text) * strlen(words[1]) <= (size_t)16 * CMAKE_MAX_VALUE_BYTES;
    g_autofree char *result = NULL;
    if (regex && is_small)
        result = is_literal ? g_regex_replace_literal(regex, text, -1, 0, words[1], 0, NULL)
                            : g_regex_replace(regex, text, -1, 0, words[1], 0, NULL);
    cmake_set(scope, words[2], result);
    return result != NULL;
}

static bool string_replace(CmakeScope *scope, char **words, guint count) {
    g_autofree char *pattern = g_regex_escape_string(words[0], -1);
    return replace(scope, words, pattern, true);
}

static bool string_regex(CmakeScope *scope, char **words, guint count) {
    if (g_str_equal(words[0], "REPLACE"))
        return count >= 4 && replace(scope, words + 1, words[1], false);
    g_autofree char *text = g_strjoinv("", words + 3);
    g_autoptr(GRegex) regex = cmake_regex(words[1]);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *found = regex && g_regex_match(regex, text, 0, &match)
                                 ? g_match_info_fetch(match, 0)
                                 : g_strdup("");
    cmake_set(scope, words[2], found);
    return regex && g_str_equal(words[0], "MATCH");
}

static char *in_folder(const CmakeScope *scope, const char *path) {
    const char *folder = cmake_get(scope, "CMAKE_CURRENT_SOURCE_DIR");
    return g_canonicalize_filename(path, folder && *folder == '/' ? folder : "/");
}

static bool file_glob(CmakeScope *scope, char **words, guint count) {
    bool is_relative = count > 2 && g_str_equal(words[1], "RELATIVE");
    g_autofree char *base = is_relative ? in_folder(scope, words[2]) : NULL;
    g_autoptr(GPtrArray) paths = array_of_strings();
    for (guint i = is_relative ? 3 : 1; i < count; i++) {
        g_autofree char *pattern = in_folder(scope, words[i]);
        glob_t found = {0};
        glob(pattern, 0, NULL, &found);
        for (size_t j = 0; j < found.gl_pathc; j++)
            g_ptr_array_add(paths, base ? path_relative(found.gl_pathv[j], base)
                                        : g_strdup(found.gl_pathv[j]));
        globfree(&found);
    }
    cmake_set_list(scope, words[0], array_vector(paths), paths->len);
    return true;
}

static bool file_strings(CmakeScope *scope, char **words, guint count) {
    g_autofree char *path = in_folder(scope, words[0]);
    g_autofree char *text = file_read(path, CMAKE_MAX_VALUE_BYTES, NULL, NULL);
    cmake_set(scope, words[1], text ? g_strdelimit(text, "\r\n", ';') : NULL);
    return text && count == 2;
}

/* Sums and differences, which are all that lists of tests have needed. */
static bool math(CmakeScope *scope, char **words, guint count) {
    g_autofree char *text = g_strjoinv("", words + 1);
    if (!g_regex_match_simple("^ *-?\\d{1,9}( *[-+] *\\d{1,9}){0,99} *$", text, G_REGEX_RAW, 0))
        return false;
    gint64 sum = 0;
    for (char *at = text; *(at += strspn(at, " "));) {
        int sign = *at == '-' ? -1 : 1;
        sum += sign * g_ascii_strtoll(at + !g_ascii_isdigit(*at), &at, 10);
    }
    g_autofree char *result = g_strdup_printf("%" G_GINT64_FORMAT, sum);
    cmake_set(scope, words[0], result);
    return true;
}

static void set_parsed(CmakeScope *scope, const char *prefix, const char *key, const char *value,
                       bool appends) {
    g_autofree char *name = g_strconcat(prefix, "_", key, NULL);
    if (appends)
        list_append(scope, (char *[]){name, (char *)value}, 2);
    else
        cmake_set(scope, name, value);
}

static bool parse_arguments(CmakeScope *scope, char **words, guint count) {
    g_autoptr(GPtrArray) options = cmake_split(words[1]);
    g_autoptr(GPtrArray) singles = cmake_split(words[2]);
    g_autoptr(GPtrArray) lists = cmake_split(words[3]);
    EACH (char, key, options)
        set_parsed(scope, words[0], key, "FALSE", false);
    EACH (char, key, singles)
        set_parsed(scope, words[0], key, NULL, false);
    EACH (char, key, lists)
        set_parsed(scope, words[0], key, NULL, false);
    const char *key = "UNPARSED_ARGUMENTS";
    set_parsed(scope, words[0], key, NULL, false);
    for (char **word = words + 4; *word; word++) {
        bool is_option = array_has_string(options, *word);
        if (array_has_string(singles, *word) || array_has_string(lists, *word)) {
            key = *word;
            continue;
        }
        set_parsed(scope, words[0], is_option ? *word : key, is_option ? "TRUE" : *word,
                   !is_option);
        if (is_option || array_has_string(singles, key))
            key = "UNPARSED_ARGUMENTS";
    }
    return !g_str_equal(words[0], "PARSE_ARGV");
}

static const struct {
    const char *command, *form;
    guint fewest;
    Compute *compute;
} FORMS[] = {
    {"set", NULL, 1, set},
    {"unset", NULL, 1, set},
    {"cmake_parse_arguments", NULL, 4, parse_arguments},
    {"list", "APPEND", 1, list_append},
    {"list", "REMOVE_ITEM", 1, list_remove},
    {"list", "FILTER", 4, list_filter},
    {"list", "LENGTH", 2, list_length},
    {"list", "JOIN", 3, list_join},
    {"string", "REPLACE", 3, string_replace},
    {"string", "REGEX", 3, string_regex},
    {"file", "GLOB", 1, file_glob},
    {"file", "STRINGS", 2, file_strings},
    {"math", "EXPR", 2, math},
};

bool cmake_is_computing(const char *command) {
    for (size_t i = 0; i < G_N_ELEMENTS(FORMS); i++)
        if (g_str_equal(command, FORMS[i].command))
            return true;
    return false;
}

bool cmake_compute(CmakeScope *scope, const char *command, GPtrArray *words) {
    for (size_t i = 0; i < G_N_ELEMENTS(FORMS); i++) {
        guint skipped = FORMS[i].form != NULL;
        if (g_str_equal(command, FORMS[i].command) && words->len >= skipped + FORMS[i].fewest &&
            (!skipped || g_str_equal(words->pdata[0], FORMS[i].form)))
            return FORMS[i].compute(scope, array_vector(words) + skipped, words->len - skipped);
    }
    return false;
}
