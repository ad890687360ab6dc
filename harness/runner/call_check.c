#include "runner/call_check.h"

#include "base/array.h"
#include "base/places.h"
#include "base/text.h"
#include "compare/same_values.h"

#include <sys/stat.h>

/* The latest try at a cell. */
typedef struct {
    PlannedCell *planned;
    ProcessSpec *spec;
    GPtrArray *values; /* which keep its recording on the disk; or NULL */
    bool has_passed;
    bool is_left_out; /* on purpose, as by a skip */
} Tried;

typedef struct {
    const Tried *reference, *own;
} ReplayedCase;

struct Replay {
    GPtrArray *subjects; /* they all have the same two columns */
    json_t *answer;
    char *failure;
};

struct CallCheck {
    GPtrArray *tries;
    GHashTable *rows; /* arrays of the same, by name */
    GPtrArray *replays;
};

static void tried_free(void *pointer) {
    Tried *tried = pointer;
    planned_cell_unref(tried->planned);
    process_spec_unref(tried->spec);
    g_clear_pointer(&tried->values, g_ptr_array_unref);
    g_free(tried);
}

static void replay_free(void *pointer) {
    Replay *replay = pointer;
    g_ptr_array_unref(replay->subjects);
    json_decref(replay->answer);
    g_free(replay->failure);
    g_free(replay);
}

CallCheck *call_check_new(void) {
    return NEW(CallCheck, .tries = g_ptr_array_new_with_free_func(tried_free),
               .rows = table_by_string((GDestroyNotify)g_ptr_array_unref));
}

void call_check_free(CallCheck *check) {
    g_clear_pointer(&check->replays, g_ptr_array_unref);
    g_hash_table_unref(check->rows);
    g_ptr_array_unref(check->tries);
    g_free(check);
}

static Tried *find(const CallCheck *check, const char *name, Column column) {
    EACH (Tried, tried, (GPtrArray *)g_hash_table_lookup(check->rows, name))
        if (column_equal(tried->planned->column, column))
            return tried;
    return NULL;
}

void call_check_add(CallCheck *check, const Job *job, const PlannedCell *planned,
                    const Observation *observation) {
    Tried *tried = find(check, planned->name, planned->column);
    if (!tried) {
        if (!g_hash_table_contains(check->rows, planned->name))
            g_hash_table_insert(check->rows, g_strdup(planned->name), g_ptr_array_new());
        tried =
            NEW(Tried, .planned = planned_cell_ref(planned), .spec = process_spec_ref(job->spec));
        g_ptr_array_add(check->tries, tried);
        g_ptr_array_add(g_hash_table_lookup(check->rows, planned->name), tried);
    }
    Verdict verdict = observation->verdict;
    bool was_stopped =
        verdict_is_failure(verdict) || (verdict == VERDICT_NOTRUN && observation->blocked_by);
    tried->has_passed = verdict == VERDICT_PASS;
    tried->is_left_out = !(tried->has_passed || was_stopped) || observation->mark ||
                         planned->expected.disable.source ||
                         (planned->values && planned->values->is_off);
    g_clear_pointer(&tried->values, g_ptr_array_unref);
    tried->values = observation->value_log ? g_ptr_array_ref(observation->value_log) : NULL;
}

static int python_number(const Plan *plan, const PlannedCell *cell) {
    int number = 0;
    while (((Interpreter *)plan->interpreters->pdata[number])->label != cell->column.paddle)
        number++;
    return number;
}

int reference_order(const Plan *plan, const PlannedCell *a, const PlannedCell *b) {
    int order = !!a->expected.xfails - !!b->expected.xfails;
    order = order ? order : python_number(plan, a) - python_number(plan, b);
    return order ? order : column_compare(a->column, b->column);
}

static const Value *recording_of(const Tried *tried) {
    return values_find(tried->values, "calls");
}

static bool is_reference(const CallCheck *check, const Tried *tried) {
    const Value *recording = recording_of(tried);
    struct stat status;
    if (!tried->has_passed || tried->is_left_out || !recording ||
        stat(recording->path, &status) != 0 ||
        (!status.st_size && !json_get_bool(recording->description, "lost")))
        return false;
    EACH (Tried, other, (GPtrArray *)g_hash_table_lookup(check->rows, tried->planned->name))
        if (other->has_passed && !other->is_left_out &&
            reference_order(tried->spec->plan, other->planned, tried->planned) < 0)
            return false;
    return true;
}

/* If the file could not be imported, the case has no cell in that column. */
static const Tried *counterpart(const CallCheck *check, const Tried *reference, Column column) {
    column.to_static = reference->planned->column.to_static;
    const Tried *own = find(check, reference->planned->name, column);
    own = own ? own : find(check, "", column);
    column.to_static = NULL;
    own = own ? own : find(check, "", column);
    return own && own != reference && !own->is_left_out ? own : NULL;
}

static bool is_same_process(Column a, Column b) {
    return a.paddle == b.paddle && a.mode == b.mode;
}

static void add_subject(CallCheck *check, ReplayedCase subject) {
    Replay *found = NULL;
    EACH (Replay, replay, check->replays) {
        const ReplayedCase *first = replay->subjects->pdata[0];
        if (is_same_process(first->reference->planned->column,
                            subject.reference->planned->column) &&
            is_same_process(first->own->planned->column, subject.own->planned->column))
            found = replay;
    }
    if (!found) {
        found = NEW(Replay, .subjects = g_ptr_array_new_with_free_func(g_free));
        g_ptr_array_add(check->replays, found);
    }
    g_ptr_array_add(found->subjects, g_memdup2(&subject, sizeof subject));
}

