#include "session/fix/choices.h"

#include "base/array.h"
#include "base/interned.h"
#include "base/text.h"
#include "verdict/headline.h"

Fault *fault_new(const WorkItem *item) {
    g_autofree char *headline = work_item_headline(item);
    return NEW(
        Fault, .kind = item->kind, .finding = item->finding, .headline = g_intern_string(headline),
        .example = item->call ? item->call->example : NULL, .cases = texts_intern(item->cases),
        .rewrites = item->call ? json_incref(item->call->rewrites) : NULL);
}

void fault_free(void *fault) {
    json_decref(((Fault *)fault)->rewrites);
    g_free(fault);
}

static void choice_free(void *pointer) {
    Choice *choice = pointer;
    fault_free(choice->fault);
    json_decref(choice->offer);
    g_free(choice);
}

GPtrArray *choices_new(void) {
    return g_ptr_array_new_with_free_func(choice_free);
}

json_t *choice_edit(const Choice *choice) {
    return json_array_get(json_object_get(choice->offer, "candidates"), choice->candidate);
}

static void settle_state(Choice *choice) {
    const json_t *edit = choice_edit(choice);
    bool is_unreached = choice->fault->kind == WORK_SUSPECT;
    choice->state = EDIT_NONE;
    if (!edit)
        return;
    if (json_get_bool(choice->offer, "is_choice"))
        choice->reason = "the new Paddle has mended a fault, so whether to keep it is your choice";
    else if (is_unreached && !json_get_bool(edit, "is_safe"))
        choice->reason = "no case reaches it, and the edit is not safe without a run";
    else
        choice->state = EDIT_TRYING;
}

void choices_add(GPtrArray *choices, Fault *fault, json_t *offer, bool is_later) {
    const char *reason = json_get_interned(offer, "reason");
    Choice *choice = NEW(Choice, .fault = fault, .is_later = is_later, .is_left = true,
                         .offer = json_incref(offer),
                         .reason = reason ? reason : "no edit that gives the old result is known");
    settle_state(choice);
    g_ptr_array_add(choices, choice);
}

void choice_refuse(Choice *choice, const char *reason) {
    choice->candidate++;
    choice->reason = g_intern_string(reason);
    settle_state(choice);
}

/* That one takes a run under legacy IR, which only the first run has. */
static const char *cause_of(const Fault *fault) {
    return g_strcmp0(fault->finding.id, "pir-only") == 0 ? NULL : fault->finding.id;
}

static bool is_same_fault(const Fault *first, const Fault *second) {
    CodeSpan a = first->finding.span;
    CodeSpan b = second->finding.span;
    if (a.file != b.file || a.line != b.line)
        return false;
    if (a.column && b.column)
        return a.column == b.column && a.end_line == b.end_line && a.end_column == b.end_column &&
               (first->rewrites || second->rewrites || cause_of(first) == cause_of(second));
    if (cause_of(first) || cause_of(second))
        return cause_of(first) == cause_of(second);
    g_autofree char *pattern = headline_pattern(first->headline ? first->headline : "");
    g_autofree char *other = headline_pattern(second->headline ? second->headline : "");
    return g_str_equal(pattern, other);
}

Choice *choices_find(const GPtrArray *choices, const Fault *fault) {
    EACH (Choice, choice, choices)
        if (is_same_fault(choice->fault, fault))
            return choice;
    return NULL;
}

static bool edits_line(const Choice *choice, CodeSpan span) {
    size_t index;
    json_t *line;
    json_array_foreach (json_object_get(choice_edit(choice), "lines"), index, line)
        if (choice->fault->finding.span.file == span.file &&
            span.line <= json_integer_value(line) && json_integer_value(line) <= span.end_line)
            return true;
    return false;
}

static bool shares_a_case(const Fault *a, const Fault *b) {
    EACH_TEXT (id, a->cases)
        if (b->cases && g_strv_contains((const char *const *)b->cases, *id))
            return true;
    return false;
}

/* The new edits at the place of the harm, or else those for its cases, or else all of them. */
static GPtrArray *suspects_of(const GPtrArray *choices, const Fault *harm) {
    GPtrArray *suspects = g_ptr_array_new();
    for (int reach = 0; reach < 3 && !suspects->len; reach++)
        EACH (Choice, choice, choices)
            if (choice->state == EDIT_TRYING &&
                (reach == 2 || edits_line(choice, harm->finding.span) ||
                 (reach == 1 && shares_a_case(choice->fault, harm))))
                g_ptr_array_add(suspects, choice);
    return suspects;
}

static bool was_green(const Fault *fault, GHashTable *were_green) {
    EACH_TEXT (id, fault->cases)
        if (g_hash_table_contains(were_green, *id))
            return true;
    return false;
}

/* Adds a reason for each choice that is to be refused, and NULL for one that is to wait. */
static void blame(const GPtrArray *choices, const Fault *harm, const char *paddle,
                  GHashTable *verdicts) {
    g_autoptr(GPtrArray) suspects = suspects_of(choices, harm);
    EACH (Choice, choice, suspects)
        if (g_hash_table_lookup(verdicts, choice))
            return;
    if (suspects->len == 1)
        g_hash_table_insert(
            verdicts, suspects->pdata[0],
            (char *)text_interned("with the edit, %s goes wrong on the %s Paddle: %s",
                                  harm->cases ? *harm->cases : "a case", paddle, harm->headline));
    for (guint i = (suspects->len + 1) / 2; i < suspects->len; i++)
        g_hash_table_insert(verdicts, suspects->pdata[i], NULL);
}

