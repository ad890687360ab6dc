#include "verdict/message.h"

#include <string.h>

static void add_line(GString *message, const char *line) {
    g_string_append_printf(message, "%s%s", message->len && *line ? "\n" : "", line);
}

static void add_expectation(GString *message, const char *lead, const Expectation *expectation,
                            const char *otherwise) {
    add_line(message, lead);
    g_string_append(message, *expectation->reason ? expectation->reason : otherwise);
    if (expectation->place)
        g_string_append_printf(message, " (%s)", expectation->place);
}

static void add_what_was_expected(GString *message, const GArray *xfails, Verdict verdict) {
    for (guint i = 0; i < xfails->len; i++) {
        const Expectation *xfail = &g_array_index(xfails, Expectation, i);
        g_autoptr(GString) lead = g_string_new("Another failure was expected");
        if (!(xfail->verdicts & VERDICT_BIT(verdict)))
            g_string_append_printf(lead, ", not a %s", verdict_name(verdict));
        if (xfail->phase)
            g_string_append_printf(lead, ", in the %s phase", phase_name(xfail->phase));
        if (xfail->match)
            g_string_append_printf(lead, ", matching \"%s\"", xfail->match);
        add_expectation(message, g_string_append(lead, ": ")->str, xfail, "no reason is given");
    }
}

static char *observed_text(const Evidence *evidence) {
    if (evidence->comparison.state != VALUES_DIFFER)
        return g_strdup(evidence->observation->message);
    g_autofree char *lines = g_strjoinv("\n", evidence->comparison.differences);
    const WatchedResult *watched = &evidence->comparison.watched;
    if (watched->state != WATCHED_DIFFER)
        return g_steal_pointer(&lines);
    GString *text = g_string_new(lines);
    const json_t *sides = json_object_get(watched->detail, "sides");
    for (size_t i = 0; i < json_array_size(sides); i++)
        add_line(text, json_get_string(json_array_get(sides, i), "text"));
    if (!json_get_bool(watched->detail, "traced") && !json_get_bool(watched->detail, "replayed") &&
        !json_get_string(watched->detail, "written"))
        add_line(text, "Hint: tracing did not show which line makes the value, so the call is the "
                       "one through which it leaves Paddle");
    return g_string_free(text, FALSE);
}

/* The text without its first line, if that is the cause. */
static const char *after_cause(const char *text, const char *cause) {
    if (!cause || !g_str_has_prefix(text, cause) || !strchr("\n", text[strlen(cause)]))
        return text;
    return text + strlen(cause) + (text[strlen(cause)] == '\n');
}

char *judgement_message(const Judgement *judgement, const Expectations *expected) {
    g_autofree char *text = observed_text(judgement->evidence);
    const Expectation *expectation = &judgement->expectation;
    g_autoptr(GString) message = g_string_new(NULL);
    if (judgement->reason == REASON_DISABLED) {
        add_expectation(message, "", expectation, "disabled");
        add_line(message, text);
        return g_strdup(message->str);
    }
    add_line(message, judgement->cause ? judgement->cause : "");
    if (judgement->reason == REASON_EXPECTED_FAILURE)
        add_expectation(message, "Expected: ", expectation, "no reason is given");
    else if (judgement->reason == REASON_OTHER_FAILURE)
        add_what_was_expected(message, expected->xfails, judgement->observed);
    else if (judgement->reason == REASON_UNEXPECTED_PASS)
        add_expectation(message, "passes, so remove the xfail: ", expectation, "expected to fail");
    else if (judgement->reason == REASON_NOT_COMPARED)
        add_expectation(message,
                        "its values were not compared with a column that is expected to pass, so "
                        "this run cannot test its xfail: ",
                        expectation, "expected to fail");
    add_line(message, after_cause(text, judgement->cause));
    return g_strdup(message->str); /* a GString keeps room that each cell would pay for */
}
