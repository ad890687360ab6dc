#include "record/finding.h"

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"

static const char *interned(const json_t *object, const char *key) {
    const char *text = json_get_string(object, key);
    return text && *text ? g_intern_string(text) : NULL;
}

Finding finding_from_json(const json_t *object) {
    int line = (int)json_get_integer(object, "line");
    bool has_cause = interned(object, "id") && interned(object, "summary");
    const json_t *cause = has_cause ? object : NULL;
    return (Finding){.id = interned(cause, "id"),
                     .summary = interned(cause, "summary"),
                     .cure = interned(object, "cure"),
                     .span = {.file = interned(object, "file"),
                              .line = line,
                              .column = (int)json_get_integer(object, "column"),
                              .end_line = MAX(line, (int)json_get_integer(object, "end_line")),
                              .end_column = (int)json_get_integer(object, "end_column")},
                     .source = interned(object, "source"),
                     .evidence = interned(object, "evidence"),
                     .fact = interned(object, "fact"),
                     .advice = interned(object, "advice")};
}

Finding finding_from_driver(const json_t *object) {
    Finding finding = finding_from_json(object);
    if (finding.span.file && g_path_is_absolute(finding.span.file)) {
        g_autofree char *path = path_relative(finding.span.file, place_root());
        finding.span.file = g_intern_string(path);
    }
    return finding;
}

static json_t *number_or_null(int number) {
    return number ? json_integer(number) : json_null();
}

static json_t *cause_to_json(const Finding *finding) {
    return json_pack("{so so so}", "id", json_text(finding->id), "summary",
                     json_text(finding->summary), "cure", json_text(finding->cure));
}

json_t *finding_to_json(const Finding *finding) {
    const CodeSpan *span = &finding->span;
    json_t *object =
        json_pack("{so so so so so}", "file", json_text(span->file), "line",
                  number_or_null(span->line), "column", number_or_null(span->column), "end_line",
                  number_or_null(span->end_line), "end_column", number_or_null(span->end_column));
    if (finding->id)
        json_object_update_new(object, cause_to_json(finding));
    json_put_text(object, "cure", finding->cure);
    json_put_text(object, "source", finding->source);
    json_put_text(object, "evidence", finding->evidence);
    json_put_text(object, "fact", finding->fact);
    json_put_text(object, "advice", finding->advice);
    return object;
}

void finding_list_add(GPtrArray **list, Finding finding) {
    if (!*list)
        *list = g_ptr_array_new_full(1, g_free);
    g_ptr_array_add(*list, g_memdup2(&finding, sizeof finding));
}

const Finding *finding_list_first(const GPtrArray *list) {
    static const Finding unknown;
    return list ? list->pdata[0] : &unknown;
}

/* A record from before "findings" has at most one, in keys of the cell itself. */
static GPtrArray *single_finding_from_json(const json_t *line) {
    g_autoptr(json_t) whole = json_object();
    json_object_update(whole, json_object_get(line, "site"));
    json_object_update(whole, json_object_get(line, "cause"));
    Finding finding = finding_from_json(whole);
    finding.source = interned(line, "source");
    finding.advice = interned(line, "advice");
    GPtrArray *list = NULL;
    if (finding.id || finding.source || finding.advice)
        finding_list_add(&list, finding);
    return list;
}

GPtrArray *finding_list_from_json(const json_t *line) {
    GPtrArray *list = NULL;
    size_t index;
    json_t *object;
    json_array_foreach (json_object_get(line, "findings"), index, object)
        finding_list_add(&list, finding_from_json(object));
    return list ? list : single_finding_from_json(line);
}

void finding_list_to_json(const GPtrArray *list, json_t *line) {
    if (!list)
        return;
    const Finding *first = finding_list_first(list);
    if (first->id)
        json_object_set_new(line, "cause", cause_to_json(first));
    json_put_text(line, "advice", first->advice);
    json_put_text(line, "source", first->source);
    json_t *objects = json_array();
    EACH (Finding, finding, list)
        json_array_append_new(objects, finding_to_json(finding));
    json_object_set_new(line, "findings", objects);
}
