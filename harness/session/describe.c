#include "session/describe.h"

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "env/checkout.h"
#include "plan/shard.h"

#include <errno.h>

static const char *interned(char *taken) {
    g_autofree char *text = taken;
    return g_intern_string(text);
}

/* run_tests.sh names itself, so that the command works where irmatrix is not installed. */
static char **command_words(void) {
    const char *script = g_getenv("IRMATRIX_RUN_SCRIPT");
    return script ? texts_append(NULL, script)
                  : texts_append(texts_append(NULL, program_invocation_name), "run");
}

/* The settings come to name the very interpreters, unless there is only the default one. */
static void describe_paddles(RunInfo *info, const Plan *plan) {
    Settings *settings = &info->settings;
    bool are_named = settings->pythons || settings->paddles || settings->is_upgrade ||
                     array_at(plan->interpreters, 1);
    if (array_at(plan->interpreters, 0))
        settings->pythons = settings->paddles = NULL;
    EACH (Interpreter, python, plan->interpreters) {
        PaddleInfo paddle = {
            .label = python->label,
            .version = python->version,
            .python_version = python->python_version,
            .numpy_version = python->numpy_version,
            .chosen_by = texts_append(texts_append(NULL, python->option), python->value),
            .withs = g_str_equal(python->option, "--paddle") ? settings->withs : NULL};
        run_info_put_paddle(info, &paddle);
        if (are_named)
            settings_set(settings, option_named(python->option), python->value, NULL);
    }
}

static char **left_out_files(const Plan *plan) {
    g_autoptr(GList) paths =
        g_list_sort(g_hash_table_get_keys(plan->left_out), (GCompareFunc)strcmp);
    g_autoptr(GPtrArray) pairs = g_ptr_array_new();
    for (GList *link = paths; link; link = link->next) {
        g_ptr_array_add(pairs, link->data);
        g_ptr_array_add(pairs, g_hash_table_lookup(plan->left_out, link->data));
    }
    return texts_intern(pairs);
}

RunInfo describe_run(const Plan *plan) {
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    RunInfo info = {.id = interned(g_uuid_string_random()),
                    .started = interned(g_date_time_format(now, "%Y-%m-%dT%H:%M:%SZ")),
                    .platform = g_intern_string(plan->platform),
                    .root = place_root(),
                    .cwd = interned(place_in_root(".")),
                    .command = command_words(),
                    .settings = plan->settings,
                    .left_out = left_out_files(plan)};
    info.settings.modes = texts_intern(plan->modes);
    info.settings.to_static = texts_intern(plan->to_static);
    describe_paddles(&info, plan);
    if (plan->settings.is_upgrade && array_at(plan->interpreters, 1)) {
        info.kind = RUN_UPGRADE;
        info.from = ((Interpreter *)plan->interpreters->pdata[0])->label;
        info.to = ((Interpreter *)plan->interpreters->pdata[1])->label;
    }
    return info;
}

void describe_checkout(RunInfo *info) {
    Checkout checkout = checkout_read(settings_out(&info->settings));
    info->commit = checkout.commit;
    info->modified = checkout.is_modified;
}

static void add_text(GChecksum *sum, const char *text) {
    g_checksum_update(sum, (const guchar *)text, (gssize)strlen(text) + 1);
}

/* Takes the checksum. */
static void agree_on(ShardInfo *shard, const char *name, GChecksum *sum) {
    shard->agreed = texts_append(texts_append(shard->agreed, name), g_checksum_get_string(sum));
    g_checksum_free(sum);
}

/* Their meaning, not their files: those may lie in another folder on each machine. */
static GChecksum *rules_digest(const Rules *rules) {
    GChecksum *sum = g_checksum_new(G_CHECKSUM_SHA1);
    EACH (Rule, rule, rules->rules) {
        g_autofree char *effect = rule_effect(rule);
        add_text(sum, effect);
        EACH (Condition, condition, rule->conditions) {
            g_autofree char *text = condition_text(condition);
            add_text(sum, text);
        }
    }
    EACH (Pattern, pattern, rules->patterns)
        add_text(sum, pattern_text(pattern));
    return sum;
}

