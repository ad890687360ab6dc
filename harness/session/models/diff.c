#include "session/models/diff.h"

#include "base/array.h"
#include "base/files.h"
#include "base/tree.h"
#include "env/interpreter.h"
#include "model/findings.h"
#include "session/session.h"

/* The last release of each series that the findings tell apart, the newest first. */
static const char *const SPARE_PADDLES[] = {"3.3.1", "3.2.2", "3.1.1", "3.0.0", "2.6.2", NULL};

static bool should_load(const Model *model, const char *version) {
    g_autoptr(GPtrArray) findings = model_findings(model);
    EACH (const ModelFinding, finding, findings)
        if (finding_blocks(finding, release_of_version(version), model->graph->format == FORMAT_PIR,
                           LOADER_PREDICTOR))
            return false;
    return true;
}

/* If the user has named no Paddle, and the usual one cannot load the model, one that can is added.
 */
static bool add_spare(GPtrArray *interpreters, const Model *model, GError **error) {
    EACH (Interpreter, python, interpreters)
        if (should_load(model, python->version))
            return true;
    const char *const *version = SPARE_PADDLES;
    while (*version && !should_load(model, *version))
        version++;
    g_autoptr(GPtrArray) spare =
        *version ? interpreters_choose(NULL, (char *[]){(char *)*version, NULL}, NULL, error)
                 : NULL;
    if (spare)
        g_ptr_array_add(interpreters, g_ptr_array_steal_index(spare, 0));
    return spare || !*version;
}

/* The case starts each model in the column that suits it. It runs in A's likeliest, which saves
 * importing Paddle in another. */
static json_t *run_case(char *file, const Model *a, GPtrArray *interpreters, double timeout,
                        GError **error) {
    /* The project's rules are about its tests. */
    g_autofree char *no_rules = g_strconcat(file, ".rules", NULL);
    if (!file_write(no_rules, "", 0, error))
        return NULL;
    PlanRequest request = {.settings = {.operands = texts_append(NULL, file),
                                        .rules = texts_append(NULL, no_rules),
                                        .modes = texts_append(NULL, format_name(a->graph->format)),
                                        .timeout = timeout,
                                        .no_trace = true},
                           .interpreters = interpreters};
    g_autoptr(Session) session = session_new(&request, NULL, error);
    if (!session)
        return NULL;
    g_autoptr(GPtrArray) tasks = plan_tasks(session->plan, session->plan->files);
    while (tasks->len > 1 && !should_load(a, ((Task *)tasks->pdata[0])->python->version))
        g_ptr_array_remove_index(tasks, 0);
    g_ptr_array_set_size(tasks, 1);
    const Results *results = session->sinks.results = results_new(NULL);
    if (!runner_run(session->runner, session->plan, tasks, &session->options, session->sinks,
                    error))
        return NULL;
    EACH (Cell, cell, results->cells)
        if (cell->outcome.verdict != VERDICT_PASS)
            return fail_null(error, "the models were not compared: %s", cell->outcome.message);
    g_autoptr(json_t) answer = model_job_answer(results);
    const char *failure =
        answer ? json_get_string(answer, "error") : "the models were not compared";
    return failure ? fail_null(error, "%s", failure) : g_steal_pointer(&answer);
}

static json_t *describe_interpreters(const GPtrArray *interpreters, guint named) {
    json_t *described = json_array();
    EACH (Interpreter, python, interpreters)
        json_array_append_new(described, json_pack("{so so sb}", "label", json_text(python->label),
                                                   "version", json_text(python->version), "spare",
                                                   json_array_size(described) >= named));
    return described;
}

json_t *models_diff_outputs(const Settings *options, InputOptions *inputs, const Model *a,
                            const Model *b, GError **error) {
    guint a_takes = a->graph->inputs->len;
    guint b_takes = b->graph->inputs->len;
    if (a_takes != b_takes)
        return fail_null(error,
                         "%s takes %u inputs and %s takes %u, so they cannot run on the same ones",
                         a->path, a_takes, b->path, b_takes);
    if (!input_options_check(inputs, (const Model *[]){a, b}, 2, options, error))
        return NULL;
    g_autoptr(GPtrArray) interpreters =
        interpreters_choose(options->pythons, options->paddles, NULL, error);
    if (!interpreters)
        return NULL;
    guint named = interpreters->len;
    if (!options->pythons && !options->paddles &&
        !(add_spare(interpreters, a, error) && add_spare(interpreters, b, error)))
        return NULL;
    g_autofree char *scratch = g_dir_make_tmp("irmatrix-XXXXXX", error);
    if (!scratch)
        return NULL;
    g_autoptr(json_t) described = describe_interpreters(interpreters, named);
    ModelJob job = {.task = "diff", .models = {a, b}, .inputs = inputs, .interpreters = described};
    g_autofree char *file = model_job_write(scratch, "test_diff", &job, error);
    json_t *answer = file ? run_case(file, a, interpreters, options->timeout, error) : NULL;
    tree_remove(scratch);
    return answer;
}
