#include "record/changed_call.h"

#include "base/array.h"

static const char *const kind_names[] = {
    [CALL_BREAKS] = "breaks", [CALL_DIFFERS] = "differs", [CALL_BENIGN] = "benign"};

static void changed_call_free(void *call) {
    json_decref(((ChangedCall *)call)->difference);
    json_decref(((ChangedCall *)call)->rewrites);
    g_free(call);
}

ChangedCall *changed_call_from_json(const json_t *object) {
    json_t *difference = json_object_get(object, "difference");
    json_t *facts = json_object_get(object, "facts");
    g_autofree char *facts_text = facts ? json_dumps(facts, JSON_COMPACT) : NULL;
    ChangedCall *call = NEW(
        ChangedCall, .kind = CALL_DIFFERS, .finding = finding_from_driver(object),
        .callee = json_get_interned(object, "callee"),
        .case_name = json_get_interned(object, "case"), .found = json_get_interned(object, "found"),
        .error = json_get_interned(object, "error"),
        .example = json_get_interned(object, "example"),
        .difference = json_is_object(difference) ? json_incref(difference) : NULL,
        .consequence = finding_from_driver(json_object_get(object, "consequence")).span,
        .rewrites = json_incref(json_object_get(object, "rewrites")),
        .rewritten = json_get_interned(object, "rewritten"), .facts = g_intern_string(facts_text),
        .is_unreached = json_get_bool(object, "is_unreached"));
    for (CallHarm kind = 0; kind < G_N_ELEMENTS(kind_names); kind++)
        if (g_strcmp0(kind_names[kind], json_get_string(object, "kind")) == 0)
            call->kind = kind;
    return call;
}

void changed_calls_add(GPtrArray **list, ChangedCall *call) {
    if (!*list)
        *list = g_ptr_array_new_with_free_func(changed_call_free);
    g_ptr_array_add(*list, call);
}

const ChangedCall *changed_calls_find(const GPtrArray *list, CallHarm kind) {
    EACH (ChangedCall, call, list)
        if (call->kind <= kind)
            return call;
    return NULL;
}

GPtrArray *changed_calls_from_json(const json_t *line) {
    GPtrArray *list = NULL;
    size_t index;
    json_t *object;
    json_array_foreach (json_object_get(line, "calls"), index, object)
        if (json_get_string(object, "file") && json_get_string(object, "found"))
            changed_calls_add(&list, changed_call_from_json(object));
    return list;
}

static json_t *call_to_json(const ChangedCall *call) {
    json_t *object = finding_to_json(&call->finding);
    json_put_text(object, "kind", kind_names[call->kind]);
    json_put_text(object, "callee", call->callee);
    json_put_text(object, "case", call->case_name);
    json_put_text(object, "found", call->found);
    json_put_text(object, "error", call->error);
    json_put_text(object, "example", call->example);
    json_put_text(object, "rewritten", call->rewritten);
    if (call->rewrites)
        json_object_set(object, "rewrites", call->rewrites);
    if (call->difference)
        json_object_set(object, "difference", call->difference);
    if (call->consequence.file)
        json_object_set_new(object, "consequence",
                            finding_to_json(&(Finding){.span = call->consequence}));
    return object;
}

void changed_calls_to_json(const GPtrArray *list, json_t *line) {
    if (!array_at(list, 0))
        return;
    json_t *objects = json_array();
    EACH (ChangedCall, call, list)
        json_array_append_new(objects, call_to_json(call));
    json_object_set_new(line, "calls", objects);
}
