#include "session/run_hosts.h"

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "base/tree.h"
#include "env/environments.h"
#include "remote/hosts.h"
#include "remote/remote.h"
#include "runner/process/system.h"
#include "session/describe.h"
#include "session/recorded_run.h"
#include "store/history.h"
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
static GPtrArray *arguments_for_hosts(Settings settings) {
    GPtrArray *arguments = array_of_strings();
    settings_move(&settings, NULL);
    EACH_TEXT (word, settings_words_with(&settings, ON_HOSTS))
        g_ptr_array_add(arguments, g_strdup(*word));
    EACH_TEXT (operand, settings.operands)
        g_ptr_array_add(arguments, portable(*operand));
    return arguments;
}

static Plan *check_plan(const Settings *settings, GError **error) {
    /* Only the hosts need Paddle. */
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    g_autoptr(Plan) plan =
        plan_new(&(PlanRequest){.settings = *settings, .interpreters = none}, error);
    if (!plan)
        return NULL;
    EACH (TestFile, file, plan->files) {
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

static MergeInputs *gather(const RunInfo *info, const char *staging, GError **error) {
    const Settings *settings = &info->settings;
    const char *out = settings_out(settings);
    g_autoptr(GPtrArray) logins = hosts_read(settings->hosts, error);
    /* Until the shards are back, the folder is held and its record is incomplete, and so red. */
    g_autoptr(Record) record = logins ? record_open(out, info, error) : NULL;
    if (!record)
        return NULL;
    g_autoptr(GPtrArray) arguments = arguments_for_hosts(*settings);
    g_autofree char *own_times = g_build_filename(out, TIMINGS_NAME, NULL);
    timings_free(timings_of_folder(out)); /* which sets damaged ones aside */
    g_autofree char *uv = settings->pythons && !settings->paddles ? NULL : environments_uv();
    RemoteRun remote = {.logins = logins,
                        .command = settings->is_upgrade ? "upgrade" : "run",
                        .arguments = arguments,
                        .timings = settings->timings,
                        .out = out,
                        .uv = uv,
                        .staging = staging};
    if (!remote.timings && output_is_own(out, TIMINGS_NAME))
        remote.timings = own_times;
    g_autoptr(GPtrArray) folders = folder_make(staging, error) ? remote_run(&remote, error) : NULL;
    return folders ? merge_inputs_read(array_vector(folders), error) : NULL;
}

int run_on_hosts(const Settings *settings) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Plan) plan = check_plan(settings, &error);
    if (!plan)
        return exit_usage(error);
    double started = seconds_now();
    RunInfo own = describe_run(plan);
    const char *out = settings_out(settings);
    history_catch_up(out);
    g_autofree char *staging = g_strdup_printf("%s/.hosts-%s", out, own.id);
    g_autoptr(MergeInputs) parts = gather(&own, staging, &error);
    int status = parts ? EXIT_GREEN : exit_usage(error);
    if (parts) {
        ((Results *)parts->parts->pdata[0])->seconds = seconds_now() - started;
        /* Rerun commands are for this machine. */
        RunInfo whole = merge_inputs_info(parts);
        whole.root = own.root;
        whole.command = own.command;
        whole.settings.out = settings->out;
        whole.settings.timings = settings->timings;
        status = recorded_merge(parts, &whole, out);
    }
    tree_remove(staging);
    return status;
}
