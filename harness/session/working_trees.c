#include "session/working_trees.h"

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "base/text.h"
#include "trees/keeper_link.h"
#include "trees/kept_files.h"
#include "trees/visit.h"

enum { MAX_NAMED = 10 };

static GError *obstacle;

/* A debugger must be the only tracer of its process. */
static bool are_refused(const Settings *settings) {
    return settings->in_place || settings->wrap;
}

bool working_trees_open(const Settings *settings, GError **error) {
    if (settings->is_upgrade && settings->in_place)
        return fail(error, "upgrade leaves the project as it is, and so has no --in-place; "
                           "`irmatrix run --paddle OLD,NEW --in-place` works in the project");
    const char *out = settings_out(settings);
    keeper_remove_leftovers(out);
    g_clear_error(&obstacle);
    if (are_refused(settings))
        return true;
    if (!keeper_start(out, &obstacle))
        return !settings->is_upgrade || working_trees_settle(true, error);
    g_autofree char *cache = place_cache("");
    keeper_share(cache);
    return true;
}

bool working_trees_are_needed(const Plan *plan) {
    if (are_refused(&plan->settings))
        return false;
    g_autoptr(GPtrArray) tasks = plan_tasks(plan, plan->files);
    const Task *first = array_at(tasks, 0);
    bool has_several = array_at(plan->interpreters, 1) || array_at(plan->to_static, 1);
    EACH (Task, task, tasks)
        has_several |= task->mode != first->mode;
    return has_several;
}

bool working_trees_settle(bool are_needed, GError **error) {
    if (!are_needed)
        working_trees_close(0);
    if (!obstacle)
        return true;
    g_propagate_error(error, g_steal_pointer(&obstacle));
    return false;
}

static void print_paths(const GPtrArray *paths, const char *what, guint *printed) {
    EACH (char, path, paths)
        if (++*printed <= MAX_NAMED)
            text_print_line("  %s%s", path, what);
}

static void print_kept(const KeptFiles *kept, const char *out) {
    guint count = kept->changed->len + kept->removed->len;
    printf("\nEach column worked in a tree of its own, so %s kept out of the project:\n",
           count == 1 ? "this was" : "these were");
    guint printed = 0;
    print_paths(kept->changed, "", &printed);
    print_paths(kept->removed, " (removed)", &printed);
    if (count > MAX_NAMED)
        printf("  and %u more\n", count - MAX_NAMED);
    g_autofree char *working = g_get_current_dir();
    g_autofree char *folder = g_build_filename(out, "files", NULL);
    g_autofree char *relative = path_relative(folder, working);
    if (kept->changed->len)
        text_print_line("What each column wrote is in %s/.",
                        g_str_has_prefix(relative, "..") ? folder : relative);
    puts("To let the cases write into the project, add --in-place.");
}

void working_trees_report(const Settings *settings) {
    if (!keeper_is_running())
        return;
    const char *out = settings_out(settings);
    g_auto(KeptFiles) kept = kept_files_write(out);
    if (!settings->is_upgrade && (kept.changed->len || kept.removed->len))
        print_kept(&kept, out);
    fflush(stdout);
    if (kept.left_out)
        print_error("note: %u file%s that cases wrote could not be kept in %s/files, which takes "
                    "%d MiB and %d files for each column, and replaces no file of yours",
                    kept.left_out, text_plural(kept.left_out), out, MAX_KEPT_MIB, MAX_KEPT_FILES);
    EACH (char, warning, visits_warnings())
        print_error("warning: %s", warning);
    g_ptr_array_set_size(visits_warnings(), 0);
    visits_clear(false);
}

int working_trees_close(int status) {
    visits_clear(true);
    keeper_stop();
    g_clear_error(&obstacle);
    return status;
}
