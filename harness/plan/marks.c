#include "plan/marks.h"

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "rules/arguments.h"

static bool is_kind(const json_t *mark, const char *kind) {
    return g_strcmp0(json_get_string(mark, "kind"), kind) == 0;
}

static const char *place_of(const json_t *mark) {
    const char *file = json_get_string(mark, "file");
    g_autofree char *absolute = place_absolute(file ? file : "?");
    g_autofree char *path = path_relative(absolute, place_root());
    return location_name((Location){path, (int)json_get_integer(mark, "line")});
}

/* `word` is a condition as a rule has it: "mode=legacy,pt". */
static bool test_word(const json_t *word, const Plan *plan, const ConditionContext *context,
                      bool *holds, GError **error) {
    g_autoptr(Condition) condition =
        condition_parse(json_is_string(word) ? json_string_value(word) : "", error);
    if (!condition)
        return false;
    for (char **name = condition->values; condition->key == KEY_MODE && *name; name++)
        if (!rules_mode(plan->rules, *name, error))
            return false;
    *holds |= condition_holds(condition, context);
    return true;
}

/* Each of the "conditions" must hold, and is a list of alternatives. */
static bool test_mark(const json_t *mark, const Plan *plan, const ConditionContext *context,
                      bool *holds, GError **error) {
    *holds = true;
    size_t index;
    json_t *alternatives;
    json_array_foreach (json_object_get(mark, "conditions"), index, alternatives) {
        bool any = false;
        for (size_t i = 0; i < json_array_size(alternatives); i++) {
            if (!test_word(json_array_get(alternatives, i), plan, context, &any, error)) {
                g_prefix_error(error, "%s: ", place_of(mark));
                return false;
            }
        }
        *holds &= any;
    }
    return true;
}

GPtrArray *marks_to_static(const CollectedCase *collected, const Plan *plan, GError **error) {
    g_autoptr(GPtrArray) kinds = g_ptr_array_new();
    size_t index;
    json_t *mark;
    json_array_foreach (collected->marks, index, mark) {
        if (!is_kind(mark, "to_static"))
            continue;
        if (!kinds->len)
            for (const Mode *kind = TO_STATIC_MODES; kind->name; kind++)
                g_ptr_array_add(kinds, (char *)g_intern_string(kind->name));
        for (guint i = kinds->len; i-- > 0;) {
            bool holds;
            if (!test_mark(mark, plan, &(ConditionContext){.to_static = kinds->pdata[i]}, &holds,
                           error))
                return NULL;
            if (!holds)
                g_ptr_array_remove_index(kinds, i);
        }
        if (!kinds->len) {
            fail(error, "%s: the to_static decorators of this case have no mode in common",
                 place_of(mark));
            return NULL;
        }
    }
    return g_steal_pointer(&kinds);
}

static bool read_expectation(const json_t *mark, Expectation *expectation, GError **error) {
    const char *reason = json_get_string(mark, "reason");
    const char *match = json_get_string(mark, "match");
    const char *verdicts = json_get_string(mark, "verdict");
    *expectation =
        (Expectation){SOURCE_DECORATOR, place_of(mark), g_intern_string(reason ? reason : ""),
                      PLAIN_FAILURES, match && *match ? g_intern_string(match) : NULL};
    if (!verdicts || !*verdicts || arguments_read_verdicts(verdicts, &expectation->verdicts, error))
        return true;
    g_prefix_error(error, "%s: ", expectation->place);
    return false;
}

bool marks_decide(const CollectedCase *collected, const Plan *plan, const ConditionContext *context,
                  Marks *marks, GError **error) {
    size_t index;
    json_t *mark;
    json_array_foreach (collected->marks, index, mark) {
        bool holds;
        Expectation expectation;
        if (!test_mark(mark, plan, context, &holds, error) ||
            !read_expectation(mark, &expectation, error))
            return false;
        if (!holds && is_kind(mark, "modes"))
            marks->other_modes = expectation;
        else if (holds && is_kind(mark, "disable"))
            marks->disable = expectation;
        else if (holds && is_kind(mark, "xfail"))
            xfails_add(&marks->xfails, expectation);
    }
    return true;
}

void marks_check_labels(const CollectedCase *collected, const Plan *plan, Matches *matches) {
    size_t index;
    json_t *mark;
    json_array_foreach (collected->marks, index, mark) {
        const json_t *conditions = json_object_get(mark, "conditions");
        for (size_t i = 0; i < json_array_size(conditions); i++) {
            const json_t *alternatives = json_array_get(conditions, i);
            for (size_t j = 0; j < json_array_size(alternatives); j++) {
                const char *word = json_string_value(json_array_get(alternatives, j));
                g_autoptr(Condition) condition = word ? condition_parse(word, NULL) : NULL;
                if (condition && condition->key == KEY_PADDLE)
                    matches_check_labels(matches, plan, condition, place_of(mark));
            }
        }
    }
}

void marks_clear(Marks *marks) {
    g_clear_pointer(&marks->xfails, g_array_unref);
}
