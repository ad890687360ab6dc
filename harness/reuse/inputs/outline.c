#include "reuse/inputs/outline.h"

#include <string.h>
#include <xxhash.h>

enum { MAX_DEPTH = 100, TAB_WIDTH = 8 };

/* A statement's whole text, over as many lines as its brackets and strings take; or a comment. */
typedef struct {
    const char *start, *code, *end;
    const char *colon; /* the first outside brackets, or NULL */
    int indent, line;
} LogicalLine;

typedef struct {
    int indent;
    guint part; /* a class's lines belong to what encloses it */
    bool is_function, has_statement;
    const char *name;
} Block;

typedef struct {
    const char *at, *end;
    int line;
    GArray *parts;
    GArray *children; /* how many functions each part has had */
    Block blocks[MAX_DEPTH];
    int depth;
    int decorated_from;
} Splitter;

static bool skip_string(Splitter *splitter) {
    const char *at = splitter->at;
    char quote = *at;
    bool is_triple = splitter->end - at >= 3 && at[1] == quote && at[2] == quote;
    for (at += is_triple ? 3 : 1; at < splitter->end; at++) {
        if (*at == quote &&
            (!is_triple || (splitter->end - at >= 3 && at[1] == quote && at[2] == quote))) {
            splitter->at = at + (is_triple ? 3 : 1);
            return true;
        }
        if (*at == '\n' && !is_triple)
            return false;
        if (*at == '\\' && at + 1 < splitter->end)
            at += at[1] == '\r' && at + 2 < splitter->end ? 2 : 1;
        splitter->line += *at == '\n';
    }
    return false;
}

static void skip_comment(Splitter *splitter) {
    const char *end = memchr(splitter->at, '\n', splitter->end - splitter->at);
    splitter->at = end ? end : splitter->end;
}

static int indent_after(char space, int indent) {
    if (space == '\t')
        return (indent / TAB_WIDTH + 1) * TAB_WIDTH;
    return space == '\f' ? 0 : indent + 1;
}

static bool read_line(Splitter *splitter, LogicalLine *line) {
    *line = (LogicalLine){.start = splitter->at, .line = splitter->line};
    for (; splitter->at < splitter->end && *splitter->at && strchr(" \t\f\r", *splitter->at);
         splitter->at++)
        line->indent = indent_after(*splitter->at, line->indent);
    line->code = splitter->at;
    int brackets = 0;
    for (bool is_continued = false; splitter->at < splitter->end && brackets >= 0;) {
        char next = *splitter->at;
        if (next == '"' || next == '\'') {
            if (!skip_string(splitter))
                return false;
        } else if (next == '#') {
            skip_comment(splitter);
        } else {
            brackets += (next == '(' || next == '[' || next == '{') -
                        (next == ')' || next == ']' || next == '}');
            if (next == ':' && !brackets && !line->colon)
                line->colon = splitter->at;
            splitter->at++;
            splitter->line += next == '\n';
            if (next == '\n' && !brackets && !is_continued)
                break;
        }
        is_continued = next == '\\' || (is_continued && next == '\r');
    }
    line->end = splitter->at;
    return brackets == 0;
}

static OutlinePart *part_at(const Splitter *splitter, guint place) {
    return &g_array_index(splitter->parts, OutlinePart, place);
}

static bool has_text(const char *start, const char *end, const char *text) {
    return memmem(start, end - start, text, strlen(text)) != NULL;
}

static void add_text(const Splitter *splitter, guint place, const char *start, const char *end) {
    OutlinePart *part = part_at(splitter, place);
    part->digest = XXH64(start, end - start, part->digest);
    if (has_text(start, end, "__doc__") || has_text(start, end, "getdoc"))
        part->mentions_docstrings = true;
}

/* What follows the keyword and its spaces, or NULL. */
static const char *after_keyword(const char *at, const char *end, const char *keyword) {
    size_t length = strlen(keyword);
    if ((size_t)(end - at) <= length || memcmp(at, keyword, length) != 0 ||
        g_ascii_isalnum(at[length]) || at[length] == '_' || at[length] & 0x80)
        return NULL;
    for (at += length; at < end && (g_ascii_isspace(*at) || *at == '\\');)
        at++;
    return at;
}

static bool is_string(const char *at, const char *end) {
    for (; at < end && (g_ascii_isspace(*at) || *at == '('); at++)
        continue;
    at += at < end && g_ascii_isalpha(*at);
    return at < end && (*at == '"' || *at == '\'');
}

/* Whether a function is a generator shows without running it, so that is part of what encloses it.
 */
