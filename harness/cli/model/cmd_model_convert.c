#include "base/array.h"
#include "base/text.h"
#include "cli/model/translate.h"
#include "model/convert.h"
#include "model/legacy.h"
#include "model/publish.h"

static bool convert_and_write(Model *model, ValueForm form, bool allow_lossy, const char *prefix,
                              Conversion *done, GError **error) {
    if (!graph_convert(model->graph, form, allow_lossy, done, error)) {
        g_prefix_error(error, "%s: ", model->path);
        return false;
    }
    g_autoptr(GBytes) bytes = legacy_serialize(model->graph);
    return publish(prefix, bytes, model, error);
}

static int convert_constants(Model *model, ValueForm form, bool allow_lossy, const char *prefix) {
    g_autoptr(GError) error = NULL;
    Conversion done;
    if (!convert_and_write(model, form, allow_lossy, prefix, &done, &error))
        return exit_usage(error);
    model_say("Wrote %s.pdmodel%s: moved the constants of %zu op%s to %s.", prefix,
              model->storage == STORAGE_NONE ? "" : " and its parameters", done.moved,
              text_plural(done.moved), form == FORM_SCALAR ? "Scalars" : "typed lists");
    if (done.lossy)
        model_say("%zu op%s lost precision, as --allow-lossy permits.", done.lossy,
                  text_plural(done.lossy));
    int status = EXIT_GREEN;
    g_autoptr(GPtrArray) findings = model_findings(model);
    EACH (const Finding, finding, findings) {
        if (finding->severity == SEVERITY_NOTE ||
            (form == FORM_SCALAR && g_str_has_prefix(finding->id, "scalar-")))
            continue;
        model_print_finding(finding);
        if (g_str_equal(finding->id, "scalar-attributes"))
            status = EXIT_RED;
    }
    return status;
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
        fail(error,
             "%s is PIR, and only a legacy model converts; for a .pdmodel, export again with "
             "FLAGS_enable_pir_api=0",
             model->path);
    else if (model && (!model->mismatch || model_require_params(model, error)))
        return g_steal_pointer(&model);
    return NULL;
}

int model_convert_main(int argc, char **argv) {
    g_auto(ModelOptions) options = {0};
    g_auto(Translation) translation = {INPUT_DEFAULTS};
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
    g_autoptr(GArray) entries = model_entries(own);
    model_add_options(&options, true, entries);
    translation_add_options(&translation, entries);
    g_autoptr(GError) error = NULL;
    if (!command_parse("PATH --to TARGET -o PREFIX",
                       "Rewrites a legacy model for older or newer readers.",
                       (GOptionEntry *)entries->data, &argc, argv, &error) ||
        !check_usage(argc, target, output, &error))
        return exit_usage(error);
    ModelFormat format = g_str_equal(target, "pir") ? FORMAT_PIR : FORMAT_LEGACY;
    g_autoptr(Model) model = open_legacy(argv[1], &options, &error);
    g_autofree char *prefix = model ? publish_prefix(output, model, format, &error) : NULL;
    if (!prefix || !publish_check(prefix, format, model, &error))
        return exit_usage(error);
    if (format == FORMAT_PIR)
        return translation_run(&translation, model, prefix);
    return convert_constants(model, g_str_equal(target, "scalar") ? FORM_SCALAR : FORM_NO_SCALAR,
                             allow_lossy, prefix);
}
