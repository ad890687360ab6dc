#include "session/upgrade.h"

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "init/project_layout.h"
#include "record/views/breaks.h"
#include "session/causes/known_causes.h"
#include "session/causes/source_scan.h"
#include "session/paddle_pair.h"
#include "session/trial.h"

#include "session/shortfall.h"
#include "trees/visit.h"
#include <unistd.h>

/* As the user would type it from here, so that rerun commands can hold it. */
static char **with_path(char **paths, const char *from_root) {
    g_autofree char *absolute = place_absolute(from_root);
    g_autofree char *working = getcwd(NULL, 0);
    g_autofree char *typed = path_relative(absolute, working);
    return texts_with(paths, typed);
}

static bool names_only_notebooks(const Settings *settings) {
    EACH_TEXT (operand, settings->operands)
        if (!g_str_has_suffix(*operand, ".ipynb"))
            return false;
    return settings->operands != NULL;
}

/* Accepting a failure, or leaving a case out, must not move the other cases to another folder. */
static bool has_only_known_failures(const Rules *rules) {
    EACH (Rule, rule, rules->rules)
        if (rule->action != ACTION_XFAIL && rule->action != ACTION_DISABLE)
            return false;
    return true;
}

/* A project without rules gets what `init` would have written. */
static void assume_layout(Settings *settings) {
    g_autoptr(Rules) rules = rules_load(settings->rules, NULL);
    if (!rules || rules_have(rules, ACTION_CWD) || rules_have(rules, ACTION_PATH))
        return;
    if (!settings->cwd && has_only_known_failures(rules) && !names_only_notebooks(settings))
        settings->cwd = g_intern_string("root");
    settings->paths = with_path(settings->paths, ".");
    if (project_has_src_layout())
        settings->paths = with_path(settings->paths, "src");
}

static bool add_declared(Settings *settings, Declared *declared, GError **error) {
    if (!environments_read_project(settings->withs, declared, error))
        return false;
    EACH_TEXT (path, declared->withs)
        settings->withs = with_path(settings->withs, *path);
    return true;
}

bool upgrade_set_up_alike(Settings *settings, GError **error) {
    assume_layout(settings);
    Declared declared;
    return (settings->pythons && !settings->paddles) || add_declared(settings, &declared, error);
}

GPtrArray *upgrade_choose_paddles(Settings *settings, GError **error) {
    Declared declared = {0};
    bool installs = paddle_pair_has_version(settings) && !settings->no_requirements;
    if (installs && !add_declared(settings, &declared, error))
        return NULL;
    if (!installs && !settings->from)
        environments_read_project(settings->withs, &declared, NULL);
    GPtrArray *pair = paddle_pair_choose(settings, declared.paddle, error);
    if (pair || !installs || !declared.withs || (*error)->code != ERROR_OF_REQUIREMENTS)
        return pair;
    g_autoptr(GError) cause = g_steal_pointer(error);
    g_autofree char *list = g_strjoinv(" --with ", declared.withs);
    return fail_null(error,
                     "%s\nThe project's files stand for `--with %s`. To choose for yourself, give "
                     "--no-requirements and your own --with",
                     cause->message, list);
}

GPtrArray *upgrade_prepare(Settings *settings, GError **error) {
    GPtrArray *pair = upgrade_choose_paddles(settings, error);
    settings->compare_values = !settings->no_compare_values;
    assume_layout(settings);
    if (pair && settings->run.debug) {
        g_ptr_array_remove_index(pair, 0);
        settings->modes = run_info_modes(&(RunInfo){.kind = RUN_UPGRADE, .settings = *settings});
        settings->is_upgrade = settings->compare_values = false;
    }
    return pair;
}

/* The files that it needs, such as an export, must be made under the legacy IR too. */
static void add_with_writers(Trial *trial, const Cell *cell, const char *paddle) {
    Column first = column_make(paddle, "default", cell->column.to_static);
    g_autoptr(GPtrArray) names = visits_earlier_writers(first, cell->file, cell->name);
    g_ptr_array_add(names, cell->name);
    EACH (char, name, names)
        trial_add(trial, cell->file, name, column_make(paddle, "legacy", first.to_static));
}

/* A case that passes there is broken by PIR, and not by the version. */
static void rerun_under_legacy(Session *session) {
    const Results *results = session->sinks.results;
    g_autoptr(Breaks) breaks = breaks_new(results);
    Trial trial = {.joins_run = true};
    EACH (Break, broken, breaks->breaks) {
        const Cell *failure = broken->cell;
        if (!g_str_equal(failure->column.mode, "default") || failure->differs ||
            attempt_observed(&failure->outcome) == VERDICT_TIMEOUT ||
            results_under_legacy(results, failure) != VERDICT_NOTRUN)
            continue;
        EACH (Cell, cell, broken->cases)
            add_with_writers(&trial, cell, breaks->to);
    }
    if (trial.places)
        session_announce(session, "running the cases that broke under legacy IR");
    results_free(trial_run(session, &trial));
}

void upgrade_examine(Session *session) {
    shortfall_find_early_ends(session);
    if (!session->plan->modes)
        rerun_under_legacy(session);
    Results *results = session->sinks.results;
    g_auto(SourceScan) scan = {0};
    if (session_is_sound(session)) {
        session_announce(session, "scanning the source");
        g_autoptr(GError) trouble = NULL;
        char *root[] = {(char *)place_root(), NULL};
        if (!source_scan(session->plan->interpreters, root, &scan, &trouble))
            print_error("warning: the source was not scanned: %s", trouble->message);
        results->suspects = g_steal_pointer(&scan.suspects);
        results->source_calls = g_steal_pointer(&scan.calls);
        record_scan(session->sinks.record, results, &session->error);
    }
    known_causes_find(&(CauseSearch){
        .session = session, .results = results, .is_thorough = true, .shims = scan.shims});
    shortfall_add_missing_cases(session);
}

void upgrade_examine_edited(Session *session) {
    shortfall_find_early_ends(session);
    known_causes_find(
        &(CauseSearch){.session = session, .results = session->sinks.results, .is_thorough = true});
    shortfall_add_missing_cases(session);
}
