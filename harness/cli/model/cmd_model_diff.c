#include "base/array.h"
#include "base/text.h"
#include "cli/model/model_command.h"
#include "cli/run_args.h"
#include "model/model_json.h"
#include "model/param_diff.h"
#include "session/models/diff.h"

#include <inttypes.h>
#include <math.h>

static const struct {
    const char *name, *counted;
} changes[] = {
    [PARAM_NONE] = {"equal", "equal"},
    [PARAM_WITHIN_TOLERANCE] = {"close", "within the tolerance"},
    [PARAM_VALUES] = {"values", "with other values"},
    [PARAM_DTYPE] = {"dtype", "with another dtype"},
    [PARAM_SHAPE] = {"shape", "with another shape"},
    [PARAM_ONLY_LEFT] = {"only-a", "only in A"},
    [PARAM_ONLY_RIGHT] = {"only-b", "only in B"},
};

/* A or B: a model or a checkpoint. */
typedef struct {
    Model *model;
    Checkpoint *checkpoint;
    const char *path;
    const GPtrArray *tensors;
} Side;

static void side_clear(Side *side) {
    g_clear_pointer(&side->model, model_free);
    g_clear_pointer(&side->checkpoint, checkpoint_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Side, side_clear)

static bool side_open(Side *side, const char *path, const ModelOptions *options, bool by_outputs,
                      GError **error) {
    if (!checkpoint_is_at(path)) {
        side->model = model_open_typed(path, options, CHOOSE_SOLE, error);
        side->path = side->model ? side->model->path : NULL;
        side->tensors = side->model ? side->model->stored : NULL;
        return side->model;
    }
    if (by_outputs)
        return fail(error, "%s is a checkpoint, which has no graph to run; leave out --outputs",
                    path);
    side->checkpoint = checkpoint_open(path, error);
    side->path = path;
    side->tensors = side->checkpoint ? side->checkpoint->entries : NULL;
    return side->checkpoint;
}

static bool is_opaque_model(const Side *side) {
    return side->model && side->model->opaque;
}

static GPtrArray *compare_sides(const Side *left, const Side *right, Tolerance tolerance,
                                GError **error) {
    if ((left->model && !model_require_params(left->model, error)) ||
        (right->model && !model_require_params(right->model, error)))
        return NULL;
    return tensors_compare(left->tensors, right->tensors, tolerance, error);
}

static bool values_compared(const ParamDifference *difference) {
    const Tensor *left = difference->left;
    const Tensor *right = difference->right;
    return left && right && left->dtype && right->dtype && difference->change <= PARAM_DTYPE;
}

/* Both texts if they differ, else one. */
static void append_pair(GString *line, const char *left, const char *right) {
    g_string_append_printf(line, "  %s", left);
    if (!g_str_equal(left, right))
        g_string_append_printf(line, " -> %s", right);
}

static void append_position(GString *line, const Tensor *tensor, uint64_t index) {
    g_string_append(line, " at [");
    gssize start = (gssize)line->len;
    for (size_t axis = tensor->rank; axis-- > 0; index /= tensor->dims[axis]) {
        g_autofree char *part =
            g_strdup_printf("%s%" PRIu64, axis ? ", " : "", index % tensor->dims[axis]);
        g_string_insert(line, start, part);
    }
    g_string_append_c(line, ']');
}

static void print_difference(const ParamDifference *difference) {
    const Tensor *left = difference->left ? difference->left : difference->right;
    const Tensor *right = difference->right ? difference->right : left;
    g_assert(left);
    g_autofree char *left_type = tensor_type_text(left);
    g_autofree char *right_type = tensor_type_text(right);
    g_autoptr(GString) line = g_string_new(NULL);
    append_pair(line, left->name, right->name);
    append_pair(line, left_type, right_type);
    if (values_compared(difference))
        g_string_append_printf(line, "  largest difference %.6g", difference->values.largest);
    if (difference->values.largest > 0)
        append_position(line, left, difference->values.largest_at);
    if (difference->values.differing)
        g_string_append_printf(line, ", in %" PRIu64 " of %" PRIu64 " elements",
                               difference->values.differing, tensor_count(left));
    model_say("%-6s%s", changes[difference->change].name, line->str);
}

static void print_differences(const GPtrArray *differences, bool all) {
    size_t counts[PARAM_COUNT] = {0};
    EACH (const ParamDifference, difference, differences) {
        counts[difference->change]++;
        if (all || difference->change != PARAM_NONE ||
            !g_str_equal(difference->left->name, difference->right->name))
            print_difference(difference);
    }
    g_autoptr(GString) summary = g_string_new(NULL);
    for (ParamChange change = 0; change < PARAM_COUNT; change++)
        if (counts[change])
            g_string_append_printf(summary, "%s %zu %s", summary->len ? "," : ":", counts[change],
                                   changes[change].counted);
    model_say("%u parameter%s%s", differences->len, text_plural(differences->len), summary->str);
}

static json_t *describe_difference(const ParamDifference *difference) {
    json_t *object =
        json_pack("{ss so so}", "change", changes[difference->change].name, "a",
                  describe_tensor(difference->left), "b", describe_tensor(difference->right));
    const Difference *values = &difference->values;
    if (values_compared(difference)) {
        /* JSON has no infinity. */
        json_object_set_new(object, "largest_difference",
                            isinf(values->largest) ? json_string("inf")
                                                   : json_real(values->largest));
        json_object_set_new(object, "differing", json_integer((json_int_t)values->differing));
    }
    return object;
}

static void print_json(const Side *left, const Side *right, const GPtrArray *differences, bool same,
                       json_t *outputs) {
    json_t *params = json_array();
    EACH (const ParamDifference, difference, differences)
        json_array_append_new(params, describe_difference(difference));
    g_autoptr(json_t) object = json_pack("{so so sb so}", "a", json_text(left->path), "b",
                                         json_text(right->path), "same", same, "params", params);
    json_object_update(object, outputs);
    json_print_line(object);
}

static void print_outputs(const json_t *answer) {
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

static bool check_usage(int argc, bool by_outputs, const Settings *running,
                        const InputOptions *inputs, GError **error) {
    if (argc != 3)
        return fail(error, "model diff takes two models: A and B");
    if (!(inputs->atol >= 0 || inputs->atol == NOT_GIVEN) ||
        !(inputs->rtol >= 0 || inputs->rtol == NOT_GIVEN))
        return fail(error, "--atol and --rtol take a number from 0 up");
    if (!by_outputs && (inputs->files || inputs->shapes || running->pythons || running->paddles))
        return fail(error, "--input, --shape, --python and --paddle are for running the models; "
                           "add --outputs");
    return true;
}

static int status_of(const json_t *outputs, bool same_params) {
    const json_t *same = json_object_get(outputs, "same");
    if (json_is_null(same))
        return EXIT_NOTHING_RAN;
    return (outputs ? json_is_true(same) : same_params) ? EXIT_GREEN : EXIT_RED;
}

int model_diff_main(int argc, char **argv) {
    g_auto(ModelOptions) options = {0};
    g_auto(InputOptions) inputs = INPUT_DEFAULTS;
    g_autofree char *timeout = NULL;
    gboolean as_json = FALSE;
    gboolean all = FALSE;
    gboolean by_outputs = FALSE;
    const GOptionEntry own[] = {
        {"outputs", 0, 0, G_OPTION_ARG_NONE, &by_outputs,
         "Run both models, and judge them by their outputs"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print every parameter in one JSON object"},
        {"all", 0, 0, G_OPTION_ARG_NONE, &all, "List equal parameters too"},
        {"timeout", 0, 0, G_OPTION_ARG_FILENAME, &timeout,
         "For --outputs: the time limit (default: 600)", "SECONDS"},
        {0},
    };
    g_autofree GOptionEntry *entries = model_entries(own, &options, true, &inputs);
    g_autoptr(GError) error = NULL;
    Settings settings = run_args_parse_only(
        "A B",
        "Compares the parameters of two saved models or checkpoints by name,\n"
        "exactly unless --atol or --rtol is given.\n"
        "With --outputs it runs both, and names the first op that differs. Exits 1 "
        "if they differ.\nA prefers the first Paddle that is named, and B the last.",
        (const char *[]){"python", "paddle", NULL}, entries, argc, argv);
    if (!settings_set(&settings, option_named("--timeout"), timeout ? timeout : "600", &error) ||
        !check_usage((int)g_strv_length(argv), by_outputs, &settings, &inputs, &error))
        return exit_usage(error);
    Tolerance tolerance = {by_outputs ? 0 : MAX(inputs.atol, 0),
                           by_outputs ? 0 : MAX(inputs.rtol, 0)};
    g_auto(Side) left = {0};
    g_auto(Side) right = {0};
    if (!side_open(&left, argv[1], &options, by_outputs, &error) ||
        !side_open(&right, argv[2], &options, by_outputs, &error))
        return exit_usage(error);
    /* Paddle can run a model whose parameters only it can read. */
    bool is_opaque = by_outputs && (is_opaque_model(&left) || is_opaque_model(&right));
    g_autoptr(GPtrArray) differences =
        is_opaque ? g_ptr_array_new() : compare_sides(&left, &right, tolerance, &error);
    g_autoptr(json_t) outputs = NULL;
    if (differences && by_outputs)
        outputs = models_diff_outputs(&settings, &inputs, left.model, right.model, &error);
    if (!differences || error)
        return exit_usage(error);
    bool same = true;
    EACH (const ParamDifference, difference, differences)
        same = same && difference->change <= PARAM_WITHIN_TOLERANCE;
    if (as_json) {
        print_json(&left, &right, differences, same, outputs);
    } else {
        model_say("A: %s", left.path);
        model_say("B: %s", right.path);
        if (!is_opaque)
            print_differences(differences, all);
        if (outputs)
            print_outputs(outputs);
    }
    return status_of(outputs, same);
}
