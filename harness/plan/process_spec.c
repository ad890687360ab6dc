#include "plan/process_spec.h"

#include "base/array.h"
#include "base/places.h"
#include "base/text.h"
#include "plan/cuda.h"

/* Paddle does not read these while it is imported; a test holds that against both wheels. */
static const char *const read_late[] = {
    "ENABLE_FALL_BACK", "MIN_GRAPH_SIZE", "STRICT_MODE",        "COST_MODEL", "SOT_LOG_LEVEL",
    "TMPDIR",           "IRMATRIX_MODE",  "IRMATRIX_TO_STATIC", "MPLBACKEND", NULL,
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

static GPtrArray *gather_arguments(const ProcessSpec *spec, Action action, GPtrArray *sources) {
    ConditionContext context = plan_condition_context(spec->plan, spec->task.python, spec->column);
    g_autoptr(GPtrArray) rules = policy_gather(spec->task.file->patterns, &context, action);
    GPtrArray *arguments = array_of_strings();
    EACH (Rule, rule, rules) {
        g_ptr_array_add(
            sources, g_strdup_printf("%s: %s", location_name(rule->where), ACTION_NAMES[action]));
        EACH (char, argument, rule->arguments)
            g_ptr_array_add(arguments, g_strdup(argument));
    }
    return arguments;
}

static void choose_variables(ProcessSpec *spec, GPtrArray *sources) {
    g_autoptr(GHashTable) variables = table_by_string(g_free);
    /* A figure would otherwise wait for someone to close it. */
    if (case_kind_is_step(spec->task.file->kind))
        set_variable(variables, "MPLBACKEND=Agg");
    /* Or a set of strings would have another order in each column. */
    if (spec->plan->settings.compare_values && !g_getenv("PYTHONHASHSEED"))
        set_variable(variables, "PYTHONHASHSEED=0");
    g_autoptr(GPtrArray) from_rules = gather_arguments(spec, ACTION_ENV, sources);
    EACH (char, assignment, from_rules)
        set_variable(variables, assignment);
    if (spec->resource)
        set_variable(variables, spec->resource);
    const char *counts = g_getenv(COVERAGE_VARIABLE);
    if (counts) {
        g_autofree char *prefix =
            g_strconcat("GCOV_PREFIX=", counts, "/c/", spec->column.mode, NULL);
        set_variable(variables, prefix);
        set_variable(variables, "GCOV_PREFIX_STRIP=0");
    }
    const char *to_static = spec->column.to_static;
    set_mode(variables, "IRMATRIX_MODE", rules_mode(spec->plan->rules, spec->column.mode, NULL));
    set_mode(variables, "IRMATRIX_TO_STATIC",
             to_static ? mode_find(TO_STATIC_MODES, to_static, NULL) : NULL);

    spec->early = array_of_strings();
    spec->late = array_of_strings();
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, variables);
    for (void *name, *assignment; g_hash_table_iter_next(&iterator, &name, &assignment);) {
        bool late = g_strv_contains(read_late, name);
        if (late)
            g_ptr_array_add(spec->late, g_strdup(assignment));
        /* A preloaded module may read any variable. */
        if (!late || spec->preload->len)
            g_ptr_array_add(spec->early, g_strdup(assignment));
    }
    g_ptr_array_sort(spec->early, array_compare_strings);
    g_ptr_array_sort(spec->late, array_compare_strings);
}

static void choose_paths(ProcessSpec *spec, GPtrArray *sources) {
    g_autofree char *file = place_absolute(spec->task.file->path);
    g_autoptr(GPtrArray) folders = gather_arguments(spec, ACTION_PATH, sources);
    spec->paths = array_of_strings();
    g_ptr_array_add(spec->paths, g_path_get_dirname(file));
    EACH (char, folder, folders)
        g_ptr_array_add(spec->paths, place_absolute(folder));
    for (char **typed = spec->plan->settings.paths; typed && *typed; typed++)
        g_ptr_array_add(spec->paths, g_canonicalize_filename(*typed, NULL));
}

static char *choose_cwd(const ProcessSpec *spec) {
    const Rule *rule = policy_rule(&spec->policy, ACTION_CWD);
    const char *choice = rule ? rule->arguments->pdata[0] : spec->plan->settings.cwd;
    if (spec->task.file->command)
        return g_strdup(place_root());
    if (!choice || g_str_equal(choice, "file"))
        return g_strdup(spec->paths->pdata[0]);
    if (g_str_equal(choice, "root"))
        return g_strdup(place_root());
    return rule ? place_absolute(choice) : g_canonicalize_filename(choice, NULL);
}

static void choose_devices(ProcessSpec *spec) {
    const Interpreter *python = spec->task.python;
    const Rule *start = policy_rule(&spec->policy, ACTION_START);
    spec->resource_rule = policy_rule(&spec->policy, ACTION_RESOURCE);
    if (!python || !python->cuda_devices ||
        (start && g_str_equal(start->arguments->pdata[0], "fork")))
        return;
    const char *by_rule = NULL;
    EACH (char, assignment, spec->early)
        if (g_str_has_prefix(assignment, CUDA_VARIABLE "="))
            by_rule = assignment + strlen(CUDA_VARIABLE "=");
    spec->uses_cuda = cuda_shows_a_device(by_rule ? by_rule : g_getenv(CUDA_VARIABLE));
    if (spec->uses_cuda && !by_rule && !spec->resource_rule)
        spec->resource_rule = cuda_resource_rule(python->cuda_devices);
}

