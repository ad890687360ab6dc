#include "session/causes/explainer.h"

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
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

Finding explainer_finding(const json_t *object) {
    Finding finding = finding_from_json(object);
    g_autofree char *path =
        finding.span.file ? path_relative(finding.span.file, place_root()) : NULL;
    finding.span.file = g_intern_string(path);
    return finding;
}
