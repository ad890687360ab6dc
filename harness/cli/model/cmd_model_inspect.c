#include "base/array.h"
#include "base/text.h"
#include "cli/model/model_command.h"
#include "model/constants.h"
#include "model/model_json.h"

#include <inttypes.h>
#include <stdio.h>

enum { SHORT_LIST = 12, WIDEST_NAME = 48 };

static void print_header(const Model *model) {
    const Graph *graph = model->graph;
    int64_t version = graph->version;
    model_say("%s", model->path);
    if (graph->format == FORMAT_PIR)
        model_say("  format       pir (JSON), version %" PRId64, version);
    else if (version > 0)
        model_say("  format       legacy (ProgramDesc), stamped by Paddle %" PRId64 ".%d.%d",
                  version / 1000000, (int)(version / 1000 % 1000), (int)(version % 1000));
    else
        model_say("  format       legacy (ProgramDesc), with no Paddle version");
    for (const ValueOp *kind = value_ops; graph->program && kind->type; kind++) {
        const Pb__OpVersion *entry = legacy_op_version(graph, kind->type);
        if (graph_op_count(graph, kind->type))
            model_say("  op version   %s %s, which means %s", kind->type,
                      entry ? text_interned("%d", entry->revision->number) : "absent",
                      constants_declared_scalar(graph, kind) ? "Scalars" : "typed lists");
    }
    model_say("  graph        %zu block%s, %zu op%s, %zu variable%s", graph->blocks,
              text_plural(graph->blocks), graph->ops, text_plural(graph->ops), graph->vars,
              text_plural(graph->vars));
    if (graph->nonfinite)
        model_say("  constants    %zu NaN or infinite", graph->nonfinite);
    g_autofree char *size = g_format_size(tensors_bytes(model->stored));
    if (model->storage != STORAGE_NONE)
        model_say("  parameters   %s in %s", size,
                  model->storage == STORAGE_COMBINED ? (char *)model->params_paths->pdata[0]
                                                     : "a file for each");
}

static void print_rest(size_t count, size_t shown) {
    if (count > shown)
        model_say("  and %zu more; --all lists them", count - shown);
}

/* `checksums` is the JSON list of the same tensors, or NULL. */
static void print_tensors(const char *title, const GPtrArray *tensors, size_t most,
                          const json_t *checksums) {
    size_t shown = MIN(tensors->len, most);
    int width = 0;
    for (size_t i = 0; i < shown; i++)
        width = MAX(width, (int)MIN(strlen(((Tensor *)tensors->pdata[i])->name), WIDEST_NAME));
    printf("\n%s (%u)\n", title, tensors->len);
    for (size_t i = 0; i < shown; i++) {
        const Tensor *tensor = tensors->pdata[i];
        g_autofree char *type = tensor_type_text(tensor);
        const char *checksum = json_get_string(json_array_get(checksums, i), "sha256");
        const char *other_name = tensor->is_entry ? tensor->variable : tensor->structured_name;
        model_say("  %-*s  %-24s %s%s%s", width, tensor->name, type, checksum ? checksum : "",
                  checksum ? "  " : "",
                  other_name && !g_str_equal(other_name, tensor->name) ? other_name : "");
    }
    print_rest(tensors->len, shown);
}

static int commonest_first(const void *a, const void *b, void *graph) {
    size_t left = graph_op_count(graph, *(char *const *)a);
    size_t right = graph_op_count(graph, *(char *const *)b);
    return (left < right) - (left > right);
}

static void print_ops(Graph *graph, size_t most) {
    g_autoptr(GPtrArray) types = g_ptr_array_new();
    for (GTreeNode *node = g_tree_node_first(graph->op_counts); node; node = g_tree_node_next(node))
        g_ptr_array_add(types, g_tree_node_key(node));
    g_ptr_array_sort_with_data(types, commonest_first, graph);
    printf("\nOps (%u kind%s)\n", types->len, text_plural(types->len));
    for (size_t i = 0; i < MIN(types->len, most); i++)
        model_say("  %5zu  %s", graph_op_count(graph, types->pdata[i]), (char *)types->pdata[i]);
    print_rest(types->len, most);
}

