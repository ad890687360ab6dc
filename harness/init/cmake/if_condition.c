#include "init/cmake/if_condition.h"

#include "base/array.h"

typedef struct {
    const CmakeScope *scope;
    GHashTable *tests;
    GPtrArray *words;
    GHashTable *quoted;
    guint at;
    int depth;
    bool is_unreadable;
} IfReader;

static bool is_one_of(const char *value, const char *const *constants) {
    g_autofree char *upper = g_ascii_strup(value, -1);
    return g_strv_contains(constants, upper);
}

static bool read_number(const char *text, double *number) {
    char *end;
    *number = g_ascii_strtod(text, &end);
    return *text && !*end;
}

bool cmake_is_true(const char *value) {
    double number;
    return is_one_of(value, (const char *[]){"ON", "YES", "TRUE", "Y", NULL}) ||
           (read_number(value, &number) && number != 0);
}

static bool is_false(const char *value) {
    static const char *const constants[] = {"",  "0",      "OFF",      "NO", "FALSE",
                                            "N", "IGNORE", "NOTFOUND", NULL};
    return !value || is_one_of(value, constants) || g_str_has_suffix(value, "-NOTFOUND");
}

static const char *peek_keyword(const IfReader *reader) {
    const char *word = array_at(reader->words, reader->at);
    return word && !g_hash_table_contains(reader->quoted, word) ? word : "";
}

static bool accept_keyword(IfReader *reader, const char *keyword) {
    bool is_next = g_str_equal(peek_keyword(reader), keyword);
    reader->at += is_next;
    return is_next;
}

static const char *take_word(IfReader *reader) {
    const char *word = array_at(reader->words, reader->at++);
    reader->is_unreadable |= !word;
    return word ? word : "";
}

static const char *variable_named(const IfReader *reader, const char *word) {
    return g_hash_table_contains(reader->quoted, word) ? NULL : cmake_get(reader->scope, word);
}

static const char *value_of(const IfReader *reader, const char *word) {
    const char *value = variable_named(reader, word);
    return value ? value : word;
}

static int compare_versions(char *a, char *b) {
    while (g_ascii_isdigit(*a) || g_ascii_isdigit(*b)) {
        guint64 first = g_ascii_strtoull(a, &a, 10);
        guint64 second = g_ascii_strtoull(b, &b, 10);
        if (first != second)
            return first < second ? -1 : 1;
        a += *a == '.';
        b += *b == '.';
    }
    return 0;
}

static bool compare(const char *a, const char *relation, const char *b) {
    double first = 0;
    double second = 0;
    bool is_text = g_str_has_prefix(relation, "STR");
    bool is_version = g_str_has_prefix(relation, "VERSION_");
    if (!is_text && !is_version && !(read_number(a, &first) && read_number(b, &second)))
        return false;
    int order = is_text      ? strcmp(a, b)
                : is_version ? compare_versions((char *)a, (char *)b)
                             : (first > second) - (first < second);
    return strstr(relation, order < 0 ? "LESS" : order > 0 ? "GREATER" : "EQUAL") != NULL;
}

static bool read_comparison(IfReader *reader) {
    const char *word = take_word(reader);
    const char *value = value_of(reader, word);
    const char *relation = peek_keyword(reader);
    if (accept_keyword(reader, "IN_LIST")) {
        g_autoptr(GPtrArray) items = cmake_split(cmake_get(reader->scope, take_word(reader)));
        return array_has_string(items, value);
    }
    if (accept_keyword(reader, "MATCHES")) {
        g_autoptr(GRegex) regex = cmake_regex(take_word(reader));
        reader->is_unreadable |= !regex;
        return regex && g_regex_match(regex, value, 0, NULL);
    }
    if (!g_regex_match_simple("^(STR|VERSION_)?(EQUAL|(LESS|GREATER)(_EQUAL)?)$", relation,
                              G_REGEX_RAW, 0))
        return cmake_is_true(word) || (!is_false(word) && !is_false(variable_named(reader, word)));
    reader->at++;
    return compare(value, relation, value_of(reader, take_word(reader)));
}

static bool read_terms(IfReader *reader);

static bool read_term(IfReader *reader) {
    bool is_negated = false;
    while (accept_keyword(reader, "NOT"))
        is_negated = !is_negated;
    bool holds = false;
    if (accept_keyword(reader, "(")) {
        holds = ++reader->depth < CMAKE_MAX_DEPTH && read_terms(reader);
        reader->is_unreadable |= reader->depth-- >= CMAKE_MAX_DEPTH || !accept_keyword(reader, ")");
    } else if (accept_keyword(reader, "TEST")) {
        holds = g_hash_table_contains(reader->tests, take_word(reader));
    } else if (accept_keyword(reader, "DEFINED")) {
        holds = cmake_get(reader->scope, take_word(reader)) != NULL;
    } else if (accept_keyword(reader, "EXISTS")) {
        holds = g_file_test(take_word(reader), G_FILE_TEST_EXISTS);
    } else if (accept_keyword(reader, "TARGET")) {
        take_word(reader); /* nothing is built */
    } else {
        holds = read_comparison(reader);
    }
    return holds != is_negated;
}

/* In CMake, AND binds no tighter than OR. */
static bool read_terms(IfReader *reader) {
    bool holds = read_term(reader);
    for (bool is_and; (is_and = accept_keyword(reader, "AND")) || accept_keyword(reader, "OR");) {
        bool next = read_term(reader);
        holds = is_and ? holds && next : holds || next;
    }
    return holds;
}

bool cmake_condition(const CmakeScope *scope, const CmakeCommand *command, GHashTable *tests,
                     bool *holds) {
    g_autoptr(GHashTable) quoted = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) words = cmake_words(scope, command, quoted);
    IfReader reader = {scope, tests, words, quoted};
    *holds = words && words->len && read_terms(&reader);
    return words && !reader.is_unreadable && reader.at == words->len;
}
