#include "session/causes/explainer.h"

#include "base/array.h"
#include "env/interpreter.h"

json_t *explainer_ask(const GPtrArray *interpreters, json_t *job, GError **error) {
    json_t *described = json_array();
    EACH (Interpreter, python, interpreters)
        json_array_append_new(
            described, json_pack("[oo]", json_text(python->program), json_text(python->version)));
    json_object_set_new(job, "interpreters", described);
    /* The last is usually the newest Python, which can parse the most. */
    const Interpreter *last = interpreters->pdata[interpreters->len - 1];
    return interpreter_ask(last->program, "migration", job, NULL, error);
}
