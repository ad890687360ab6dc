#include "cli/shard_header.h"

#include "base/array.h"
#include "base/places.h"
#include "plan/shard.h"

static json_t *sorted_texts(const GPtrArray *strings) {
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    EACH (char, text, strings)
        g_ptr_array_add(sorted, text);
    g_ptr_array_sort(sorted, array_compare_strings);
    return json_texts(sorted);
}

static void add_text(GChecksum *sum, const char *text) {
    g_checksum_update(sum, (const guchar *)text, (gssize)strlen(text) + 1);
}

/* Their meaning, not their files: those may lie in another folder on each machine. */
static json_t *rules_digest(const Rules *rules) {
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA1);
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
    return json_string(g_checksum_get_string(sum));
}

/* Programs are left out, since two builds of one source may differ. */
static json_t *sources_digest(const GPtrArray *files) {
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA1);
    EACH (TestFile, file, files) {
        g_autofree char *path = place_absolute(file->path);
        g_autofree char *text = NULL;
        if (g_strcmp0(path, file->program) != 0 && g_file_get_contents(path, &text, NULL, NULL))
            add_text(sum, text);
    }
    return json_string(g_checksum_get_string(sum));
}

static json_t *selected_cases(const Plan *plan) {
    g_autoptr(GPtrArray) words = array_of_strings();
    for (char **keyword = plan->selection->keywords; keyword && *keyword; keyword++)
        g_ptr_array_add(words, g_strconcat("-k ", *keyword, NULL));
    EACH (char, argument, plan->pytest_arguments)
        g_ptr_array_add(words, g_strdup(argument));
    EACH (TestFile, file, plan->files)
        EACH (char, selector, file->selectors)
            g_ptr_array_add(words, g_strconcat(file->path, "::", selector, NULL));
    return sorted_texts(words);
}

/* The keys are words for a message. */
static json_t *shared_settings(const RunArgs *args, const Plan *plan, const json_t *header) {
    json_t *settings =
        json_pack("{so so so so so si sb sb}", "modes", sorted_texts(plan->modes), "--to-static",
                  sorted_texts(plan->to_static), "selected cases", selected_cases(plan), "rules",
                  rules_digest(plan->rules), "test files", sources_digest(plan->files), "--repeat",
                  args->options.repeat, "--run-disabled", args->selection.run_disabled, "--failed",
                  args->failed);
    json_put_text(settings, "commit", json_get_string(header, "commit"));
    return settings;
}

GPtrArray *shard_choose_files(const RunArgs *args, const Plan *plan, json_t *header,
                              GError **error) {
    if (!args->shard)
        return g_ptr_array_ref(plan->files);
    Shard shard;
    g_autoptr(Timings) timings = NULL;
    if (!shard_parse(args->shard, &shard, error) ||
        (args->timings && !(timings = timings_read(args->timings, error))))
        return NULL;
    g_autofree char *digest = NULL;
    GPtrArray *files = shard_files(plan->files, shard, timings, &digest);
    json_t *noted = json_pack("{si si ss so}", "index", shard.index, "count", shard.count, "split",
                              digest, "settings", shared_settings(args, plan, header));
    if (args->allow_empty && !files->len && plan->files->len)
        json_object_set_new(noted, "may_be_empty", json_true());
    json_object_set_new(header, "shard", noted);
    return files;
}
