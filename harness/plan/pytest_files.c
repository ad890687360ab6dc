#include "plan/pytest_files.h"

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "base/tree.h"
#include "plan/process_spec.h"
#include "plan/settings_digest.h"
#include "reuse/memos.h"

enum { MIN_SECONDS = 120 };

static bool is_within(const TestFile *file, const char *folder) {
    g_autofree char *path = place_absolute(file->path);
    return file->kind == CASES_PYTHON && path_is_within(path, folder);
}

static bool is_for_unittest(const Plan *plan, const TestFile *file, const Interpreter *python) {
    g_autoptr(GPtrArray) patterns = rules_for_file(plan->rules, file->path);
    ConditionContext context = plan_condition_context(plan, python, (Column){.mode = "default"});
    Policy policy = policy_decide(patterns, &context, NULL);
    const Rule *loader = policy_rule(&policy, ACTION_LOADER);
    return loader && g_str_equal(loader->arguments->pdata[0], "unittest");
}

/* A conftest.py needs the path and env rules of the folder's tests, so it gets the first one's. */
static const char *first_path(const TestFiles *found, const char *folder) {
    EACH (TestFile, file, found->files)
        if (is_within(file, folder))
            return file->path;
    g_autofree char *imagined = g_build_filename(folder, "test_.py", NULL);
    g_autofree char *relative = path_relative(imagined, place_root());
    return g_intern_string(relative);
}

/* Asking pytest may import Paddle, through a conftest.py, and takes a while in any case. */
static json_t *recall_answer(Database *database, const Plan *plan, const Interpreter *python,
                             MemoKey key) {
    g_autoptr(GPtrArray) pythons = g_ptr_array_new();
    g_ptr_array_add(pythons, python->program);
    InputSets *sets = memos_begin(database, plan->store_folder, pythons);
    Memo memo = memo_find(sets, key);
    g_autofree char *content = memo.content;
    memos_commit(sets);
    return content && !memo.obstacle && database_check(database, NULL)
               ? json_loads(content, 0, NULL)
               : NULL;
}

static void keep_answer(Database *database, const Plan *plan, MemoKey key, const json_t *answer,
                        const Trace *trace) {
    g_autofree char *content = json_dumps(answer, JSON_COMPACT);
    InputSets *sets = memos_begin(database, plan->store_folder, NULL);
    memo_save(sets, key, NULL, content, trace, NULL);
    memos_commit(sets);
}

static uint64_t question_digest(const ProcessSpec *spec, const json_t *question) {
    g_autoptr(json_t) settings =
        json_pack("[oOoo]", json_text(spec->task.python->program), question,
                  json_texts(spec->early), json_texts(spec->late));
    g_autofree char *text = json_dumps(settings, JSON_COMPACT);
    return settings_text_digest(text);
}

static json_t *run_pytest(const ProcessSpec *spec, json_t *question, const char *scratch,
                          Trace *trace) {
    g_autofree char *log = g_build_filename(scratch, "trace", NULL);
    g_auto(GStrv) environment = environment_with(process_spec_environment(spec), spec->late);
    environment = g_environ_setenv(environment, "TMPDIR", scratch, TRUE);
    environment = trace ? trace_environment(environment, log) : environment;
    json_t *answer = interpreter_ask(spec->task.python->program, "pytest-files",
                                     json_incref(question), environment, NULL);
    if (trace)
        trace_add_log(trace, log, LOG_OF_SERVER, scratch);
    return answer;
}

/* NULL if the process died. */
static json_t *ask(const Plan *plan, const Interpreter *python, const PytestFolder *folder,
                   const char *like, const char *scratch) {
    g_autoptr(GPtrArray) patterns = rules_for_file(plan->rules, like);
    TestFile file = {like, .patterns = patterns};
    const char *mode = g_intern_string(plan->modes ? plan->modes->pdata[0] : "default");
    g_autoptr(ProcessSpec) spec = process_spec_new(plan, &(Task){&file, python, mode}, NULL, NULL);
    json_t *paths = json_texts(spec->paths);
    json_array_remove(paths, 0);
    g_autoptr(json_t) question = json_pack(
        "{so so sb so so si}", "root", json_text(place_root()), "folder", json_text(folder->path),
        "testpaths", folder->testpaths, "paths", paths, "arguments",
        json_texts(plan->pytest_arguments), "seconds", (int)MAX(spec->timeout, MIN_SECONDS));
    if (!plan->store_folder)
        return run_pytest(spec, question, scratch, NULL);
    g_autofree char *relative = path_relative(folder->path, place_root());
    g_autofree char *name = g_strconcat("pytest ", python->label, " ", relative, NULL);
    MemoKey key = {name, question_digest(spec, question)};
    g_autoptr(Database) database = database_open(plan->store_folder, true);
    json_t *answer = recall_answer(database, plan, python, key);
    if (answer)
        return answer;
    g_autoptr(Trace) trace = trace_new(trace_clock());
    answer = run_pytest(spec, question, scratch, trace);
    if (answer && !json_array_size(json_object_get(answer, "failed")))
        keep_answer(database, plan, key, answer, trace);
    return answer;
}

/* What one interpreter's pytest has said of all the folders. */
typedef struct {
    json_t *files;        /* whether each absolute path is a module of test functions */
    GPtrArray *undecided; /* absolute folders */
} PytestChoice;

