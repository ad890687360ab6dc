#include "base/array.h"
#include "base/text.h"
#include "cli/model/model_command.h"
#include "cli/run_args.h"
#include "model/convert.h"
#include "model/legacy.h"
#include "model/publish.h"
#include "session/models/translate.h"
#include "session/run.h"

static int convert_constants(Model *model, ValueForm form, bool allow_lossy, Destination to) {
    g_autoptr(GError) error = NULL;
    Conversion done;
    if (!graph_convert(model->graph, form, allow_lossy, &done, &error)) {
        g_prefix_error(&error, "%s: ", model->path);
        return exit_usage(error);
    }
    g_autoptr(GBytes) bytes = legacy_serialize(model->graph);
    if (!publish(to, bytes, model, &error))
        return exit_usage(error);
    model_say("Wrote %s.pdmodel%s: moved the constants of %zu op%s to %s.", to.prefix,
              model->storage == STORAGE_NONE ? "" : " and its parameters", done.moved,
              text_plural(done.moved), form == FORM_SCALAR ? "Scalars" : "typed lists");
    if (done.lossy)
        model_say("%zu op%s lost precision, as --allow-lossy permits.", done.lossy,
                  text_plural(done.lossy));
    int status = EXIT_GREEN;
    g_autoptr(GPtrArray) findings = model_findings(model);
    EACH (const ModelFinding, finding, findings) {
        if (finding->severity == SEVERITY_NOTE ||
            (form == FORM_SCALAR && g_str_has_prefix(finding->id, "scalar-")))
            continue;
        model_print_finding(finding);
        if (g_str_equal(finding->id, "scalar-attributes"))
            status = EXIT_RED;
    }
    return status;
}

static void print_translation(const json_t *answer, const Model *model, const char *prefix) {
    const char *uncompared = json_get_string(answer, "uncompared");
    const json_t *warning = json_object_get(answer, "warning");
    model_say("Wrote %s.json%s. %s%s.", prefix,
              model->storage == STORAGE_NONE ? "" : " and its parameters",
              uncompared ? "It runs under PIR, but "
                         : "Its outputs under PIR agree with the legacy model's",
              uncompared ? uncompared
              : warning  ? ", except in the default predictor"
                         : "");
    if (!warning)
        return;
    const char *cure = json_get_string(warning, "cure");
    model_say("warning: %s", json_get_string(warning, "found"));
    model_say("  Cause  %s", json_get_string(warning, "summary"));
    model_say("  Cure   %s", cure ? cure : "unknown");
}

static bool check_translation(const Model *model, const Settings *chosen, InputOptions *inputs,
                              GError **error) {
    guint named = chosen->pythons ? g_strv_length(chosen->pythons) : 0;
    EACH_TEXT (paddle, chosen->paddles)
        named += strchr(*paddle, ',') || strstr(*paddle, "..") ? 2 : 1;
    if (named > 1)
        return fail(error, "--to pir takes one Paddle: a single --python or --paddle");
    return input_options_check(inputs, &model, 1, chosen, error) &&
           (!model_lacks_params(model) || model_require_params(model, error));
}

static int translate(Model *model, Settings settings, InputOptions *inputs, Destination to) {
    g_autoptr(GError) error = NULL;
    if (!check_translation(model, &settings, inputs, &error))
        return exit_usage(error);
    g_autofree char *operand = translation_prepare(settings_out(&settings), model, inputs, &error);
    if (!operand)
        return exit_usage(error);
    settings.operands = texts_append(NULL, operand);
    settings.modes = texts_append(NULL, "legacy");
    g_autoptr(Results) results = NULL;
    int status = run_start(settings, &results);
    if (status == EXIT_RED) {
        /* The work stays, for the rerun command that was printed. */
        print_error("%s was not converted, and nothing was written to %s", model->path, to.prefix);
        return status;
    }
    g_autoptr(json_t) answer = status == EXIT_GREEN ? model_job_answer(results) : NULL;
    if (status == EXIT_GREEN && !answer)
        fail(&error, "the translation did not run; does a rule disable it?");
    if (answer && translation_deliver(operand, to, &error))
        print_translation(answer, model, to.prefix);
    translation_remove(operand);
    return error ? exit_usage(error) : status;
}

static bool check_usage(int argc, const char *target, const char *output, GError **error) {
    static const char *const targets[] = {"no-scalar", "scalar", "pir", NULL};
    if (argc != 2 || !target || !output || !*output)
        return fail(error,
                    "model convert takes one PATH, --to no-scalar|scalar|pir, and -o PREFIX");
    g_autofree char *hint = text_suggest(target, targets);
    return g_strv_contains(targets, target) || fail(error, "unknown target '%s'; %s", target, hint);
}

static Model *open_legacy(const char *path, const ModelOptions *options, GError **error) {
    g_autoptr(Model) model = model_open_typed(path, options, CHOOSE_PREFER, error);
    if (model && model->graph->format == FORMAT_PIR)
        return fail_null(error,
                         "%s is PIR, and only a legacy model converts; for a .pdmodel, export "
                         "again with FLAGS_enable_pir_api=0",
                         model->path);
    if (model && model->mismatch && !model_require_params(model, error))
        return NULL;
    return g_steal_pointer(&model);
}

int model_convert_main(int argc, char **argv) {
    g_auto(ModelOptions) options = {0};
    g_auto(InputOptions) inputs = INPUT_DEFAULTS;
    g_autofree char *target = NULL;
    g_autofree char *output = NULL;
    gboolean allow_lossy = FALSE;
    const GOptionEntry own[] = {
        {"to", 0, 0, G_OPTION_ARG_FILENAME, &target,
         "no-scalar (for Paddle 2.x and older readers), scalar or pir", "TARGET"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Where to write: a prefix, or a folder",
         "PREFIX"},
        {"allow-lossy", 0, 0, G_OPTION_ARG_NONE, &allow_lossy,
         "Let constants lose precision or their imaginary parts"},
        {0},
    };
    g_autofree GOptionEntry *entries = model_entries(own, &options, true, &inputs);
    g_autoptr(GError) error = NULL;
    Settings settings = run_args_parse_only(
        "PATH --to TARGET -o PREFIX",
        "Rewrites a legacy model for older or newer readers.\nFor --to pir it "
        "runs one Paddle 3, and leaves a log and a report.",
        (const char *[]){"python", "paddle", "timeout", "out", NULL}, entries, argc, argv);
    if (!check_usage((int)g_strv_length(argv), target, output, &error))
        return exit_usage(error);
    ModelFormat format = g_str_equal(target, "pir") ? FORMAT_PIR : FORMAT_LEGACY;
    g_autoptr(Model) model = open_legacy(argv[1], &options, &error);
    Destination to = {0};
    if (!model || !publish_choose(&to, output, model, format, &error))
        return exit_usage(error);
    if (format == FORMAT_PIR)
        return translate(model, settings, &inputs, to);
    return convert_constants(model, g_str_equal(target, "scalar") ? FORM_SCALAR : FORM_NO_SCALAR,
                             allow_lossy, to);
}
