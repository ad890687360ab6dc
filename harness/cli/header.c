#include "cli/header.h"

#include "base/array.h"
#include "base/places.h"
#include "record/record.h"

#include "base/files.h"
#include "env/checkout.h"
#include <errno.h>

static void add_option(json_t *words, const char *option, const char *value) {
    if (value) {
        json_array_append_new(words, json_string(option));
        json_array_append_new(words, json_text(value));
    }
}

static void add_options(json_t *words, const char *option, char **values) {
    for (; values && *values; values++)
        add_option(words, option, *values);
}

/* run_tests.sh names itself, so that the command works where irmatrix is not installed. */
static json_t *command_words(void) {
    const char *script = g_getenv("IRMATRIX_RUN_SCRIPT");
    if (script)
        return json_pack("[o]", json_text(script));
    return json_pack("[os]", json_text(program_invocation_name), "run");
}

static json_t *common_options(const RunArgs *args) {
    const Settings *selection = &args->selection;
    json_t *words = json_array();
    add_options(words, "--rules", selection->rules);
    add_options(words, "--pytest-args", selection->pytest_arguments);
    add_options(words, "--path", selection->paths);
    add_option(words, "-m", selection->marks);
    add_option(words, "--cwd", selection->cwd);
    add_option(words, "--platform", selection->platform);
    add_option(words, "--isolate", selection->isolation);
    g_autofree char *timeout = g_strdup_printf("%g", selection->timeout);
    add_option(words, "--timeout", selection->timeout == DEFAULT_TIMEOUT ? NULL : timeout);
    add_option(words, "--out", args->out);
    /* Last, since the others are read back in pairs. */
    if (selection->compare_values)
        json_array_append_new(words, json_string("--compare-values"));
    return words;
}

static json_t *rerun_words(const RunArgs *args, const Plan *plan) {
    json_t *paddles = json_object();
    json_t *all_columns = json_array();
    g_autofree char *modes = plan->modes ? array_join(plan->modes, ",") : NULL;
    add_option(all_columns, "--mode", modes ? modes : args->selection.usual_mode);
    bool chosen = args->selection.pythons || args->selection.paddles;
    EACH (Interpreter, python, plan->interpreters) {
        json_t *words = json_array();
        if (chosen || plan->interpreters->len > 1)
            add_option(words, python->option, python->value);
        json_array_extend(all_columns, words);
        if (g_str_equal(python->option, "--paddle"))
            add_options(words, "--with", args->selection.withs);
        json_object_set_new(paddles, python->label, words);
    }
    add_options(all_columns, "--with", args->selection.withs);
    return json_pack("{so so so so}", "command", command_words(), "paddles", paddles, "all_columns",
                     all_columns, "options", common_options(args));
}

static json_t *left_out_files(const Plan *plan) {
    g_autoptr(GList) paths =
        g_list_sort(g_hash_table_get_keys(plan->left_out), (GCompareFunc)strcmp);
    json_t *files = json_array();
    for (GList *link = paths; link; link = link->next)
        json_array_append_new(files, json_pack("{so ss}", "file", json_text(link->data), "reason",
                                               g_hash_table_lookup(plan->left_out, link->data)));
    return files;
}

json_t *header_new(const RunArgs *args, const Plan *plan) {
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *started = g_date_time_format(now, "%Y-%m-%dT%H:%M:%SZ");
    g_autofree char *working = place_in_root(".");
    json_t *versions = json_object();
    json_t *environments = json_object();
    EACH (Interpreter, python, plan->interpreters) {
        json_object_set_new(versions, python->label, json_text(python->version));
        json_object_set_new(environments, python->label,
                            json_pack("{so so s[so]}", "python", json_text(python->python_version),
                                      "numpy", json_text(python->numpy_version), "chosen_by",
                                      python->option, json_text(python->value)));
    }
    g_autofree char *id = g_uuid_string_random();
    return json_pack("{ss si ss ss ss so so ss so so sb so so}", "type", "run", "format",
                     RECORD_FORMAT, "irmatrix", IRMATRIX_VERSION, "id", id, "started", started,
                     "root", json_text(place_root()), "cwd", json_text(working), "platform",
                     plan->platform, "versions", versions, "environments", environments,
                     "fail_on_flaky", args->fail_on_flaky, "rerun", rerun_words(args, plan),
                     "left_out", left_out_files(plan));
}

