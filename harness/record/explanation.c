#include "record/explanation.h"

static const char *interned(const json_t *object, const char *key) {
    const char *text = json_get_string(object, key);
    return text && *text ? g_intern_string(text) : NULL;
}

KnownCause known_cause_from_json(const json_t *object) {
    KnownCause cause = {interned(object, "id"), interned(object, "summary"),
                        interned(object, "cure")};
    return cause.id && cause.summary ? cause : (KnownCause){0};
}

Explanation explanation_from_json(const json_t *object) {
    return (Explanation){known_cause_from_json(json_object_get(object, "cause")),
                         interned(object, "advice"), interned(object, "source")};
}

void explanation_to_json(const Explanation *explanation, json_t *object) {
    const KnownCause *cause = &explanation->cause;
    if (cause->id)
        json_object_set_new(object, "cause",
                            json_pack("{so so so}", "id", json_text(cause->id), "summary",
                                      json_text(cause->summary), "cure", json_text(cause->cure)));
    json_put_text(object, "advice", explanation->advice);
    json_put_text(object, "source", explanation->source);
}
