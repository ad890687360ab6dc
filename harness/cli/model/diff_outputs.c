#include "cli/model/diff_outputs.h"

#include <stdio.h>

#include "base/array.h"
#include "base/files.h"
#include "base/text.h"
#include "base/tree.h"
#include "cli/model/cmd_model.h"
#include "cli/model/model_case.h"
#include "env/interpreter.h"
#include "runner/runner.h"

/* The last release of each series that the findings tell apart, the newest first. */
static const char *const SPARE_PADDLES[] = {"3.3.1", "3.2.2", "3.1.1", "3.0.0", "2.6.2", NULL};

void output_options_clear(OutputOptions *options) {
    input_options_clear(&options->inputs);
    g_strfreev(options->pythons);
    g_strfreev(options->paddles);
}

void output_options_add_options(OutputOptions *options, GArray *entries) {
    const GOptionEntry table[] = {
        {"python", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->pythons,
         "For --outputs: an interpreter that has Paddle; repeatable", "[LABEL=]EXE"},
        {"paddle", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->paddles,
         "For --outputs: versions of Paddle. A prefers the first, and B the last", "VERSION,..."},
        {"timeout", 0, 0, G_OPTION_ARG_DOUBLE, &options->timeout,
         "For --outputs: the time limit (default: 600)", "SECONDS"},
    };
    g_array_append_vals(entries, table, G_N_ELEMENTS(table));
    input_options_add_options(&options->inputs, entries);
}

static bool should_load(const Model *model, const char *version) {
    g_autoptr(GPtrArray) findings = model_findings(model);
    EACH (const Finding, finding, findings)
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

static bool check_inputs_pair(const Model *a, const Model *b, GError **error) {
    return a->graph->inputs->len == b->graph->inputs->len ||
           fail(error, "%s takes %u inputs and %s takes %u, so they cannot run on the same ones",
                a->path, a->graph->inputs->len, b->path, b->graph->inputs->len);
}

/* The case itself runs in one column, and starts each model in the column that suits it. */
static bool run_case(const char *file, GPtrArray *interpreters, double timeout, GError **error) {
    /* The project's rules are about its tests. */
    g_autofree char *no_rules = g_strconcat(file, ".rules", NULL);
    if (!file_write(no_rules, "", 0, error))
        return false;
    Settings selection = {.operands = (char *[]){(char *)file, NULL},
                          .rules = (char *[]){no_rules, NULL},
                          .modes = (char *[]){"legacy", NULL},
                          .timeout = timeout,
                          .interpreters = interpreters};
    g_autoptr(Plan) plan = plan_new(&selection, error);
    g_autoptr(Runner) runner = plan ? runner_new(false, error) : NULL;
    if (!runner)
        return false;
    g_autoptr(GPtrArray) tasks = plan_tasks(plan, plan->files);
    g_ptr_array_set_size(tasks, 1);
    g_autoptr(json_t) header = json_object();
    g_autoptr(Results) results = results_new(header);
    if (!runner_run(runner, plan, tasks, &(RunOptions){.jobs = 1}, (ResultSinks){results}, error))
        return false;
    EACH (Cell, cell, results->cells)
        if (cell->outcome.verdict != VERDICT_PASS)
            return fail(error, "the models were not compared: %s", cell->outcome.message);
    return true;
}

static json_t *describe_interpreters(const GPtrArray *interpreters, guint named) {
    json_t *described = json_array();
    EACH (Interpreter, python, interpreters)
        json_array_append_new(described, json_pack("{so so sb}", "label", json_text(python->label),
                                                   "version", json_text(python->version), "spare",
                                                   json_array_size(described) >= named));
    return described;
}

json_t *diff_outputs(OutputOptions *options, const Model *a, const Model *b, GError **error) {
    g_autoptr(GPtrArray) models = g_ptr_array_new();
    g_ptr_array_add(models, (Model *)a);
    g_ptr_array_add(models, (Model *)b);
    g_autoptr(GPtrArray) interpreters =
        check_inputs_pair(a, b, error)
            ? interpreters_choose(options->pythons, options->paddles, NULL, error)
            : NULL;
    if (!interpreters || !input_options_check(&options->inputs, models, interpreters, error))
        return NULL;
    guint named = interpreters->len;
    if (!options->pythons && !options->paddles &&
        !(add_spare(interpreters, a, error) && add_spare(interpreters, b, error)))
        return NULL;
    g_autofree char *scratch = g_dir_make_tmp("irmatrix-XXXXXX", error);
    if (!scratch)
        return NULL;
    g_autoptr(json_t) described = describe_interpreters(interpreters, named);
    g_autofree char *file = model_case_write(
        scratch, "diff", &(ModelCase){"diff_case", {a, b}, &options->inputs, described}, error);
    bool ran = file && run_case(file, interpreters, options->timeout, error);
    g_autoptr(json_t) answer = ran ? model_case_answer(scratch) : NULL;
    tree_remove(scratch);
    const char *failure =
        answer ? json_get_string(answer, "error") : "the models were not compared";
    if (ran && failure)
        fail(error, "%s", failure);
    return failure ? NULL : g_steal_pointer(&answer);
}

void diff_outputs_print(const json_t *answer) {
    const json_t *same = json_object_get(answer, "same");
    model_say("A ran under Paddle %s, and B under Paddle %s.", json_get_string(answer, "a_paddle"),
              json_get_string(answer, "b_paddle"));
    size_t index;
    json_t *output;
    json_array_foreach (json_object_get(answer, "outputs"), index, output)
        if (json_get_string(output, "difference"))
            model_say("%s: %s", json_get_string(output, "name"),
                      json_get_string(output, "difference"));
    size_t count = json_array_size(json_object_get(answer, "outputs"));
    const char *note = json_get_string(answer, "note");
    if (json_is_true(same))
        model_say("%zu output%s: they agree.", count, text_plural(count));
    else if (note)
        model_say("%c%s%s", g_ascii_toupper(*note), note + 1, json_is_null(same) ? "." : "");
}
