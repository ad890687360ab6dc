#include "session/covered_run.h"

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "base/tree.h"
#include "plan/process_spec.h"
#include "report/coverage/coverage.h"
#include "trees/keeper_link.h"

struct CoveredRun {
    const Plan *plan;
    GPtrArray *sources; /* absolute, with links resolved */
    char *work;         /* holds settings.json, python/MODE and c/MODE */
};

static bool add_source(CoveredRun *run, const char *typed, GError **error) {
    char *real = realpath(typed, NULL);
    if (real) {
        g_ptr_array_add(run->sources, real);
        return true;
    }
    guint before = run->sources->len;
    EACH (Interpreter, python, run->plan->interpreters) {
        g_autoptr(json_t) found =
            interpreter_ask(python->program, "find-installed", json_text(typed), NULL, error);
        if (!found)
            return false;
        if (json_is_string(found))
            g_ptr_array_add(run->sources, g_strdup(json_string_value(found)));
    }
    return run->sources->len > before ||
           fail(error,
                "--cover %s: no such file or folder, here or among the interpreters' packages; "
                "give a path such as src or paddle/jit",
                typed);
}

static bool prepare(CoveredRun *run, char **typed, GError **error) {
    g_autofree char *lcov = g_find_program_in_path("lcov");
    if (!lcov)
        return fail(error, "--coverage needs lcov; install the package of that name");
    for (char **source = typed ? typed : (char *[]){(char *)place_root(), NULL}; *source; source++)
        if (!add_source(run, *source, error))
            return false;
    g_autofree char *cache = place_cache(".");
    EACH (Interpreter, python, run->plan->interpreters) {
        g_autoptr(json_t) supplied =
            interpreter_ask(python->program, "supply-coverage", json_text(cache), NULL, error);
        if (!supplied)
            return false;
    }
    if (!(run->work = g_dir_make_tmp("irmatrix-coverage-XXXXXX", error)))
        return false;
    keeper_share(run->work);
    g_autoptr(json_t) settings = json_pack("{so so sb}", "cache", json_text(cache), "sources",
                                           json_texts(run->sources), "chosen", typed != NULL);
    g_autofree char *text = json_dumps(settings, 0);
    g_autofree char *path = g_build_filename(run->work, "settings.json", NULL);
    return file_write(path, text, -1, error) && g_setenv(COVERAGE_VARIABLE, run->work, TRUE);
}

CoveredRun *covered_run_begin(const Plan *plan, GError **error) {
    const Settings *settings = &plan->settings;
    if (!settings->coverage && !settings->cover)
        return NULL;
    g_autoptr(CoveredRun) run = g_new(CoveredRun, 1);
    *run = (CoveredRun){plan, array_of_strings()};
    bool is_ready = coverage_check_folder(settings_out(settings), error) &&
                    prepare(run, settings->cover, error);
    return is_ready ? g_steal_pointer(&run) : NULL;
}

bool covered_run_finish(const CoveredRun *run, const char *folder, GError **error) {
    if (!run)
        return true;
    const Interpreter *python = array_at(run->plan->interpreters, 0);
    g_autoptr(json_t) exported = python ? interpreter_ask(python->program, "export-coverage",
                                                          json_text(run->work), NULL, error)
                                        : NULL;
    if (python && !exported)
        return false;
    g_autoptr(Coverage) coverage = coverage_new();
    g_autofree char *trace = g_build_filename(run->work, "python.info", NULL);
    g_autofree char *converted = g_build_filename(run->work, "converted.tsv", NULL);
    coverage_add_files(coverage, trace, converted, NULL);
    g_autofree char *counters = g_build_filename(run->work, "c", NULL);
    g_autoptr(GPtrArray) modes = folder_names(counters, NULL);
    EACH (char, mode, modes) {
        g_autofree char *prefix = g_build_filename(counters, mode, NULL);
        if (!coverage_add_gcov(coverage, prefix, mode, run->sources, error))
            return false;
    }
    return coverage_write(coverage, folder, error);
}

void covered_run_free(CoveredRun *run) {
    g_unsetenv(COVERAGE_VARIABLE);
    if (run->work)
        tree_remove(run->work);
    g_ptr_array_unref(run->sources);
    g_free(run->work);
    g_free(run);
}