static void pytest_choice_free(void *pointer) {
    PytestChoice *choice = pointer;
    json_decref(choice->files);
    g_ptr_array_unref(choice->undecided);
    g_free(choice);
}

static void note_failure(TestFiles *found, PytestChoice *choice, const char *folder) {
    g_autofree char *shown = path_relative(folder, place_root());
    g_ptr_array_add(choice->undecided, g_strdup(folder));
    if (g_hash_table_add(found->unsearched, g_strdup(folder)))
        print_error("warning: pytest could not search %s, so only the files that are known to be "
                    "tests are taken",
                    shown);
}

/* Something must be run in a folder that could not be searched, to show the failure. */
static bool add_stand_in(TestFiles *found, const char *folder, GError **error) {
    EACH (TestFile, file, found->files)
        if (is_within(file, folder))
            return true;
    g_autofree char *conftest = g_build_filename(folder, "conftest.py", NULL);
    if (g_file_test(conftest, G_FILE_TEST_EXISTS))
        return test_files_add(found, CASES_PYTHON, conftest, NULL, NULL, error);
    g_autofree char *shown = path_relative(folder, place_root());
    return fail(error, "pytest could not search %s; 'pytest --collect-only' there shows why",
                shown);
}

static void hear_answer(TestFiles *found, PytestChoice *choice, const PytestFolder *folder,
                        const json_t *answer) {
    if (!answer)
        note_failure(found, choice, folder->path);
    else if (!json_object_size(answer))
        g_ptr_array_add(choice->undecided, g_strdup(folder->path));
    const char *relative;
    json_t *is_module;
    json_object_foreach (json_object_get(answer, "files"), relative, is_module) {
        g_autofree char *path = place_absolute(relative);
        json_object_set(choice->files, path, is_module);
    }
    g_auto(GStrv) failed = json_get_vector(answer, "failed");
    for (char **path = failed; path && *path; path++)
        note_failure(found, choice, *path);
}

static bool add_chosen(TestFiles *found, const PytestChoice *choice, GError **error) {
    const char *path;
    json_t *is_module;
    json_object_foreach (choice->files, path, is_module) {
        TestFile *known = g_hash_table_lookup(found->by_identity, path);
        TestFile *file = test_files_add(found, CASES_PYTHON, path, NULL, NULL, error);
        if (!file)
            return false;
        file->plugins_only = !json_is_true(is_module) && !(known && known->named);
    }
    return true;
}

/* Where one pytest could not decide, what another has found is tried there too. */
static bool is_chosen(const PytestChoice *choice, const TestFile *file) {
    g_autofree char *path = place_absolute(file->path);
    EACH (char, folder, choice->undecided)
        if (path_is_within(path, folder))
            return true;
    return json_object_get(choice->files, path) != NULL;
}

/* The first `by_name` files were found before pytest was asked. */
static void note_collectors(const Plan *plan, const Discovery *discovery, const GPtrArray *choices,
                            guint by_name) {
    for (guint i = 0; i < discovery->found->files->len; i++) {
        TestFile *file = discovery->found->files->pdata[i];
        bool is_up_to_pytest = false;
        EACH (PytestFolder, folder, discovery->pytest_folders)
            is_up_to_pytest |= is_within(file, folder->path);
        if (file->named || !is_up_to_pytest)
            continue;
        file->collected_by = g_ptr_array_new();
        for (guint j = 0; j < choices->len; j++) {
            Interpreter *python = plan->interpreters->pdata[j];
            if (is_chosen(choices->pdata[j], file) ||
                (i < by_name && is_for_unittest(plan, file, python)))
                g_ptr_array_add(file->collected_by, python);
        }
    }
}

static void ask_all(const Plan *plan, const Discovery *discovery, GPtrArray *choices,
                    const char *scratch) {
    EACH (Interpreter, python, plan->interpreters) {
        PytestChoice *choice = g_new(PytestChoice, 1);
        *choice = (PytestChoice){json_object(), array_of_strings()};
        g_ptr_array_add(choices, choice);
        EACH (PytestFolder, folder, discovery->pytest_folders) {
            const char *like = first_path(discovery->found, folder->path);
            g_autoptr(json_t) answer = ask(plan, python, folder, like, scratch);
            hear_answer(discovery->found, choice, folder, answer);
        }
    }
}

bool pytest_choose_files(const Plan *plan, Discovery *discovery, GError **error) {
    if (!discovery->pytest_folders->len || !array_at(plan->interpreters, 0))
        return true;
    g_autofree char *scratch = g_dir_make_tmp("irmatrix-XXXXXX", error);
    if (!scratch)
        return false;
    g_autoptr(GPtrArray) choices = g_ptr_array_new_with_free_func(pytest_choice_free);
    ask_all(plan, discovery, choices, scratch);
    tree_remove(scratch);
    guint by_name = discovery->found->files->len;
    EACH (PytestChoice, choice, choices)
        if (!add_chosen(discovery->found, choice, error))
            return false;
    EACH (PytestChoice, choice, choices)
        EACH (char, folder, choice->undecided)
            if (g_hash_table_contains(discovery->found->unsearched, folder) &&
                !add_stand_in(discovery->found, folder, error))
                return false;
    note_collectors(plan, discovery, choices, by_name);
    return true;
}
