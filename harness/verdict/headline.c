#include "verdict/headline.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

/* The driver cuts a line at 1,000 characters, and where that falls depends on what is wild. */
enum { SOURCE_CHARACTERS = 800, PATTERN_CHARACTERS = 240 };

/* The digits of float16 or conv2d do matter, and so does a file's name. */
static const char incidental[] =
    "(?<= differs between ).+|(?<=irmatrix\\.same in ).+" /* which columns a mismatch is between */
    "|\\b[A-Z]\\w*\\.test_\\w+"                           /* a case's own name */
    "|/(?:tmp|var/tmp|dev/shm)/[^\\s'\")]+"
    "|[^\\s'\"(]*/irmatrix-\\w{6}/[^\\s'\")]*"
    "|(?<![\\w.)\\]])/(?:[^\\s'\"/]+/)*[^\\s'\"/]+(?=/)"
    "|\\btmp(?=[a-z_]*\\d|[a-z_]{8}\\b)[a-z\\d_]{8}\\b"
    "|\\b0x[[:xdigit:]]+"
    "|\\b[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}\\b|\\b[[:xdigit:]]{16,}\\b"
    "|(?<=[\\[(])[-\\d][-+\\d.e, ]*(?=[\\])])"
    "|(?<![A-Za-z\\d])-?\\d+(?:\\.\\d+)*(?:e[-+]?\\d+)?";

typedef struct {
    GString *glob;
    long room;    /* for more characters */
    bool starred; /* it ends in a wild star */
} PatternWriter;

static void add_star(PatternWriter *writer) {
    if (!writer->starred)
        g_string_append_c(writer->glob, '*');
    writer->starred = true;
}

static void add_literal(PatternWriter *writer, const char *at, const char *end) {
    for (; at < end && writer->room > 0; at = g_utf8_next_char(at), writer->room--) {
        gunichar character = g_utf8_get_char(at);
        if (character == '*' || character == '?' || character == '\\')
            g_string_append_c(writer->glob, '\\');
        /* A rule has one line. */
        g_string_append_unichar(writer->glob, g_unichar_iscntrl(character) ? '?' : character);
        writer->starred = false;
    }
    if (at < end)
        add_star(writer);
}

char *headline_pattern(const char *line) {
    static GRegex *regex;
    if (!regex)
        regex = g_regex_new(incidental, G_REGEX_OPTIMIZE | G_REGEX_DOTALL, 0, NULL);
    g_autofree char *text = g_utf8_make_valid(line, -1);
    bool cut = g_utf8_strlen(text, -1) > SOURCE_CHARACTERS;
    if (cut)
        *g_utf8_offset_to_pointer(text, SOURCE_CHARACTERS) = '\0';
    PatternWriter writer = {g_string_new(NULL), PATTERN_CHARACTERS};
    g_autoptr(GMatchInfo) match = NULL;
    int done = 0;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int start;
        int end;
        g_match_info_fetch_pos(match, 0, &start, &end);
        add_literal(&writer, text + done, text + start);
        add_star(&writer);
        done = end;
    }
    add_literal(&writer, text + done, text + strlen(text));
    if (cut || !writer.glob->len)
        add_star(&writer);
    return g_string_free(writer.glob, FALSE);
}