/* One row of the table: for each loader, "yes" or the first finding that stops it. */
static char *load_cells(const GPtrArray *findings, int release, bool pir_api) {
    GString *row = g_string_new(NULL);
    for (Loader loader = 0; loader < LOADER_COUNT; loader++) {
        const char *cell = NULL;
        EACH (const ModelFinding, finding, findings)
            if (!cell && finding_blocks(finding, release, pir_api, loader))
                cell = finding->id;
        g_string_append_printf(row, "%-21s ", cell ? cell : "yes");
    }
    return g_string_free(row, FALSE);
}

static void print_loads(const GPtrArray *findings) {
    puts("\nLoads, as far as the files tell (flag: FLAGS_enable_pir_api)");
    model_say("  flag  Paddle    %-21s %-21s %-21s %s", loader_name(0), loader_name(1),
              loader_name(2), loader_name(3));
    for (int pir_api = 0; pir_api <= 1; pir_api++) {
        for (const int *first = known_releases, *last; *first; first = last + 1) {
            g_autofree char *cells = load_cells(findings, *first, pir_api);
            for (last = first; last[1]; last++) {
                g_autofree char *next = load_cells(findings, last[1], pir_api);
                if (!g_str_equal(cells, next))
                    break;
            }
            model_say("  %d     %s%-6s %s", pir_api, release_name(*first),
                      last == first ? "" : text_interned("-%s", release_name(*last)), cells);
        }
    }
}

static void print_model(const Model *model, const GPtrArray *findings, size_t most,
                        const json_t *description) {
    print_header(model);
    print_tensors("Inputs", model->graph->inputs, most, NULL);
    print_tensors("Outputs", model->graph->outputs, most, NULL);
    print_ops(model->graph, most);
    print_tensors("Parameters", model->graph->params, most, json_object_get(description, "params"));
    print_loads(findings);
    puts("\nFindings");
    EACH (const ModelFinding, finding, findings)
        model_print_finding(finding);
}

static int inspect_checkpoint(const char *path, bool as_json, bool checksums, size_t most) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Checkpoint) checkpoint = checkpoint_open(path, &error);
    g_autoptr(json_t) description =
        checkpoint ? describe_checkpoint(checkpoint, checksums, &error) : NULL;
    if (!description)
        return exit_usage(error);
    if (as_json) {
        json_print_line(description);
        return EXIT_GREEN;
    }
    g_autofree char *size = g_format_size(tensors_bytes(checkpoint->entries));
    model_say("%s", path);
    model_say("  format       checkpoint (%s), with no graph", checkpoint->format);
    model_say("  elements     %s", size);
    print_tensors("Entries", checkpoint->entries, most, json_object_get(description, "params"));
    return EXIT_GREEN;
}

int model_inspect_main(int argc, char **argv) {
    g_auto(ModelOptions) options = {0};
    gboolean as_json = FALSE;
    gboolean all = FALSE;
    gboolean checksums = FALSE;
    const GOptionEntry own[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print everything as one JSON object"},
        {"all", 0, 0, G_OPTION_ARG_NONE, &all, "List every op type and parameter"},
        {"checksums", 0, 0, G_OPTION_ARG_NONE, &checksums,
         "Add the SHA-256 of each parameter's elements"},
        {0},
    };
    g_autofree GOptionEntry *entries = model_entries(own, &options, true, NULL);
    g_autoptr(GError) error = NULL;
    command_parse("PATH",
                  "Shows what a saved model holds, and which Paddles load it. PATH is "
                  "a file, a prefix or a folder.\n"
                  "It also lists the tensors of a checkpoint, such as a .pdparams.",
                  entries, &argc, argv);
    if (argc != 2)
        return exit_saying("model inspect takes one PATH: a file, a prefix or a folder");
    size_t most = all || checksums ? SIZE_MAX : SHORT_LIST;
    if (!options.params_filename && checkpoint_is_at(argv[1]))
        return inspect_checkpoint(argv[1], as_json, checksums, most);
    g_autoptr(Model) model = model_open_typed(argv[1], &options, CHOOSE_SOLE, &error);
    if (!model)
        return exit_usage(error);
    g_autoptr(GPtrArray) findings = model_findings(model);
    g_autoptr(json_t) description =
        as_json || checksums ? describe_model(model, findings, checksums, &error) : NULL;
    if (error)
        return exit_usage(error);
    if (as_json)
        json_print_line(description);
    else
        print_model(model, findings, most, description);
    return ((ModelFinding *)findings->pdata[0])->severity == SEVERITY_ERROR ? EXIT_RED : EXIT_GREEN;
}
