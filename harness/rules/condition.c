#include "rules/condition.h"

#include "base/array.h"
#include "base/version.h"
#include "rules/words.h"

#include <stdlib.h>

const char *const PLATFORM_NAMES[] = {"linux", "windows", "macos", NULL};

const char *const CONDITION_KEYS[] = {"mode", "to_static", "platform", "paddle", NULL};
const char *const TO_STATIC_NAMES[] = {"ast", "sot", "sot_mgs10", "none", NULL};
static const char *const signs[] = {
    [IS_NOT] = "!=", [IS_AT_MOST] = "<=", [IS_AT_LEAST] = ">=",
    [IS] = "=",      [IS_BELOW] = "<",    [IS_ABOVE] = ">",
};

static bool is_ordering(Comparison comparison) {
    return comparison != IS && comparison != IS_NOT;
}

static bool check_value(const Condition *condition, char *value, GError **error) {
    if (!*value)
        return fail(error, "a value of %s is empty; write it without spaces, as in mode=legacy,pt",
                    CONDITION_KEYS[condition->key]);
    if (condition->key == KEY_PADDLE)
        return !is_ordering(condition->comparison) ||
               g_regex_match_simple("^[0-9]+(\\.[0-9]+){0,3}$", value, 0, 0) ||
               fail(error, "'%s' is not a version; write it as in paddle<3.0", value);
    for (char *at = value; *at; at++)
        *at = g_ascii_tolower(*at);
    if (condition->key == KEY_PLATFORM)
        return word_choose(value, PLATFORM_NAMES, "platform", error) >= 0;
    return condition->key == KEY_MODE ||
           word_choose(value, TO_STATIC_NAMES, "to-static mode", error) >= 0;
}

Condition *condition_parse(const char *word, GError **error) {
    const char *sign = word + strcspn(word, "!<>=");
    Comparison comparison = 0;
    while (comparison < G_N_ELEMENTS(signs) && !g_str_has_prefix(sign, signs[comparison]))
        comparison++;
    if (comparison == G_N_ELEMENTS(signs))
        return fail_null(
            error,
            "'%s' is not a condition; write them without spaces, as in: if mode=pir paddle<3.0",
            word);
    g_autofree char *name = g_strndup(word, sign - word);
    int key = word_choose(name, CONDITION_KEYS, "condition", error);
    if (key < 0)
        return NULL;
    if (key != KEY_PADDLE && is_ordering(comparison))
        return fail_null(error, "%s has no order; compare it with = or !=", CONDITION_KEYS[key]);
    const char *values = sign + strlen(signs[comparison]);
    values += comparison == IS && *values == '=';
    g_autoptr(Condition) condition =
        NEW(Condition, key, comparison, g_strsplit(*values ? values : ",", ",", -1));
    for (char **value = condition->values; *value; value++)
        if (!check_value(condition, *value, error))
            return NULL;
    return g_steal_pointer(&condition);
}

void condition_free(Condition *condition) {
    g_strfreev(condition->values);
    g_free(condition);
}

char *condition_text(const Condition *condition) {
    g_autofree char *values = g_strjoinv(",", condition->values);
    return g_strconcat(CONDITION_KEYS[condition->key], signs[condition->comparison], values, NULL);
}

static unsigned long next_number(const char **version) {
    char *end;
    unsigned long number = strtoul(*version, &end, 10);
    *version = *end == '.' ? end + 1 : "";
    return number;
}

/* Missing parts of `bound` count as 0, or with `as_prefix` as anything. */
static int compare_versions(const char *version, const char *bound, bool as_prefix) {
    if (g_str_equal(version, bound))
        return 0;
    version = version_for_order(version);
    while (*bound || (*version && !as_prefix)) {
        unsigned long have = next_number(&version);
        unsigned long want = next_number(&bound);
        if (have != want)
            return have < want ? -1 : 1;
    }
    return 0;
}

static bool paddle_is(const ConditionContext *context, Comparison comparison, const char *value) {
    if (!is_ordering(comparison)) {
        bool numeric = value[strspn(value, G_CSET_DIGITS ".")] == '\0';
        return g_str_equal(context->label, value) || g_str_equal(context->version, value) ||
               (numeric && compare_versions(context->version, value, true) == 0);
    }
    int order = compare_versions(context->version, value, false);
    if (order == 0)
        return comparison == IS_AT_MOST || comparison == IS_AT_LEAST;
    return (order < 0) == (comparison == IS_BELOW || comparison == IS_AT_MOST);
}

bool condition_holds(const Condition *condition, const ConditionContext *context) {
    if (condition->key == KEY_PADDLE && !context->label)
        return false;
    const char *texts[] = {[KEY_MODE] = context->mode,
                           [KEY_TO_STATIC] = context->to_static ? context->to_static : "none",
                           [KEY_PLATFORM] = context->platform};
    bool any = false;
    for (char **value = condition->values; *value && !any; value++)
        any = condition->key == KEY_PADDLE ? paddle_is(context, condition->comparison, *value)
                                           : g_strcmp0(texts[condition->key], *value) == 0;
    return any != (condition->comparison == IS_NOT);
}

bool conditions_hold(const GPtrArray *conditions, const ConditionContext *context) {
    EACH (Condition, condition, conditions)
        if (!condition_holds(condition, context))
            return false;
    return true;
}

bool condition_is_version(const char *value) {
    return !value[strspn(value, G_CSET_DIGITS ".")] ||
           g_regex_match_simple("^[0-9.]+-?(a|b|rc|dev|post)[0-9]*$", value, 0, 0);
}
