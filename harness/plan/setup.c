#include "plan/setup.h"

#include "base/list.h"
#include "base/places.h"

/* Paddle does not read these while it is imported; a test holds that against both wheels. */
static const char *const read_late[] = {
    "ENABLE_FALL_BACK", "MIN_GRAPH_SIZE", "STRICT_MODE",        "COST_MODEL", "SOT_LOG_LEVEL",
    "TMPDIR",           "IRMATRIX_MODE",  "IRMATRIX_TO_STATIC", NULL,
};

static void set_variable(GHashTable *variables, const char *assignment) {
    g_hash_table_insert(variables, g_strndup(assignment, strcspn(assignment, "=")),
                        g_strdup(assignment));
}

static void set_mode(GHashTable *variables, const char *name, const Mode *mode) {
    g_autofree char *assignment = g_strconcat(name, "=", mode ? mode->name : "", NULL);
    set_variable(variables, assignment);
    for (const char *const *variable = mode ? mode->variables : NULL; variable && *variable;
         variable++)
        set_variable(variables, *variable);
}

static GPtrArray *gather_arguments(const Setup *setup, Action action, GPtrArray *sources) {
    Facts facts = plan_facts(setup->plan, setup->task.python, setup->column);
    g_autoptr(GPtrArray) rules = policy_gather(setup->task.file->patterns, &facts, action);
    GPtrArray *arguments = list_of_strings();
    EACH (Rule, rule, rules) {
        g_ptr_array_add(
            sources, g_strdup_printf("%s: %s", location_name(rule->where), ACTION_NAMES[action]));
        EACH (char, argument, rule->arguments)
            g_ptr_array_add(arguments, g_strdup(argument));
    }
    return arguments;
}

static void choose_variables(Setup *setup, GPtrArray *sources) {
    g_autoptr(GHashTable) variables = table_by_string(g_free);
    g_autoptr(GPtrArray) from_rules = gather_arguments(setup, ACTION_ENV, sources);
    EACH (char, assignment, from_rules)
        set_variable(variables, assignment);
    if (setup->resource)
        set_variable(variables, setup->resource);
    const char *counts = g_getenv(COVERAGE_VARIABLE);
    if (counts) {
        g_autofree char *prefix =
            g_strconcat("GCOV_PREFIX=", counts, "/c/", setup->column.mode, NULL);
        set_variable(variables, prefix);
        set_variable(variables, "GCOV_PREFIX_STRIP=0");
    }
    const char *to_static = setup->column.to_static;
    set_mode(variables, "IRMATRIX_MODE", rules_mode(setup->plan->rules, setup->column.mode, NULL));
    set_mode(variables, "IRMATRIX_TO_STATIC",
             to_static ? mode_find(TO_STATIC_MODES, to_static, NULL) : NULL);

    setup->early = list_of_strings();
    setup->late = list_of_strings();
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, variables);
    for (void *name, *assignment; g_hash_table_iter_next(&iterator, &name, &assignment);) {
        bool late = g_strv_contains(read_late, name);
        if (late)
            g_ptr_array_add(setup->late, g_strdup(assignment));
        /* A preloaded module may read any variable. */
        if (!late || setup->preload->len)
            g_ptr_array_add(setup->early, g_strdup(assignment));
    }
    g_ptr_array_sort(setup->early, list_compare_strings);
}

static void choose_paths(Setup *setup, GPtrArray *sources) {
    g_autofree char *file = place_absolute(setup->task.file->path);
    g_autoptr(GPtrArray) folders = gather_arguments(setup, ACTION_PATH, sources);
    setup->paths = list_of_strings();
    g_ptr_array_add(setup->paths, g_path_get_dirname(file));
    EACH (char, folder, folders)
        g_ptr_array_add(setup->paths, place_absolute(folder));
}

static const char *name_parent(const Setup *setup) {
    g_autoptr(GString) name = g_string_new(setup->task.python->program);
    const GPtrArray *parts[] = {setup->early, setup->preload,
                                setup->preload->len ? setup->paths : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        EACH (char, part, parts[i])
            g_string_append_printf(name, "\n%zu%s", i, part);
    return g_intern_string(name->str);
}

static const char *name_sources(const Policy *policy, GPtrArray *sources) {
    static const Action shaping[] = {ACTION_PARALLEL, ACTION_SERIAL,   ACTION_TIMEOUT,
                                     ACTION_ISOLATE,  ACTION_MODES,    ACTION_STATIC,
                                     ACTION_LOADER,   ACTION_RESOURCE, ACTION_SUFFIXED};
    for (size_t i = 0; i < G_N_ELEMENTS(shaping); i++)
        if (policy->by[shaping[i]])
            g_ptr_array_add(sources,
                            g_strdup_printf("%s: %s", policy_source(policy->by[shaping[i]]),
                                            ACTION_NAMES[shaping[i]]));
    g_autofree char *lines = list_join(sources, "\n");
    return sources->len ? g_intern_string(lines) : NULL;
}

Setup *setup_new(const Plan *plan, const Task *task, const char *to_static, const char *resource) {
    Setup *setup = g_rc_box_new0(Setup);
    setup->plan = plan;
    setup->task = *task;
    setup->resource = resource;
    setup->column = column_make(task->python ? task->python->label : NULL, task->mode, to_static);
    Facts facts = plan_facts(plan, task->python, setup->column);
    setup->policy = policy_decide(task->file->patterns, &facts, NULL);
    const Rule *timeout = policy_rule(&setup->policy, ACTION_TIMEOUT);
    setup->timeout = timeout ? timeout->seconds : plan->choices->timeout;

    g_autoptr(GPtrArray) sources = list_of_strings();
    setup->preload = gather_arguments(setup, ACTION_PRELOAD, sources);
    choose_variables(setup, sources);
    choose_paths(setup, sources);
    setup->parent = task->python ? name_parent(setup) : NULL;
    setup->placed_by = name_sources(&setup->policy, sources);
    return setup;
}

Setup *setup_ref(Setup *setup) {
    return g_rc_box_acquire(setup);
}

static void setup_clear(void *pointer) {
    Setup *setup = pointer;
    g_ptr_array_unref(setup->early);
    g_ptr_array_unref(setup->late);
    g_ptr_array_unref(setup->paths);
    g_ptr_array_unref(setup->preload);
}

void setup_unref(Setup *setup) {
    g_rc_box_release_full(setup, setup_clear);
}

char **environment_with(char **environment, const GPtrArray *variables) {
    EACH (char, assignment, variables) {
        g_autofree char *name = g_strndup(assignment, strcspn(assignment, "="));
        environment = g_environ_setenv(environment, name, assignment + strlen(name) + 1, TRUE);
    }
    return environment;
}

char **setup_environment(const Setup *setup) {
    char **environment = g_get_environ();
    for (const char *const *flag = IR_FLAGS; *flag; flag++)
        environment = g_environ_unsetenv(environment, *flag);
    return environment_with(environment, setup->early);
}
