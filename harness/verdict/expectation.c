#include "verdict/expectation.h"

#include "base/glob.h"
#include "compare/watched_values.h"

static const char *const source_names[] = {
    [SOURCE_RULE] = "rule", [SOURCE_DECORATOR] = "decorator", [SOURCE_MARK] = "mark"};

const char *expectation_source_name(ExpectationSource source) {
    return source_names[source];
}

ExpectationSource expectation_source_named(const char *name) {
    for (ExpectationSource source = 0; source < G_N_ELEMENTS(source_names); source++)
        if (g_strcmp0(source_names[source], name) == 0)
            return source;
    return SOURCE_NONE;
}

void xfails_add(GArray **xfails, Expectation xfail) {
    if (!*xfails)
        *xfails = g_array_new(FALSE, FALSE, sizeof(Expectation));
    else if (!xfail.match || !g_array_index(*xfails, Expectation, 0).match)
        g_array_set_size(*xfails, 0);
    g_array_append_val(*xfails, xfail);
}

bool expectation_covers(const Expectation *xfail, Verdict verdict, Phase phase, const char *cause) {
    return (xfail->verdicts & VERDICT_BIT(verdict)) && (!xfail->phase || xfail->phase == phase) &&
           (!xfail->match || glob_matches(xfail->match, cause));
}

const Expectation *xfails_find(const GArray *xfails, Verdict verdict, Phase phase,
                               const char *cause) {
    for (guint i = xfails ? xfails->len : 0; i-- > 0;)
        if (expectation_covers(&g_array_index(xfails, Expectation, i), verdict, phase, cause))
            return &g_array_index(xfails, Expectation, i);
    return NULL;
}

/* Whether the glob matches some text that begins with `start`. */
static bool may_begin_with(const char *glob, const char *start) {
    for (; *start && *glob != '*'; glob++) {
        const char *literal = glob + (glob[0] == '\\' && glob[1]);
        if (*glob != '?' && *literal != *start)
            return false;
        start = *glob == '?' ? g_utf8_next_char(start) : start + 1;
        glob = literal;
    }
    return true;
}

bool expectation_may_cover_mismatch(const Expectation *xfail, const char *name) {
    if (xfail->phase && xfail->phase != PHASE_CASE)
        return false;
    /* A mismatch's line begins with the name, and then an index or more words. */
    g_autofree char *whole = g_strconcat(name, " ", NULL);
    g_autofree char *item = g_strconcat(name, "[", NULL);
    return !xfail->match || may_begin_with(xfail->match, whole) ||
           may_begin_with(xfail->match, item);
}

bool expectation_is_about_values(const Expectation *xfail) {
    /* Fewer fit by chance, as the "and" of any sentence does. */
    enum { LEAST_LETTERS = 5 };
    return xfail->match && (!xfail->phase || xfail->phase == PHASE_CASE) &&
           glob_letters_in_format(xfail->match, WATCHED_HEADLINE) >= LEAST_LETTERS;
}