static void add_statement(Splitter *splitter, const char *start, const char *end) {
    Block *block = &splitter->blocks[splitter->depth];
    add_text(splitter, block->part, start, end);
    bool is_docstring = !block->has_statement && is_string(start, end);
    block->has_statement = true;
    if (block->is_function && is_docstring) {
        add_text(splitter, PART_DOCSTRINGS, start, end);
    } else if (block->is_function && has_text(start, end, "yield")) {
        OutlinePart *outer = part_at(splitter, block[-1].part);
        outer->digest = XXH64("yield", strlen("yield"), outer->digest);
    }
}

static void name_part(OutlinePart *part, const Splitter *splitter) {
    size_t used = 0;
    for (int depth = MAX(splitter->depth - 1, 1); depth <= splitter->depth; depth++) {
        if (used && used < sizeof part->name - 1)
            part->name[used++] = '.';
        for (const char *at = splitter->blocks[depth].name;
             used < sizeof part->name - 1 && (g_ascii_isalnum(*at) || *at == '_' || *at & 0x80);)
            part->name[used++] = *at++;
    }
}

static void open_function(Splitter *splitter, const LogicalLine *line, const char *name) {
    guint outer = splitter->blocks[splitter->depth].part;
    add_statement(splitter, line->start, line->colon);
    guint ordinal = g_array_index(splitter->children, guint, outer)++;
    splitter->blocks[++splitter->depth] = (Block){
        .indent = line->indent, .part = splitter->parts->len, .is_function = true, .name = name};
    OutlinePart part = {.key = XXH64(&ordinal, sizeof ordinal, part_at(splitter, outer)->key),
                        .first_line =
                            splitter->decorated_from ? splitter->decorated_from : line->line,
                        .def_line = line->line};
    name_part(&part, splitter);
    g_array_append_val(splitter->parts, part);
    g_array_set_size(splitter->children, splitter->parts->len);
    const char *body = line->colon + 1;
    while (body < line->end && g_ascii_isspace(*body))
        body++;
    if (body < line->end && *body != '#')
        add_statement(splitter, body, line->end);
    else
        add_text(splitter, splitter->blocks[splitter->depth].part, body, line->end);
}

static bool add_line(Splitter *splitter, const LogicalLine *line) {
    if (line->code == line->end || *line->code == '\n')
        return true;
    int depth = splitter->depth;
    while (depth && line->indent <= splitter->blocks[depth].indent)
        depth--;
    if (*line->code == '#') { /* a comment's indentation closes nothing */
        add_text(splitter, splitter->blocks[depth].part, line->start, line->end);
        return true;
    }
    splitter->depth = depth;
    const char *plain = after_keyword(line->code, line->end, "async");
    const char *function = after_keyword(plain ? plain : line->code, line->end, "def");
    const char *class_name = after_keyword(line->code, line->end, "class");
    if ((function || class_name) && (!line->colon || depth + 1 == MAX_DEPTH))
        return false;
    if (function)
        open_function(splitter, line, function);
    else
        add_statement(splitter, line->start, line->end);
    if (class_name)
        splitter->blocks[++splitter->depth] = (Block){
            .indent = line->indent, .part = splitter->blocks[depth].part, .name = class_name};
    if (*line->code != '@' || !splitter->decorated_from)
        splitter->decorated_from = *line->code == '@' ? line->line : 0;
    return true;
}

static bool has_lone_carriage_return(const char *at, const char *end) {
    while ((at = memchr(at, '\r', end - at)))
        if (++at == end || *at != '\n')
            return true;
    return false;
}

GArray *outline_new(const char *text, size_t length) {
    g_autoptr(GArray) parts = g_array_new(FALSE, TRUE, sizeof(OutlinePart));
    g_autoptr(GArray) children = g_array_new(FALSE, TRUE, sizeof(guint));
    g_array_set_size(parts, FIRST_FUNCTION);
    g_array_set_size(children, FIRST_FUNCTION);
    g_array_index(parts, OutlinePart, PART_DOCSTRINGS).key = 1;
    size_t mark = length >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    Splitter splitter = {
        .at = text + mark, .end = text + length, .line = 1, .parts = parts, .children = children};
    if (has_lone_carriage_return(text, text + length))
        return NULL;
    for (LogicalLine line; splitter.at < splitter.end;)
        if (!read_line(&splitter, &line) || !add_line(&splitter, &line))
            return NULL;
    return g_steal_pointer(&parts);
}

guint outline_function_at(const GArray *outline, int line) {
    guint low = FIRST_FUNCTION;
    for (guint high = outline->len; low < high;) {
        guint middle = (low + high) / 2;
        if (g_array_index(outline, OutlinePart, middle).def_line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low < outline->len && g_array_index(outline, OutlinePart, low).first_line <= line ? low
                                                                                             : 0;
}

const OutlinePart *outline_find(const GArray *outline, uint64_t key) {
    for (guint i = 0; i < outline->len; i++)
        if (g_array_index(outline, OutlinePart, i).key == key)
            return &g_array_index(outline, OutlinePart, i);
    return NULL;
}
