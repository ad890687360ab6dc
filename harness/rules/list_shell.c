/* Shell variables that hold a pattern for ctest: "^a$|^b$", usually with a name on each line. */
#include "rules/list_reader.h"

/* The text between the quotes. */
typedef struct {
    const char *start, *end;
    bool continues; /* a backslash joins lines, as it does in double quotes only */
} ShellString;

/* What stands between two entries, or between an entry and a quote. */
typedef struct {
    const char *start, *end;
    int bars;
    const char *last_bar;
    const char *stray; /* the first character that the shell leaves in the pattern */
} Gap;

static bool is_gap(const char *at) {
    return *at == '|' || g_ascii_isspace(at[*at == '\\']);
}

static Gap read_gap(const ShellString *value, const char *at) {
    Gap gap = {at};
    while (at < value->end && is_gap(at)) {
        if (value->continues && *at == '\\' && strchr("\r\n", at[1])) {
            at = source_next_line(at);
            continue;
        }
        if (*at == '|') {
            gap.bars++;
            gap.last_bar = at;
        } else if (!gap.stray) {
            gap.stray = at;
        }
        at++;
    }
    gap.end = at;
    return gap;
}

static const char *name_stray(const char *stray) {
    if (*stray == '\\')
        return strchr("\r\n", stray[1]) ? "single quotes keep the backslash"
                                        : "a space follows the backslash";
    return strchr("\r\n", *stray) ? "the line has no backslash at its end"
                                  : "a space stands inside the pattern";
}

/* `before` and `after` are the entries beside the gap; either may be NULL. */
static void judge_gap(ListReader *reader, const ShellString *value, const Gap *gap,
                      const ListEntry *before, const ListEntry *after) {
    int wanted = before && after;
    bool breaks = value->continues && source_line_end(gap->start) < gap->end;
    g_autofree char *mended =
        g_strconcat(wanted ? "|" : "", breaks ? "\\" : NULL, source_newline(reader->text), NULL);
    Span span = reader_span(reader, gap->start, gap->end);
    if (gap->bars > wanted) {
        reader_flaw(reader, gap->last_bar,
                    g_strdup("empty alternative: a '|' has no name on one side, which can make "
                             "ctest -E exclude every test"),
                    span, mended);
    } else if (gap->bars < wanted) {
        reader_flaw(reader, gap->start,
                    g_strdup_printf("broken continuation: no '|' follows '%s', so ctest loses it "
                                    "and '%s'",
                                    before->glob, after->glob),
                    span, mended);
    } else if (gap->stray && (before || after)) {
        const ListEntry *lost =
            !after || (gap->bars && gap->stray < gap->last_bar) ? before : after;
        reader_flaw(reader, gap->stray,
                    g_strdup_printf("broken continuation: %s, so ctest loses '%s'",
                                    name_stray(gap->stray), lost->glob),
                    span, mended);
    }
}

/* Appends the glob for a regular expression without anchors, unless no glob can stand for it. */
static bool translate(GString *glob, const char *at, const char *end) {
    for (; at < end; at++) {
        if (*at == '.') {
            bool any = at + 1 < end && at[1] == '*';
            g_string_append_c(glob, any ? '*' : '?');
            at += any;
            continue;
        }
        size_t escapes = strspn(at, "\\");
        at += escapes;
        if (at >= end || (escapes ? !strchr(".-+", *at) : !!strchr("^$*+?()[]{}`", *at)))
            return false;
        g_string_append_c(glob, *at);
    }
    return true;
}

static ListEntry *read_entry(ListReader *reader, const ShellString *value, const char *start,
                             GError **error) {
    const char *end = start + 1;
    while (end < value->end && !is_gap(end) && !(*end == '^' && end[-1] == '$'))
        end++;
    const char *name = start + (*start == '^');
    const char *name_end = end - (end > name && end[-1] == '$');
    name_end -= name_end < end && name_end > name && name_end[-1] == '\\';
    /* Without its anchor, ctest matches a name anywhere. */
    g_autoptr(GString) glob = g_string_new(name == start ? "*" : "");
    if (!translate(glob, name, name_end)) {
        reader_fail(reader, start,
                    "this is more than a name; write each one as ^name$, with . and .* as the "
                    "only wild cards",
                    error);
        return NULL;
    }
    g_string_append(glob, name_end == end ? "*" : "");
    ListEntry *entry = reader_add(reader, g_strdup(glob->str), start, end);
    entry->name = reader_span(reader, name, name_end);
    entry->sentinel = !glob->len || g_str_equal(glob->str, reader->list->name);
    return entry;
}

static bool read_value(ListReader *reader, const ShellString *value, GError **error) {
    const ListEntry *before = NULL;
    for (const char *at = value->start;; at = reader->text + before->whole.end) {
        Gap gap = read_gap(value, at);
        const ListEntry *after = NULL;
        if (gap.end < value->end && !(after = read_entry(reader, value, gap.end, error)))
            return false;
        if (before && after && !gap.bars && (at[-1] != '$' || *gap.end != '^'))
            return reader_fail(reader, at, "a name is split here; write it whole, as ^name$|",
                               error);
        judge_gap(reader, value, &gap, before, after);
        if (!after)
            return true;
        before = after;
    }
}

/* Finds the closing quote; `end` is NULL without one. Returns whether the value is literal. */
static bool find_value(const char *quote, ShellString *value) {
    *value = (ShellString){quote + 1, NULL, *quote == '"'};
    bool literal = true;
    const char *at = value->start;
    for (; *at && *at != *quote; at++) {
        if (value->continues && *at == '\\' && at[1])
            at++;
        else if (value->continues)
            literal &=
                *at != '`' && !(*at == '$' && at[1] && strchr(IDENTIFIER_CHARACTERS "{(", at[1]));
    }
    value->end = *at ? at : NULL;
    return literal;
}

static const char *skip_keyword(const char *at) {
    at += strspn(at, " \t");
    for (const char *const *word = (const char *[]){"export ", "readonly ", "local ", NULL}; *word;
         word++)
        if (g_str_has_prefix(at, *word))
            at += strlen(*word);
    return at + strspn(at, " \t");
}

/* The list is the variable's first literal value that is not empty. Later lines that build it from
 * other variables depend on the job that runs the script. */
bool list_read_shell(ListReader *reader, GError **error) {
    for (const char *at = source_start(reader->text); *at; at = source_next_line(at)) {
        const char *name = skip_keyword(at);
        size_t length = strspn(name, IDENTIFIER_CHARACTERS);
        const char *quote = name + length + 1;
        if (!length || name[length] != '=' || (*quote != '"' && *quote != '\''))
            continue;
        ShellString value;
        bool literal = find_value(quote, &value);
        if (literal && reader_meets(reader, name, length) && !reader->list->entries->len) {
            if (!value.end)
                return reader_fail(reader, quote, "the quote is not closed; close it", error);
            if (!read_value(reader, &value, error))
                return false;
        }
        at = value.end ? value.end : at;
    }
    return true;
}