/* A rewritten call is judged by its replay, since an error on its line may be another call's. */
static bool is_still_there(const Choice *choice, const Fault *fault) {
    bool is_rewritten = choice_is_made(choice) && json_get_string(choice_edit(choice), "rewrite");
    return (fault->rewrites || !is_rewritten) && is_same_fault(choice->fault, fault);
}

static void find_faults_left(GPtrArray *choices, const Trying *trying, GHashTable *verdicts) {
    EACH (Choice, choice, choices) {
        choice->is_left = choice->has_green_case = false;
        EACH (Fault, fault, trying->on_new)
            choice->is_left |= is_still_there(choice, fault);
        EACH_TEXT (id, choice->fault->cases)
            choice->has_green_case |= g_hash_table_contains(trying->green, *id);
        if (choice->is_left && choice_is_made(choice))
            g_hash_table_insert(verdicts, choice, "the edit that was tried did not mend it");
        EACH (Fault, fault, trying->on_old)
            if (choice_is_made(choice) && fault->rewrites && is_same_fault(choice->fault, fault))
                g_hash_table_insert(verdicts, choice,
                                    "the edit that was tried changes a result on the old Paddle");
    }
}

/* Of the edits that wait, those that were set aside last are the nearest to the harm. */
static guint latest_turn(const GPtrArray *choices) {
    guint latest = 0;
    EACH (Choice, choice, choices)
        if (choice->state == EDIT_WAITING)
            latest = MAX(latest, choice->turn);
    return latest;
}

static void set_aside(Choice *choice, guint turn) {
    choice->state = EDIT_WAITING;
    choice->turn = turn;
}

bool choices_judge(GPtrArray *choices, const Trying *trying) {
    g_autoptr(GHashTable) verdicts = g_hash_table_new(NULL, NULL);
    find_faults_left(choices, trying, verdicts);
    bool has_harm = false;
    EACH (Fault, fault, trying->on_old) {
        blame(choices, fault, "old", verdicts);
        has_harm = true;
    }
    EACH (Fault, fault, trying->on_new) {
        if (was_green(fault, trying->were_green)) {
            blame(choices, fault, "new", verdicts);
            has_harm = true;
        }
    }
    has_harm &= g_hash_table_size(verdicts) > 0;
    guint turn = latest_turn(choices) + 1;
    EACH (Choice, choice, choices) {
        void *reason = NULL;
        if (!g_hash_table_lookup_extended(verdicts, choice, NULL, &reason))
            choice->state = choice->state == EDIT_TRYING && !has_harm ? EDIT_KEPT : choice->state;
        else if (reason)
            choice_refuse(choice, reason);
        else
            set_aside(choice, turn);
    }
    return has_harm;
}

bool choices_go_on(GPtrArray *choices) {
    EACH (Choice, choice, choices)
        if (choice->state == EDIT_TRYING)
            return true;
    guint turn = latest_turn(choices);
    EACH (Choice, choice, choices)
        if (choice->state == EDIT_WAITING && choice->turn == turn)
            choice->state = EDIT_TRYING;
    return turn > 0;
}

static bool was_run(const Choice *choice) {
    return json_get_string(choice_edit(choice), "rewrite") || choice->has_green_case;
}

bool choices_drop_unproven(GPtrArray *choices) {
    bool has_dropped = false;
    EACH (Choice, choice, choices) {
        if (choice->state != EDIT_KEPT || was_run(choice) ||
            json_get_bool(choice_edit(choice), "is_safe"))
            continue;
        choice_refuse(choice, "no case passes with the edit that was tried, so it is not proved");
        has_dropped = true;
    }
    return has_dropped;
}

void choices_share_edits(GPtrArray *choices) {
    EACH (Choice, choice, choices)
        EACH (Choice, kept, choices)
            if (choice->fault->kind == WORK_SUSPECT && kept->state == EDIT_KEPT &&
                choice->fault->finding.span.file == kept->fault->finding.span.file &&
                json_equal(json_object_get(choice_edit(choice), "splices"),
                           json_object_get(choice_edit(kept), "splices")))
                choice->state = EDIT_KEPT;
}

json_t *choice_to_json(const Choice *choice, bool is_applied) {
    const Fault *fault = choice->fault;
    bool is_shown = choice->state == EDIT_KEPT ||
                    (choice_edit(choice) && json_get_bool(choice->offer, "is_choice"));
    json_t *object = finding_to_json(&fault->finding);
    json_put_text(object, "kind", work_kind_name(fault->kind));
    json_put_text(object, "error", fault->headline);
    json_put_text(object, "example", choice->is_later ? fault->example : NULL);
    json_object_set_new(object, "cases", json_text_vector(choice->is_later ? fault->cases : NULL));
    json_object_set_new(object, "is_later", json_boolean(choice->is_later));
    bool is_gone = !is_shown && choice->has_green_case && !choice->is_left;
    if (choice->state != EDIT_KEPT)
        json_put_text(object, "reason",
                      is_gone ? "the other edits have mended it" : choice->reason);
    json_object_set_new(object, "is_gone", json_boolean(is_gone));
    if (!is_shown)
        return object;
    json_object_set_new(object, "edit",
                        json_pack("{ss sb}", "checked", was_run(choice) ? "run" : "source",
                                  "applied", is_applied && choice->state == EDIT_KEPT));
    json_object_set(object, "diff", json_object_get(choice_edit(choice), "diff"));
    return object;
}
