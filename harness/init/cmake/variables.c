#include "init/cmake/variables.h"

#include "base/array.h"

CmakeScope cmake_scope_new(CmakeScope *parent) {
    return (CmakeScope){parent, table_by_string(g_free)};
}

void cmake_scope_clear(CmakeScope *scope) {
    g_hash_table_unref(scope->variables);
}

const char *cmake_get(const CmakeScope *scope, const char *name) {
    void *value = NULL;
    while (scope && !g_hash_table_lookup_extended(scope->variables, name, NULL, &value))
        scope = scope->parent;
    return value;
}

void cmake_set(CmakeScope *scope, const char *name, const char *value) {
    g_hash_table_insert(scope->variables, g_strdup(name), g_strdup(value));
}

void cmake_set_list(CmakeScope *scope, const char *name, char **items, guint count) {
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < count; i++)
        g_string_append_printf(list, "%s%s", i ? ";" : "", items[i]);
    cmake_set(scope, name, list->str);
}

GPtrArray *cmake_split(const char *list) {
    GPtrArray *items = array_of_strings();
    for (const char *at = list ? list : ""; *(at += strspn(at, ";")); at += strcspn(at, ";"))
        g_ptr_array_add(items, g_strndup(at, strcspn(at, ";")));
    return items;
}

GRegex *cmake_regex(const char *pattern) {
    g_autoptr(GString) perl = g_string_new(NULL);
    bool is_in_class = false;
    for (const char *at = pattern; *at; at++) {
        if (*at == '\\' && is_in_class) /* where CMake takes it for itself */
            g_string_append_c(perl, '\\');
        else if (*at == '\\' && at[1])
            g_string_append_c(perl, *at++);
        else if (*at == '[' || *at == ']')
            is_in_class = *at == '[';
        g_string_append_c(perl, *at);
    }
    return g_regex_new(perl->str, G_REGEX_RAW, 0, NULL);
}

/* Reads to the end of the text, or inside a ${ to just past its brace. NULL past the limits. */
static const char *expand(const CmakeScope *scope, const char *at, int depth, GString *out) {
    while (at && *at && !(depth && *at == '}')) {
        bool is_environment = g_str_has_prefix(at, "$ENV{");
        if (is_environment || (at[0] == '$' && at[1] == '{')) {
            g_autoptr(GString) name = g_string_new(NULL);
            at = depth < CMAKE_MAX_DEPTH ? expand(scope, strchr(at, '{') + 1, depth + 1, name)
                                         : NULL;
            /* The shell in which init runs is not the one in which Paddle is built. */
            const char *value = is_environment ? NULL : cmake_get(scope, name->str);
            if (g_string_append(out, value ? value : "")->len > CMAKE_MAX_VALUE_BYTES)
                return NULL;
        } else if (*at == '\\' && at[1]) {
            if (at[1] != '\n')
                g_string_append_c(out, at[1] == 'n' ? '\n' : at[1] == 't' ? '\t' : at[1]);
            at += 2;
        } else {
            g_string_append_c(out, *at++);
        }
    }
    return at && *at ? at + 1 : at;
}

GPtrArray *cmake_words(const CmakeScope *scope, const CmakeCommand *command, GHashTable *quoted) {
    g_autoptr(GPtrArray) words = array_of_strings();
    size_t bytes = 0;
    EACH (CmakeArgument, argument, command->arguments) {
        g_autoptr(GString) text = g_string_new(NULL);
        if (argument->quoting == CMAKE_BRACKETED)
            g_string_append(text, argument->text);
        else if (!expand(scope, argument->text, 0, text))
            return NULL;
        bytes += text->len;
        if (bytes > CMAKE_MAX_VALUE_BYTES)
            return NULL;
        if (argument->quoting == CMAKE_UNQUOTED) {
            g_ptr_array_extend_and_steal(words, cmake_split(text->str));
            continue;
        }
        g_ptr_array_add(words, g_strdup(text->str));
        if (quoted)
            g_hash_table_add(quoted, words->pdata[words->len - 1]);
    }
    return g_steal_pointer(&words);
}
