#include "cli/run_hosts.h"

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "base/tree.h"
#include "cli/cmd_merge.h"
#include "cli/header.h"
#include "remote/hosts.h"
#include "remote/remote.h"
#include "runner/process/system.h"
#include "store/timings.h"

/* The root is elsewhere on a host, so a path into it is made relative. */
static char *portable(const char *word) {
    g_autofree char *working = getcwd(NULL, 0);
    g_autofree char *inside = g_path_is_absolute(word) ? place_in_root(word) : NULL;
    if (!inside || g_str_has_prefix(inside, ".."))
        return g_strdup(word);
    g_autofree char *absolute = place_absolute(inside);
    return path_relative(absolute, working);
}

/* Interpreters and rules outside the root are not copied: a host has them at the same path. */
static char *value_for_host(const char *option, const char *value) {
    bool is_python = g_str_equal(option, "--python");
    size_t label = is_python && value[strcspn(value, "=/")] == '=' ? strcspn(value, "=") + 1 : 0;
    g_autofree char *inside = place_in_root(value);
    bool stays = is_python ? strchr(value, '/') != NULL : g_str_has_prefix(inside, "..");
    g_autofree char *absolute = g_canonicalize_filename(value + label, NULL);
    return stays ? g_strdup_printf("%.*s%s", (int)label, value, absolute) : portable(value);
}

static GPtrArray *arguments_for_hosts(char **typed) {
    static const char *const dropped[] = {"--hosts", "--out", "--timings", NULL};
    static const char *const with_path[] = {"--python", "--rules", "--baseline", "--cover", NULL};
    GPtrArray *arguments = array_of_strings();
    for (; *typed; typed++) {
        g_autofree char *option = g_strndup(*typed, strcspn(*typed, "="));
        if (!g_strv_contains(dropped, option) && !g_strv_contains(with_path, option)) {
            g_ptr_array_add(arguments, portable(*typed));
            continue;
        }
        const char *value = strchr(*typed, '=') ? strchr(*typed, '=') + 1 : *++typed;
        if (g_strv_contains(with_path, option)) {
            g_ptr_array_add(arguments, g_strdup(option));
            g_ptr_array_add(arguments, value_for_host(option, value));
        }
    }
    return arguments;
}

static Plan *check_plan(RunArgs *args, GError **error) {
    if (args->shard || args->failed || args->options.debug) {
        fail(error, "--hosts cannot be combined with --shard, --failed or --debug");
        return NULL;
    }
    /* Only the hosts need Paddle. */
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    args->selection.interpreters = none;
    g_autoptr(Plan) plan = plan_new(&args->selection, error);
    args->selection.interpreters = NULL;
    EACH (TestFile, file, plan ? plan->files : NULL) {
        if (g_str_has_prefix(file->path, "../")) {
            fail(
                error,
                "%s is outside the root, which is all that hosts get; start from a folder above it",
                file->path);
            return NULL;
        }
    }
    return g_steal_pointer(&plan);
}

static MergeInputs *gather(const RunArgs *args, const json_t *header, const char *out,
                           const char *staging, GError **error) {
    g_autoptr(GPtrArray) logins = hosts_read(args->hosts, error);
    /* Until the shards are back, the folder is held and its record is incomplete, and so red. */
    g_autoptr(Record) record = logins ? record_open(out, header, error) : NULL;
    if (!record)
        return NULL;
    g_autoptr(GPtrArray) arguments = arguments_for_hosts(args->argv);
    g_autofree char *history = g_build_filename(out, TIMINGS_NAME, NULL);
    timings_free(timings_of_folder(out)); /* which sets damaged ones aside */
    const char *timings =
        args->timings || !output_is_own(out, TIMINGS_NAME) ? args->timings : history;
    RemoteRun remote = {logins, arguments, timings, out, staging};
    g_autoptr(GPtrArray) folders = folder_make(staging, error) ? remote_run(&remote, error) : NULL;
    MergeInputs *parts = folders ? merge_inputs_read(array_vector(folders), error) : NULL;
    if (!parts)
        tree_remove(staging);
    return parts;
}

int run_on_hosts(RunArgs *args) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Plan) plan = check_plan(args, &error);
    if (!plan)
        return exit_usage(error);
    double started = seconds_now();
    g_autoptr(json_t) own = header_new(args, plan);
    g_autofree char *out = place_out(args->out);
    g_autofree char *id = g_uuid_string_random();
    g_autofree char *staging = g_strdup_printf("%s/.hosts-%s", out, id);
    g_autoptr(MergeInputs) parts = gather(args, own, out, staging, &error);
    if (!parts)
        return exit_usage(error);
    ((Results *)parts->parts->pdata[0])->seconds = seconds_now() - started;

    /* Rerun commands are for this machine. */
    g_autoptr(json_t) header = merge_inputs_header(parts);
    json_object_set(header, "root", json_object_get(own, "root"));
    for (const char *const *key = (const char *[]){"command", "options", NULL}; *key; key++)
        json_object_set(json_object_get(header, "rerun"), *key,
                        json_object_get(json_object_get(own, "rerun"), *key));
    int status = merge_into(parts, header, out);
    tree_remove(staging);
    return status;
}
