#include "rules/scope.h"

#include "base/array.h"

/* Conditions on different keys are independent, so each key is tried by itself, on values that
 * between them stand for all. */

static bool allows(const Rule *rule, ConditionKey key, const ConditionContext *context) {
    EACH (Condition, condition, rule->conditions)
        if (condition->key == key && !condition_holds(condition, context))
            return false;
    return true;
}

bool scope_allows(const Rule *rule, ConditionKey key, const char *value) {
    return allows(rule, key, &(ConditionContext){value, value, value, value, value});
}

bool scope_mentions(const Rule *rule, ConditionKey key) {
    EACH (Condition, condition, rule->conditions)
        if (condition->key == key)
            return true;
    return false;
}

/* Each value that is named, and versions just above it. */
static void add_named_versions(GPtrArray *samples, const Rule *rule) {
    EACH (Condition, condition, rule->conditions) {
        for (char **value = condition->values; condition->key == KEY_PADDLE && *value; value++) {
            g_ptr_array_add(samples, g_strdup(*value));
            g_ptr_array_add(samples, g_strconcat(*value, ".0.0.0.1", NULL));
            g_ptr_array_add(samples, g_strconcat(*value, ".999999", NULL));
            g_ptr_array_add(samples, g_strconcat(*value, "0", NULL));
        }
    }
}

static GPtrArray *samples_of(const Rules *rules, ConditionKey key, const Rule *a, const Rule *b) {
    static const char *const extremes[] = {"0.0.1", "0.0.0", NULL};
    const char *const *fixed[] = {[KEY_TO_STATIC] = TO_STATIC_NAMES,
                                  [KEY_PLATFORM] = PLATFORM_NAMES,
                                  [KEY_PADDLE] = extremes};
    GPtrArray *samples = array_of_strings();
    for (const char *const *name = fixed[key]; name && *name; name++)
        g_ptr_array_add(samples, g_strdup(*name));
    for (guint i = 0; key == KEY_MODE && i < rules->modes->len; i++)
        g_ptr_array_add(samples, g_strdup(g_array_index(rules->modes, Mode, i).name));
    if (key == KEY_PADDLE) {
        add_named_versions(samples, a);
        add_named_versions(samples, b);
    }
    return samples;
}

/* Whether some value of the key satisfies `holding` and, unless that is NULL, not `failing`. */
static bool has_witness(const Rules *rules, ConditionKey key, const Rule *holding,
                        const Rule *failing) {
    g_autoptr(GPtrArray) samples = samples_of(rules, key, holding, failing ? failing : holding);
    EACH (char, label, samples) {
        /* An interpreter of any version can have any label. */
        for (guint i = 0; i < (key == KEY_PADDLE ? samples->len : 1); i++) {
            ConditionContext context = {label, label, label, label, samples->pdata[i]};
            if (key == KEY_PADDLE && g_ascii_isdigit(*label))
                context.label = context.version;
            if (allows(holding, key, &context) && !(failing && allows(failing, key, &context)))
                return true;
        }
    }
    return false;
}

bool scope_within(const Rules *rules, const Rule *inner, const Rule *outer) {
    EACH (Condition, condition, outer->conditions)
        if ((condition->key == KEY_PADDLE && !scope_mentions(inner, KEY_PADDLE)) ||
            has_witness(rules, condition->key, inner, outer))
            return false;
    return true;
}

bool scope_is_possible(const Rules *rules, const Rule *rule) {
    EACH (Condition, condition, rule->conditions)
        if (!has_witness(rules, condition->key, rule, NULL))
            return false;
    return true;
}