static const char *make_server_key(const ProcessSpec *spec) {
    g_autoptr(GString) name = g_string_new(spec->task.python->program);
    g_string_append_printf(name, "\n%s", spec->task.python->label);
    g_string_append(name, spec->uses_cuda || !spec->needs_paddle ? "\nno Paddle" : "");
    const GPtrArray *parts[] = {spec->early, spec->preload,
                                spec->preload->len ? spec->paths : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        EACH (char, part, parts[i])
            g_string_append_printf(name, "\n%zu%s", i, part);
    return g_intern_string(name->str);
}

static void choose_servers(ProcessSpec *spec) {
    spec->server_key = make_server_key(spec);
    spec->servers = texts_append(NULL, spec->server_key);
    /* to_static binds its kind as a module is imported. */
    if (spec->column.to_static)
        return;
    g_autofree char *late = array_join(spec->late, "\n");
    EACH_TEXT (level, spec->task.shared) {
        spec->server_key = text_interned("%p %p %s", (void *)spec->server_key, *level, late);
        spec->servers = texts_append(spec->servers, spec->server_key);
    }
}

static const char *name_sources(const Policy *policy, GPtrArray *sources) {
    static const Action shaping[] = {
        ACTION_PARALLEL, ACTION_SERIAL, ACTION_TIMEOUT,  ACTION_ISOLATE,  ACTION_MODES,
        ACTION_STATIC,   ACTION_LOADER, ACTION_RESOURCE, ACTION_SUFFIXED, ACTION_CWD,
        ACTION_START,    ACTION_SCRIPT, ACTION_NOTEBOOK, ACTION_COMMAND};
    for (size_t i = 0; i < G_N_ELEMENTS(shaping); i++)
        if (policy->by[shaping[i]])
            g_ptr_array_add(sources,
                            g_strdup_printf("%s: %s", policy_source(policy->by[shaping[i]]),
                                            ACTION_NAMES[shaping[i]]));
    g_autofree char *lines = array_join(sources, "\n");
    return sources->len ? g_intern_string(lines) : NULL;
}

ProcessSpec *process_spec_new(const Plan *plan, const Task *task, const char *to_static,
                              const char *resource) {
    ProcessSpec *spec = g_rc_box_new0(ProcessSpec);
    spec->plan = plan;
    spec->task = *task;
    spec->resource = resource;
    spec->column = column_make(task->python ? task->python->label : NULL, task->mode, to_static);
    ConditionContext context = plan_condition_context(plan, task->python, spec->column);
    spec->policy = policy_decide(task->file->patterns, &context, NULL);
    const Rule *timeout = policy_rule(&spec->policy, ACTION_TIMEOUT);
    spec->timeout = timeout ? timeout->seconds : plan->settings.timeout;

    g_autoptr(GPtrArray) sources = array_of_strings();
    spec->preload = gather_arguments(spec, ACTION_PRELOAD, sources);
    choose_variables(spec, sources);
    choose_paths(spec, sources);
    choose_devices(spec);
    spec->cwd = choose_cwd(spec);
    spec->needs_paddle = !task->skips_paddle || to_static || spec->policy.by[ACTION_STATIC];
    if (task->python)
        choose_servers(spec);
    spec->placed_by = name_sources(&spec->policy, sources);
    return spec;
}

ProcessSpec *process_spec_sharing(const ProcessSpec *spec, guint levels) {
    Task task = spec->task;
    task.shared = NULL;
    for (guint i = 0; i < levels; i++)
        task.shared = texts_append(task.shared, spec->task.shared[i]);
    return process_spec_new(spec->plan, &task, spec->column.to_static, spec->resource);
}

ProcessSpec *process_spec_ref(ProcessSpec *spec) {
    return g_rc_box_acquire(spec);
}

static void process_spec_clear(void *pointer) {
    ProcessSpec *spec = pointer;
    g_ptr_array_unref(spec->early);
    g_ptr_array_unref(spec->late);
    g_ptr_array_unref(spec->paths);
    g_ptr_array_unref(spec->preload);
    g_free(spec->cwd);
}

void process_spec_unref(ProcessSpec *spec) {
    g_rc_box_release_full(spec, process_spec_clear);
}

char **environment_with(char **environment, const GPtrArray *variables) {
    EACH (char, assignment, variables) {
        g_autofree char *name = g_strndup(assignment, strcspn(assignment, "="));
        environment = g_environ_setenv(environment, name, assignment + strlen(name) + 1, TRUE);
    }
    return environment;
}

char **process_spec_environment(const ProcessSpec *spec) {
    char **environment = g_get_environ();
    for (const char *const *flag = IR_FLAGS; *flag; flag++)
        environment = g_environ_unsetenv(environment, *flag);
    return environment_with(environment, spec->early);
}
