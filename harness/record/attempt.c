#include "record/attempt.h"

#include "base/array.h"
#include "verdict/message.h"

#include "base/text.h"
#include "record/site.h"
#include <math.h>

static int failing_line(const GArray *frames, const char *file) {
    for (guint i = frames ? frames->len : 0; i-- > 0;)
        if (g_str_equal(g_array_index(frames, Frame, i).file, file))
            return g_array_index(frames, Frame, i).line;
    return 0;
}

static bool is_first_line(const char *line, const char *text) {
    return strlen(line) == strcspn(text, "\n") && g_str_has_prefix(text, line);
}

Attempt attempt_from(const Judgement *judgement, const Expectations *expected, const char *file,
                     int line) {
    const Observation *observation = judgement->evidence->observation;
    bool changed = judgement->verdict != judgement->observed && judgement->verdict != VERDICT_FLAKY;
    char **causes = evidence_headlines(judgement->evidence);
    int failed_at = failing_line(observation->frames, file);
    Attempt attempt = {.verdict = judgement->verdict,
                       .expected_by = changed ? judgement->expectation.source : SOURCE_NONE,
                       .observed = judgement->observed,
                       .phase = causes ? observation->phase : PHASE_UNKNOWN,
                       .start = observation->start,
                       .seconds = observation->seconds,
                       .message = judgement_message(judgement, expected),
                       .exception = observation->exception,
                       .site = site_of(observation->frames),
                       .facts = g_strdup(observation->facts),
                       .answer = observation->answer,
                       .reach = g_strdup(observation->reach),
                       .blocked_by = observation->blocked_by,
                       .log = g_strdup(observation->log),
                       .line = failed_at ? failed_at : line,
                       .round = observation->round,
                       .retry = observation->retry};
    const WatchedResult *watched = &judgement->evidence->comparison.watched;
    if (watched->state == WATCHED_DIFFER && watched->file)
        attempt.site = site_at((Frame){watched->file, watched->line});
    if (causes && (causes[1] || !is_first_line(causes[0], attempt.message)))
        attempt.causes = g_strdupv(causes);
    return attempt;
}

Attempt attempt_copy(const Attempt *attempt) {
    Attempt copy = *attempt;
    copy.message = g_strdup(attempt->message);
    copy.causes = g_strdupv(attempt->causes);
    copy.facts = g_strdup(attempt->facts);
    copy.reach = g_strdup(attempt->reach);
    copy.log = g_strdup(attempt->log);
    return copy;
}

void attempt_clear(Attempt *attempt) {
    g_clear_pointer(&attempt->message, g_free);
    g_clear_pointer(&attempt->causes, g_strfreev);
    g_clear_pointer(&attempt->facts, g_free);
    g_clear_pointer(&attempt->reach, g_free);
    g_clear_pointer(&attempt->log, g_free);
}

char **attempt_headlines(const Attempt *attempt) {
    if (attempt->causes)
        return g_strdupv(attempt->causes);
    Verdict observed = attempt_observed(attempt);
    char **causes = g_new0(char *, 2);
    if (*attempt->message &&
        (verdict_is_failure(observed) || observed == VERDICT_XPASS ||
         (attempt->verdict == VERDICT_XPASS && attempt->expected_by == SOURCE_MARK)))
        causes[0] = text_first_line(attempt->message);
    return causes;
}

static json_t *microseconds(double seconds) {
    return json_real(round(seconds * 1e6) / 1e6);
}

json_t *attempt_to_json(const Attempt *attempt, json_t *object) {
    json_put_text(object, "verdict", verdict_name(attempt->verdict));
    json_object_set_new(object, "seconds", microseconds(attempt->seconds));
    json_put_text(object, "message", attempt->message);
    if (attempt->start > 0)
        json_object_set_new(object, "start", microseconds(attempt->start));
    json_put_text(object, "log", attempt->log);
    if (attempt->line)
        json_object_set_new(object, "line", json_integer(attempt->line));
    if (attempt->round)
        json_object_set_new(object, "round", json_integer(attempt->round));
    if (attempt->retry)
        json_object_set_new(object, "retry", json_true());
    if (attempt_observed(attempt) != attempt->verdict) {
        json_put_text(object, "observed", verdict_name(attempt->observed));
        json_put_text(object, "expected_by", expectation_source_name(attempt->expected_by));
    }
    json_put_text(object, "phase", phase_name(attempt->phase));
    json_put_text(object, "exception", attempt->exception);
    json_put_text(object, "blocked_by", attempt->blocked_by);
    if (attempt->site.file)
        json_object_set_new(object, "site",
                            json_pack("{so si}", "file", json_text(attempt->site.file), "line",
                                      attempt->site.line));
    if (attempt->causes)
        json_object_set_new(object, "causes", json_text_vector(attempt->causes));
    return object;
}

/* A record may come from elsewhere, so it cannot point a report at a file outside logs/. */
static char *log_inside_folder(const char *log) {
    return log && g_str_has_prefix(log, "logs/") && !strstr(log, "/../") ? g_strdup(log) : NULL;
}

bool attempt_from_json(const json_t *object, Attempt *attempt, GError **error) {
    const char *verdict = json_get_string(object, "verdict");
    const char *message = json_get_string(object, "message");
    if (!verdict_parse(verdict, &attempt->verdict))
        return fail(error, "unknown verdict '%s'", verdict ? verdict : "");
    if (verdict_parse(json_get_string(object, "observed"), &attempt->observed))
        attempt->expected_by = expectation_source_named(json_get_string(object, "expected_by"));
    attempt->phase = phase_named(json_get_string(object, "phase"));
    attempt->start = json_get_number(object, "start");
    attempt->seconds = json_get_number(object, "seconds");
    attempt->message = g_strdup(message ? message : "");
    attempt->causes = json_get_vector(object, "causes");
    attempt->exception = g_intern_string(json_get_string(object, "exception"));
    attempt->blocked_by = json_get_interned(object, "blocked_by");
    attempt->log = log_inside_folder(json_get_string(object, "log"));
    attempt->line = (int)json_get_integer(object, "line");
    const json_t *site = json_object_get(object, "site");
    attempt->site = (Frame){g_intern_string(json_get_string(site, "file")),
                            (int)json_get_integer(site, "line")};
    attempt->round = (int)json_get_integer(object, "round");
    attempt->retry = json_get_bool(object, "retry");
    return true;
}

enum { LINE_CHARACTERS = 300 };

char *attempt_headline(const Attempt *attempt) {
    const char *start = attempt->message + strspn(attempt->message, " \t\r\n");
    g_autofree char *line = g_strndup(start, MIN(strcspn(start, "\r\n"), 8 * LINE_CHARACTERS));
    g_autofree char *shown =
        text_one_line(*line ? g_strchomp(line) : verdict_name(attempt->verdict));
    if (g_utf8_strlen(shown, -1) <= LINE_CHARACTERS)
        return g_steal_pointer(&shown);
    *g_utf8_offset_to_pointer(shown, LINE_CHARACTERS) = '\0';
    return g_strconcat(shown, "...", NULL);
}
