#include "rules/edit/xfail_line.h"

#include "base/array.h"
#include "base/glob.h"
#include "base/text.h"
#include "rules/policy.h"
#include "rules/words.h"

enum { REASON_WIDTH = 80 };

static GString *start_line(const char *path, const char *case_glob, const Expectation *expected,
                           const Rule *origin) {
    g_autofree char *file = glob_escape(path);
    g_autofree char *glob =
        g_strconcat(strchr(path, '/') ? "" : "./", file, case_glob ? "::" : NULL, case_glob, NULL);
    g_autofree char *word = word_for_glob(glob);
    GString *line = g_string_new(NULL);
    g_string_printf(line, "xfail  %s", word);
    static const Verdict extras[] = {VERDICT_CRASH, VERDICT_TIMEOUT, VERDICT_XPASS};
    for (size_t i = 0; i < G_N_ELEMENTS(extras); i++)
        if (expected->verdicts & VERDICT_BIT(extras[i]))
            g_string_append_printf(line, "  %s", verdict_name(extras[i]));
    if (expected->phase)
        g_string_append_printf(line, "  phase=%s", phase_name(expected->phase));
    g_autofree char *match = expected->match ? word_quoted(expected->match) : NULL;
    if (match)
        g_string_append_printf(line, "  match=%s", match);
    if (origin && origin->until)
        g_string_append_printf(line, "  until=%s", origin->until);
    return line;
}

/* Takes the line. A key with values gets a condition; the others in the mask `inherited` get
 * those of `origin`. */
static char *finish_line(GString *line, const XfailTarget *target, const Rule *origin,
                         unsigned inherited, const char *reason) {
    g_autoptr(GPtrArray) conditions = array_of_strings();
    char *const *values = target->values;
    for (ConditionKey key = 0; key < (int)KEY_COUNT; key++) {
        if (values[key] && (key != KEY_PADDLE || !(target->oldest || target->newest)))
            g_ptr_array_add(conditions, g_strconcat(CONDITION_KEYS[key], "=", values[key], NULL));
        if (!origin || values[key] || !(inherited >> key & 1))
            continue;
        EACH (Condition, condition, origin->conditions)
            if (condition->key == key)
                g_ptr_array_add(conditions, condition_text(condition));
    }
    if (target->oldest)
        g_ptr_array_add(conditions, g_strconcat("paddle>=", target->oldest, NULL));
    if (target->newest)
        g_ptr_array_add(conditions, g_strconcat("paddle<=", target->newest, NULL));
    if (target->limit)
        g_ptr_array_add(conditions, g_strdup(target->limit));
    const char *lead = "  if ";
    EACH (char, condition, conditions) {
        g_autofree char *word = word_for_glob(condition);
        g_string_append_printf(line, "%s%s", lead, word);
        lead = " ";
    }
    if (*reason)
        g_string_append_printf(line, "  # %s", reason);
    return g_string_free(line, FALSE);
}

static char *seen_reason(const char *cause) {
    g_autofree char *shown = text_one_line(cause);
    if (g_utf8_strlen(shown, -1) > REASON_WIDTH)
        g_strlcpy(g_utf8_offset_to_pointer(shown, REASON_WIDTH - 3), "...", sizeof "...");
    return g_strchomp(g_strconcat(SEEN_MARK " ", g_strstrip(shown), NULL));
}

char *xfail_line_new(const char *path, const XfailTarget *target, const Expectation *expected,
                     const Rule *origin) {
    g_autofree char *seen = seen_reason(expected->reason);
    return finish_line(start_line(path, target->case_glob, expected, origin), target, origin,
                       1U << KEY_PLATFORM | 1U << KEY_PADDLE, origin ? origin->reason : seen);
}

char *xfail_line_copy(const Pattern *pattern, const char *path, const XfailTarget *target) {
    const Rule *rule = pattern->rule;
    Expectation expected = policy_expectation(pattern);
    return finish_line(start_line(path, pattern->case_glob, &expected, rule), target, rule, ~0U,
                       rule->reason);
}
