#include "plan/marks.h"

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "verdict/verdict.h"

static bool is_kind(const json_t *mark, const char *kind) {
    return g_strcmp0(json_get_string(mark, "kind"), kind) == 0;
}

static const char *place_of(const json_t *mark) {
    const char *file = json_get_string(mark, "file");
    g_autofree char *absolute = place_absolute(file ? file : "?");
    g_autofree char *path = path_relative(absolute, place_root());
    return location_name((Location){path, (int)json_get_integer(mark, "line")});
}

/* A decorator's "conditions" are words as in a rule: "mode=legacy,pt". */
static GPtrArray *read_conditions(const json_t *mark, const Rules *rules, GError **error) {
    g_autoptr(GPtrArray) conditions =
        g_ptr_array_new_with_free_func((GDestroyNotify)condition_free);
    size_t index;
    json_t *word;
    json_array_foreach (json_object_get(mark, "conditions"), index, word) {
        Condition *condition =
            condition_parse(json_is_string(word) ? json_string_value(word) : "", error);
        bool known = condition;
        if (condition)
            g_ptr_array_add(conditions, condition);
        for (int i = 0; known && condition->key == KEY_MODE && condition->values[i]; i++)
            known = rules && rules_mode(rules, condition->values[i], error);
        if (!known) {
            g_prefix_error(error, "%s: ", place_of(mark));
            return NULL;
        }
    }
    return g_steal_pointer(&conditions);
}

GPtrArray *marks_to_static(const CollectedCase *collected, GError **error) {
    g_autoptr(GPtrArray) kinds = g_ptr_array_new();
    size_t index;
    json_t *mark;
    json_array_foreach (collected->marks, index, mark) {
        if (!is_kind(mark, "to_static"))
            continue;
        g_autoptr(GPtrArray) conditions = read_conditions(mark, NULL, error);
        if (!conditions)
            return NULL;
        if (!kinds->len)
            for (const Mode *kind = TO_STATIC_MODES; kind->name; kind++)
                g_ptr_array_add(kinds, (char *)g_intern_string(kind->name));
        for (guint i = kinds->len; i-- > 0;)
            if (!conditions_hold(conditions, &(ConditionContext){.to_static = kinds->pdata[i]}))
                g_ptr_array_remove_index(kinds, i);
        if (!kinds->len) {
            fail(error, "%s: the to_static decorators of this case have no mode in common",
                 place_of(mark));
            return NULL;
        }
    }
    return g_steal_pointer(&kinds);
}

static Mark read_mark(const json_t *mark) {
    const char *reason = json_get_string(mark, "reason");
    Mark read = {place_of(mark), reason ? reason : "", USUAL_EXCUSES};
    Verdict also;
    if (verdict_parse(json_get_string(mark, "verdict"), &also))
        read.excuses |= 1U << also;
    return read;
}

bool marks_decide(const CollectedCase *collected, const Rules *rules,
                  const ConditionContext *context, Marks *marks, GError **error) {
    *marks = (Marks){0};
    size_t index;
    json_t *mark;
    json_array_foreach (collected->marks, index, mark) {
        g_autoptr(GPtrArray) conditions = read_conditions(mark, rules, error);
        if (!conditions)
            return false;
        bool holds = conditions_hold(conditions, context);
        if (!holds && is_kind(mark, "modes"))
            marks->other_modes = read_mark(mark);
        else if (holds && is_kind(mark, "disable"))
            marks->disable = read_mark(mark);
        else if (holds && is_kind(mark, "xfail"))
            marks->xfail = read_mark(mark);
    }
    return true;
}