/* Programs are left out, since two builds of one source may differ. */
static GChecksum *sources_digest(const GPtrArray *files) {
    GChecksum *sum = g_checksum_new(G_CHECKSUM_SHA1);
    EACH (TestFile, file, files) {
        g_autofree char *path = place_absolute(file->path);
        g_autofree char *text = NULL;
        if (g_strcmp0(path, file->program) != 0 && g_file_get_contents(path, &text, NULL, NULL))
            add_text(sum, text);
    }
    return sum;
}

/* Their order does not count. */
static GChecksum *words_digest(char **words, const GPtrArray *files) {
    g_autoptr(GPtrArray) sorted = array_of_strings();
    EACH_TEXT (word, words)
        g_ptr_array_add(sorted, g_strdup(*word));
    EACH (TestFile, file, files)
        EACH (char, selector, file->selectors)
            g_ptr_array_add(sorted, g_strconcat(file->path, "::", selector, NULL));
    g_ptr_array_sort(sorted, array_compare_strings);
    GChecksum *sum = g_checksum_new(G_CHECKSUM_SHA1);
    EACH (char, word, sorted)
        add_text(sum, word);
    return sum;
}

/* The names are words for a message. */
static void describe_agreement(RunInfo *info, const Plan *plan) {
    ShardInfo *shard = &info->shard;
    Settings portable = info->settings;
    settings_move(&portable, NULL);
    agree_on(shard, "modes", words_digest(portable.modes, NULL));
    agree_on(shard, "selected cases", words_digest(portable.keywords, plan->files));
    agree_on(shard, "rules", rules_digest(plan->rules));
    agree_on(shard, "test files", sources_digest(plan->files));
    if (info->commit)
        shard->agreed = texts_append(texts_append(shard->agreed, "commit"), info->commit);
    EACH_OPTION (option)
        if (option->flags & IN_SHARDS)
            agree_on(shard, interned(g_strconcat("--", option->name, NULL)),
                     words_digest(settings_words(&portable, option), NULL));
}

GPtrArray *describe_shard(RunInfo *info, const Plan *plan, GError **error) {
    const Settings *settings = &plan->settings;
    if (!settings->shard)
        return g_ptr_array_ref(plan->files);
    Shard shard;
    g_autoptr(Timings) timings = NULL;
    if (!shard_parse(settings->shard, &shard, error) ||
        (settings->timings && !(timings = timings_read(settings->timings, error))))
        return NULL;
    char *split;
    GPtrArray *files = shard_files(plan->files, shard, timings, &split);
    info->shard =
        (ShardInfo){.index = shard.index,
                    .count = shard.count,
                    .split = interned(split),
                    .may_be_empty = settings->allow_empty && !files->len && plan->files->len};
    describe_agreement(info, plan);
    return files;
}

/* From these the history can tell that a cell which the run lacks is gone. */
static void describe_scope(RunInfo *info, const Plan *plan) {
    bool is_narrowed = plan->settings.keywords || plan->to_static || plan->pytest_arguments->len;
    EACH (TestFile, file, plan->files)
        is_narrowed |= file->selectors != NULL;
    info->reran_failed = !is_narrowed && plan->failed_in;
    if (is_narrowed || plan->failed_in)
        return;
    EACH (char, folder, plan->searched)
        info->searched =
            texts_append(info->searched, interned(path_relative(folder, place_root())));
}

/* Those of all shards, so that any one can speak for a merged run. */
static char **step_files(const Plan *plan) {
    g_autoptr(GHashTable) awaited = g_hash_table_new(NULL, NULL);
    EACH (TestFile, file, plan->files)
        EACH (Predecessor, earlier, file->after)
            g_hash_table_add(awaited, (TestFile *)earlier->file);
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    EACH (TestFile, file, plan->files)
        if (case_kind_is_step(file->kind) || file->after || g_hash_table_contains(awaited, file))
            g_ptr_array_add(paths, (char *)file->path);
    return paths->len ? texts_intern(paths) : NULL;
}

void describe_selection(RunInfo *info, const Plan *plan, const GPtrArray *files) {
    info->step_files = step_files(plan);
    describe_scope(info, plan);
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_autoptr(GPtrArray) cases = g_ptr_array_new();
    EACH (TestFile, file, files) {
        g_ptr_array_add(paths, (char *)file->path);
        EACH (char, selector, file->selectors) {
            g_ptr_array_add(cases, (char *)file->path);
            g_ptr_array_add(cases, selector);
        }
    }
    info->files = texts_intern(paths);
    info->cases = texts_intern(cases);
}