/* One Tried for each Paddle and mode. */
static GPtrArray *one_of_each_process(const CallCheck *check) {
    GPtrArray *firsts = g_ptr_array_new();
    EACH (Tried, tried, check->tries) {
        bool is_new = true;
        EACH (Tried, first, firsts)
            is_new &= !is_same_process(first->planned->column, tried->planned->column);
        if (is_new)
            g_ptr_array_add(firsts, tried);
    }
    return firsts;
}

GPtrArray *call_check_jobs(CallCheck *check, int round) {
    GPtrArray *jobs = g_ptr_array_new();
    if (check->replays)
        return jobs;
    check->replays = g_ptr_array_new_with_free_func(replay_free);
    g_autoptr(GPtrArray) others = one_of_each_process(check);
    EACH (Tried, reference, check->tries) {
        if (!is_reference(check, reference))
            continue;
        EACH (Tried, other, others) {
            const Tried *own = counterpart(check, reference, other->planned->column);
            if (own && !is_same_process(own->planned->column, reference->planned->column))
                add_subject(check, (ReplayedCase){.reference = reference, .own = own});
        }
    }
    EACH (Replay, replay, check->replays) {
        Job *job = job_new(((ReplayedCase *)replay->subjects->pdata[0])->own->spec, 0, round);
        job->cells = planned_cells_new();
        job->check = (CheckRun){.is_rerun = true, .replay = replay};
        g_ptr_array_add(jobs, job);
    }
    return jobs;
}

static json_t *describe_subject(const ReplayedCase *subject) {
    const PlannedCell *own = subject->own->planned;
    const Rule *rule = own->values ? own->values : subject->reference->planned->values;
    const Value *recording = recording_of(subject->own);
    return json_pack(
        "{so so sb s[ff]}", "reference", json_text(recording_of(subject->reference)->path), "own",
        json_text(recording ? recording->path : NULL), "has_passed", subject->own->has_passed,
        "tolerance", rule ? rule->atol : -1.0, rule ? rule->rtol : -1.0);
}

json_t *replay_describe(const Replay *replay) {
    const ReplayedCase *first = replay->subjects->pdata[0];
    Column reference = first->reference->planned->column;
    json_t *rewrites = first->own->spec->plan->rewrites;
    json_t *cases = json_array();
    EACH (ReplayedCase, subject, replay->subjects)
        json_array_append_new(cases, describe_subject(subject));
    return json_pack("{so so s[oo] s[ss] so so}", "paddle", json_text(reference.paddle), "mode",
                     json_text(reference.mode), "names", json_text(column_name(reference)),
                     json_text(column_name(first->own->planned->column)), "versions",
                     first->reference->spec->task.python->version,
                     first->own->spec->task.python->version, "cases", cases, "edits",
                     rewrites ? json_incref(rewrites) : json_array());
}

void replay_take_answer(Replay *replay, json_t *answer) {
    if (!replay->answer)
        replay->answer = json_incref(answer);
}

void replay_note_failure(Replay *replay, const char *message) {
    if (!replay->failure)
        replay->failure = text_first_line(message);
}

static GPtrArray *read_calls(const ReplayedCase *subject, const json_t *objects) {
    GPtrArray *calls = NULL;
    size_t index;
    json_t *object;
    json_array_foreach (objects, index, object) {
        ChangedCall *call = changed_call_from_json(object);
        call->case_name = g_intern_string(subject->reference->planned->name);
        call->found = text_interned(WATCHED_HEADLINE, json_get_string(object, "subject"),
                                    column_name(subject->reference->planned->column),
                                    column_name(subject->own->planned->column),
                                    json_get_string(object, "text"));
        changed_calls_add(&calls, call);
    }
    return calls;
}

static WatchedResult result_of(const Replay *replay, const ReplayedCase *subject,
                               const json_t *found, const GPtrArray *calls) {
    const ChangedCall *first = changed_calls_find(calls, CALL_DIFFERS);
    if (first) {
        g_autofree char *file = place_absolute(first->finding.span.file);
        json_t *detail = first->difference ? json_copy(first->difference) : json_object();
        json_object_set_new(detail, "replayed", json_true());
        return (WatchedResult){.state = WATCHED_DIFFER,
                               .text = g_strdup(first->found),
                               .file = g_intern_string(file),
                               .line = first->finding.span.line,
                               .detail = detail};
    }
    const char *trouble = replay->failure ? replay->failure : "the replay did not end";
    if (found && !json_get_bool(recording_of(subject->reference)->description, "lost"))
        return (WatchedResult){.state = json_get_bool(found, "is_compared") ? WATCHED_AGREE
                                                                            : WATCHED_NOTHING,
                               .text = g_strdup(json_get_string(found, "note"))};
    return (WatchedResult){
        .state = WATCHED_UNCOMPARED,
        .text =
            g_strdup_printf("not comparable: its calls could not be replayed: %s",
                            found ? "some could not be written to the temporary folder" : trouble)};
}

void call_check_conclude(const CallCheck *check, void (*take)(void *data, Replayed replayed),
                         void *data) {
    EACH (Replay, replay, check->replays) {
        for (guint i = 0; i < replay->subjects->len; i++) {
            const ReplayedCase *subject = replay->subjects->pdata[i];
            const json_t *found = json_array_get(json_object_get(replay->answer, "cases"), i);
            GPtrArray *calls = read_calls(subject, json_object_get(found, "calls"));
            const json_t *reached = i ? NULL : json_object_get(replay->answer, "reach");
            take(data, (Replayed){.cell = subject->own->planned,
                                  .reference = subject->reference->planned,
                                  .result = result_of(replay, subject, found, calls),
                                  .has_graphs = json_get_bool(found, "has_graphs"),
                                  .calls = calls,
                                  .reached = json_dumps(reached, JSON_COMPACT)});
        }
    }
}
