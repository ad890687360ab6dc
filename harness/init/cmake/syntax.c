#include "init/cmake/syntax.h"

#include "base/array.h"
#include "rules/source.h"

static void argument_free(void *argument) {
    g_free(((CmakeArgument *)argument)->text);
    g_free(argument);
}

static void command_free(void *pointer) {
    CmakeCommand *command = pointer;
    g_free(command->name);
    g_ptr_array_unref(command->arguments);
    g_free(command);
}

/* The length of a [==[ at this place, or 0. */
static size_t opening_bracket(const char *at) {
    size_t length = *at == '[' ? 1 + strspn(at + 1, "=") : 0;
    return length && at[length] == '[' ? length + 1 : 0;
}

/* The ]==] that closes it, or NULL. */
static const char *closing_bracket(const char *at) {
    size_t length = opening_bracket(at);
    g_autofree char *closing = g_strndup(at, length);
    closing[0] = closing[length - 1] = ']';
    return strstr(at + length, closing);
}

static const char *skip_space_and_comments(const char *at) {
    while (*(at += strspn(at, " \t\r\n")) == '#') {
        const char *closing = opening_bracket(at + 1) ? closing_bracket(at + 1) : NULL;
        at = closing ? closing + opening_bracket(at + 1) : source_line_end(at);
    }
    return at;
}

/* The first of these characters that no backslash escapes, or the end of the text. */
static const char *find_unescaped(const char *at, const char *characters) {
    while (!strchr(characters, *at))
        at += *at == '\\' && at[1] ? 2 : 1;
    return at;
}

/* Quotes inside a word, as in NAME="a b", are part of it. */
static const char *end_of_word(const char *at) {
    while (*(at = find_unescaped(at, " \t\r\n()#\"")) == '"') {
        at = find_unescaped(at + 1, "\"");
        if (!*at++)
            return NULL;
    }
    return at;
}

/* Returns the place after it, or NULL. */
static const char *read_argument(const char *at, GPtrArray *arguments) {
    size_t mark = *at == '"' ? 1 : opening_bracket(at);
    CmakeQuoting quoting = !mark ? CMAKE_UNQUOTED : *at == '"' ? CMAKE_QUOTED : CMAKE_BRACKETED;
    const char *end = quoting == CMAKE_QUOTED      ? find_unescaped(at + 1, "\"")
                      : quoting == CMAKE_BRACKETED ? closing_bracket(at)
                      : *at == '(' || *at == ')'   ? at + 1
                                                   : end_of_word(at);
    if (!end || !*end)
        return NULL;
    g_ptr_array_add(arguments, NEW(CmakeArgument, g_strndup(at + mark, end - at - mark), quoting));
    return end + mark;
}

static const char *read_command(const char *at, CmakeCommand *command) {
    size_t length = strspn(at, IDENTIFIER_CHARACTERS);
    command->name = g_ascii_strdown(at, (gssize)length);
    command->arguments = g_ptr_array_new_with_free_func(argument_free);
    at += length + strspn(at + length, " \t");
    if (!length || *at++ != '(')
        return NULL;
    for (int depth = 0; at; at = read_argument(at, command->arguments)) {
        at = skip_space_and_comments(at);
        depth += (*at == '(') - (*at == ')');
        if (depth < 0)
            return at + 1;
    }
    return NULL;
}

GPtrArray *cmake_parse(const char *text, const char *file, int *bad_line) {
    g_autoptr(GPtrArray) commands = g_ptr_array_new_with_free_func(command_free);
    int line = 1;
    const char *counted = text;
    for (const char *at = source_start(text); *(at = skip_space_and_comments(at));) {
        for (; counted < at; counted++)
            line += *counted == '\n';
        CmakeCommand *command = NEW(CmakeCommand, .file = file, .line = line);
        g_ptr_array_add(commands, command);
        at = read_command(at, command);
        if (!at) {
            *bad_line = line;
            return NULL;
        }
    }
    return g_steal_pointer(&commands);
}
