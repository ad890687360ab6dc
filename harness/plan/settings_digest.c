#include "plan/settings_digest.h"

#include <xxhash.h>

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "reuse/inputs/digest_key.h"

enum { MAX_PROGRAM_BYTES = 256 << 20 };

static void add_word(GString *text, const char *word) {
    g_string_append_printf(text, "%s\n", word ? word : "\1");
}

static void add_vector(GString *text, const char *const *words) {
    for (; words && *words; words++)
        add_word(text, *words);
    add_word(text, NULL);
}

static void add_array(GString *text, const GPtrArray *words) {
    EACH (char, word, words)
        add_word(text, word);
    add_word(text, NULL);
}

/* Cells name the lines of their rules, so a rule that has moved counts too. */
static void add_rules(GString *text, const TestFile *file) {
    EACH (Pattern, pattern, file->patterns) {
        const Rule *rule = pattern->rule;
        add_vector(text, (const char *[]){location_name(pattern->where), ACTION_NAMES[rule->action],
                                          pattern_text(pattern), rule->reason, NULL});
        add_array(text, rule->arguments);
        EACH (Condition, condition, rule->conditions) {
            g_autofree char *words = condition_text(condition);
            add_word(text, words);
        }
    }
}

static void add_options(GString *text, const Plan *plan) {
    const Settings *settings = &plan->settings;
    add_vector(text, (const char *const *)settings_words_with(settings, IN_REUSE));
    g_autofree char *working = settings->cwd || settings->paths ? g_get_current_dir() : NULL;
    add_word(text, working);
}

uint64_t settings_text_digest(const char *text) {
    static uint64_t build;
    size_t length = 0;
    g_autofree char *program =
        build ? NULL : file_read("/proc/self/exe", MAX_PROGRAM_BYTES, &length, NULL);
    build = build ? build : XXH64(program, length, 0);
    g_autoptr(GString) rootless = g_string_new(text);
    g_string_replace(rootless, place_root(), "\2", 0);
    return keyed_digest(rootless->str, build);
}

/* What the earlier files write is an input of this one. */
static void add_predecessors(GString *text, const TestFile *file, GHashTable *seen) {
    EACH (Predecessor, earlier, file->after) {
        if (!g_hash_table_add(seen, (TestFile *)earlier->file))
            continue;
        add_word(text, earlier->file->path);
        add_word(text, earlier->file->command);
        add_rules(text, earlier->file);
        add_predecessors(text, earlier->file, seen);
    }
}

uint64_t settings_digest(const Plan *plan, const TestFile *file) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%d %d %d\n", file->kind, file->pytest_configured, file->plugins_only);
    add_word(text, file->program);
    add_word(text, file->command);
    add_array(text, file->selectors);
    add_options(text, plan);
    add_rules(text, file);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    add_predecessors(text, file, seen);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_ptr_array_add(files, (TestFile *)file);
    g_autoptr(GPtrArray) tasks = plan_tasks(plan, files);
    EACH (Task, task, tasks) {
        const Interpreter *python = task->python;
        const Mode *mode = rules_mode(plan->rules, task->mode, NULL);
        add_vector(text, (const char *[]){task->mode, python ? python->label : NULL,
                                          python ? python->program : NULL, NULL});
        add_vector(text, mode ? mode->variables : NULL);
    }
    return settings_text_digest(text->str);
}
