#include "session/fix/drafts.h"

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "trees/column_trees.h"

enum { MAX_PATCH_BYTES = 1 << 30 };

/* The new Paddle's Python is usually the newer one, which can parse the most. */
static json_t *ask(Session *session, json_t *job) {
    const Interpreter *python = session->plan->interpreters->pdata[1];
    json_object_set_new(job, "root", json_text(place_root()));
    return interpreter_ask(python->program, "edits", job, NULL, &session->error);
}

static json_t *number_or_null(int number) {
    return number ? json_integer(number) : json_null();
}

static json_t *span_json(CodeSpan span) {
    g_autofree char *file = place_absolute(span.file);
    return json_pack("[oioio]", json_text(file), MAX(span.line, 1), number_or_null(span.column),
                     MAX(span.end_line, 1), number_or_null(span.end_column));
}

bool drafts_propose(Session *session, GPtrArray *faults, GPtrArray *choices, bool are_later) {
    if (!faults->len)
        return true;
    json_t *items = json_array();
    EACH (Fault, fault, faults)
        json_array_append_new(
            items, json_pack("{so so so sO? so}", "span", span_json(fault->finding.span), "id",
                             json_text(fault->finding.id), "fact", json_text(fault->finding.fact),
                             "rewrites", fault->rewrites, "error",
                             json_text(fault->headline ? fault->headline : "")));
    Interpreter **pair = (Interpreter **)session->plan->interpreters->pdata;
    g_autoptr(json_t) offers =
        ask(session, json_pack("{ss so s[ss]}", "task", "propose", "items", items, "versions",
                               pair[0]->version, pair[1]->version));
    for (size_t i = 0; offers && faults->len; i++)
        choices_add(choices, g_ptr_array_steal_index(faults, 0), json_array_get(offers, i),
                    are_later);
    return offers != NULL;
}

static const json_t *file_named(const EditDraft *draft, const char *from_root) {
    g_autofree char *absolute = place_absolute(from_root);
    g_autofree char *real = realpath(absolute, NULL);
    size_t index;
    json_t *file;
    json_array_foreach (draft->files, index, file)
        if (g_strcmp0(json_get_string(file, "file"), real) == 0)
            return file;
    return NULL;
}

/* `way` is 1 from the project to the trees, and -1 back. Each padding is a line and a count. */
static int move_line(const json_t *file, int line, int way) {
    int added = 0;
    size_t index;
    json_t *padding;
    json_array_foreach (json_object_get(file, "padding"), index, padding) {
        int start = (int)json_integer_value(json_array_get(padding, 0));
        int count = (int)json_integer_value(json_array_get(padding, 1));
        if (way > 0 && line >= start)
            added += count;
        else if (way < 0 && line >= start + added)
            added += MIN(count, line - start - added);
    }
    return line + way * added;
}

/* A column within an edit's own text goes to the start or the end of what that has replaced. */
static int move_column_back(const json_t *file, int line, int column, bool is_end) {
    int shift = 0;
    size_t index;
    json_t *splice;
    json_array_foreach (json_object_get(file, "splices"), index, splice) {
        int own = 0, start = 0, end = 0, length = 0;
        json_unpack(splice, "[iiii]", &own, &start, &end, &length);
        if (own != line || column - 1 <= start + shift)
            continue;
        if (column - 1 < start + shift + length)
            return 1 + (is_end ? end : start);
        shift += length - (end - start);
    }
    return column - shift;
}

void draft_move_back(const EditDraft *draft, Fault *fault) {
    CodeSpan *span = &fault->finding.span;
    const json_t *file = file_named(draft, span->file);
    span->line = move_line(file, span->line, -1);
    span->end_line = move_line(file, span->end_line, -1);
    /* A replay reads the columns from the text as it was. */
    if (g_strcmp0(fault->finding.evidence, "replay") == 0)
        return;
    span->column = move_column_back(file, span->line, span->column, false);
    span->end_column = move_column_back(file, span->end_line, span->end_column, true);
}

/* The edits that are kept go first, so that a new one never pushes them out. */
static GPtrArray *made_choices(const GPtrArray *choices) {
    GPtrArray *made = g_ptr_array_new();
    for (EditState state = EDIT_KEPT; state >= EDIT_TRYING; state--)
        EACH (Choice, choice, choices)
            if (choice->state == state)
                g_ptr_array_add(made, choice);
    return made;
}

static json_t *render(Session *session, const GPtrArray *made, const char *folder) {
    json_t *edits = json_array();
    EACH (Choice, choice, made)
        json_array_append_new(edits, json_pack("{sO sO}", "file",
                                               json_object_get(choice->offer, "file"), "splices",
                                               json_object_get(choice_edit(choice), "splices")));
    return ask(session, json_pack("{ss so so}", "task", "render", "edits", edits, "folder",
                                  json_text(folder)));
}

static void add_rewrite(EditDraft *draft, const Choice *choice) {
    json_t *rewrite = json_object_get(choice_edit(choice), "rewrite");
    CodeSpan span = choice->fault->finding.span;
    const json_t *file = file_named(draft, span.file);
    span.line = move_line(file, span.line, 1);
    span.end_line = move_line(file, span.end_line, 1);
    if (json_is_string(rewrite))
        json_array_append_new(draft->rewrites, json_pack("[oO]", span_json(span), rewrite));
}

EditDraft *draft_new(Session *session, GPtrArray *choices, const char *folder) {
    g_autoptr(GPtrArray) made = made_choices(choices);
    g_autoptr(json_t) answer = render(session, made, folder);
    if (!answer)
        return NULL;
    size_t index;
    json_t *item;
    json_array_foreach (json_object_get(answer, "clashes"), index, item)
        choice_refuse(made->pdata[json_integer_value(item)], "its edit overlaps another");
    if (index)
        return draft_new(session, choices, folder);
    g_autoptr(EditDraft) draft =
        NEW(EditDraft, .files = json_incref(json_object_get(answer, "files")),
            .overlays = g_ptr_array_new_with_free_func(g_free), .rewrites = json_array(),
            .edits = made->len);
    json_array_foreach (draft->files, index, item)
        g_ptr_array_add(draft->overlays, NEW(Overlay, .path = json_get_string(item, "file"),
                                             .plain = json_get_string(item, "old"),
                                             .edited = json_get_string(item, "new")));
    EACH (Choice, choice, made)
        add_rewrite(draft, choice);
    g_autofree char *patch = g_build_filename(folder, "patch", NULL);
    draft->patch = file_read(patch, MAX_PATCH_BYTES, &draft->patch_length, &session->error);
    return draft->patch ? g_steal_pointer(&draft) : NULL;
}

void draft_free(EditDraft *draft) {
    g_ptr_array_unref(draft->overlays);
    json_decref(draft->files);
    json_decref(draft->rewrites);
    g_free(draft->patch);
    g_free(draft);
}