void header_note_checkout(json_t *header, const RunArgs *args) {
    Checkout checkout = checkout_read(args->out_folder);
    if (checkout.commit)
        json_object_update_new(header, json_pack("{ss sb}", "commit", checkout.commit, "modified",
                                                 checkout.is_modified));
}

/* From these the history can tell that a cell which the run lacks is gone. */
static void note_scope(json_t *header, const Plan *plan) {
    const Settings *selection = plan->selection;
    bool is_narrowed = selection->keywords || plan->to_static || plan->pytest_arguments->len;
    EACH (TestFile, file, plan->files)
        is_narrowed |= file->selectors != NULL;
    if (!is_narrowed && selection->failed_in)
        json_object_set_new(header, "reran_failed", json_true());
    if (is_narrowed || selection->failed_in || !plan->searched->len)
        return;
    json_t *folders = json_array();
    EACH (char, folder, plan->searched) {
        g_autofree char *relative = path_relative(folder, place_root());
        json_array_append_new(folders, json_text(relative));
    }
    json_object_set_new(header, "searched", folders);
}

void header_note_selection(json_t *header, const Plan *plan, const GPtrArray *files) {
    note_scope(header, plan);
    json_t *paths = json_array();
    json_t *cases = json_object();
    EACH (TestFile, file, files) {
        json_array_append_new(paths, json_text(file->path));
        if (file->selectors)
            json_object_set_new(cases, file->path, json_texts(file->selectors));
    }
    json_object_set_new(header, "selection",
                        json_pack("{so so so so}", "files", paths, "cases", cases, "keywords",
                                  json_text_vector(plan->selection->keywords), "to_static",
                                  json_texts(plan->to_static)));
}

/* The values of one option among the recorded words, or NULL. */
static char **recorded(const json_t *header, const char *list, const char *option) {
    const json_t *words = json_object_get(json_object_get(header, "rerun"), list);
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    for (size_t i = 0; i + 1 < json_array_size(words); i += 2)
        if (g_strcmp0(json_string_value(json_array_get(words, i)), option) == 0)
            g_ptr_array_add(values, (char *)json_string_value(json_array_get(words, i + 1)));
    return array_at(values, 0) ? g_strdupv(array_vector(values)) : NULL;
}

static void recall_text(const json_t *header, const char *option, char **text) {
    g_auto(GStrv) values = recorded(header, "options", option);
    if (values && !*text)
        *text = g_strdup(values[0]);
}

void header_recall(const json_t *header, RunArgs *args) {
    Settings *selection = &args->selection;
    if (!selection->pythons && !selection->paddles) {
        selection->pythons = recorded(header, "all_columns", "--python");
        selection->paddles = recorded(header, "all_columns", "--paddle");
    }
    if (!selection->withs && (selection->paddles || !selection->pythons)) {
        selection->withs = recorded(header, "all_columns", "--with");
    }
    if (!selection->modes)
        selection->modes = recorded(header, "all_columns", "--mode");
    if (!selection->rules)
        selection->rules = recorded(header, "options", "--rules");
    if (!selection->pytest_arguments)
        selection->pytest_arguments = recorded(header, "options", "--pytest-args");
    if (!selection->paths)
        selection->paths = recorded(header, "options", "--path");
    const json_t *options = json_object_get(json_object_get(header, "rerun"), "options");
    const json_t *last = json_array_get(options, json_array_size(options) - 1);
    selection->compare_values |= g_strcmp0(json_string_value(last), "--compare-values") == 0;
    recall_text(header, "-m", &selection->marks);
    recall_text(header, "--cwd", &selection->cwd);
    recall_text(header, "--platform", &selection->platform);
    recall_text(header, "--isolate", &selection->isolation);
    g_auto(GStrv) timeout = recorded(header, "options", "--timeout");
    if (timeout && selection->timeout == DEFAULT_TIMEOUT)
        selection->timeout = g_ascii_strtod(timeout[0], NULL);
}
