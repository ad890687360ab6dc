#include "plan/expression.h"

#include <glib.h>
#include <string.h>

#define SPACES " \t\r\n"

typedef struct {
    const char *at;
    WordTest *test;
    const void *data;
    int depth;
    ExpressionResult result;
} ExpressionParser;

static size_t token_length(ExpressionParser *parser) {
    parser->at += strspn(parser->at, SPACES);
    return *parser->at == '(' || *parser->at == ')' ? 1 : strcspn(parser->at, SPACES "()");
}

static bool accept(ExpressionParser *parser, const char *token) {
    size_t length = token_length(parser);
    if (length != strlen(token) || strncmp(parser->at, token, length) != 0)
        return false;
    parser->at += length;
    parser->result.has_operator |= length > 1;
    return true;
}

static bool read_word(ExpressionParser *parser) {
    size_t length = token_length(parser);
    g_autofree char *word = g_strndup(parser->at, length);
    parser->result.valid &= !g_strv_contains((const char *[]){"", ")", "and", "or", NULL}, word);
    parser->at += length;
    /* A mark may have arguments, as in device(serial=1). */
    if (*parser->at == '(' && strchr(parser->at, ')'))
        parser->at = strchr(parser->at, ')') + 1;
    return parser->test && parser->test(word, parser->data);
}

static bool read_or(ExpressionParser *parser);

static bool read_not(ExpressionParser *parser) {
    bool value = false;
    if (++parser->depth > EXPRESSION_MAX_DEPTH) {
        parser->result.valid = false;
    } else if (accept(parser, "not")) {
        value = !read_not(parser);
    } else if (accept(parser, "(")) {
        value = read_or(parser);
        parser->result.valid &= accept(parser, ")");
    } else {
        value = read_word(parser);
    }
    parser->depth--;
    return value;
}

static bool read_and(ExpressionParser *parser) {
    bool value = read_not(parser);
    while (accept(parser, "and"))
        value &= read_not(parser);
    return value;
}

static bool read_or(ExpressionParser *parser) {
    bool value = read_and(parser);
    while (accept(parser, "or"))
        value |= read_and(parser);
    return value;
}

ExpressionResult expression_evaluate(const char *text, WordTest *test, const void *data) {
    ExpressionParser parser = {text, test, data, .result.valid = true};
    bool value = read_or(&parser);
    bool is_whole = token_length(&parser) == 0;
    return (ExpressionResult){parser.result.valid && is_whole, parser.result.has_operator, value};
}
