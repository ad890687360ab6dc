#include "record/old_records.h"

#include "base/array.h"
#include "record/settings.h"

static void set_from_words(Settings *settings, const json_t *words) {
    for (size_t i = 0; i < json_array_size(words); i++) {
        const char *word = json_string_value(json_array_get(words, i));
        const Option *option = word ? option_named(word) : NULL;
        if (option && option->type != OPTION_SWITCH)
            word = json_string_value(json_array_get(words, ++i));
        if (option && word)
            settings_set(settings, option, word, NULL);
    }
}

static json_t *object_at(json_t *parent, const char *key) {
    if (!json_is_object(json_object_get(parent, key)))
        json_object_set_new(parent, key, json_object());
    return json_object_get(parent, key);
}

/* The options were kept only as the words of rerun commands. */
static void add_settings(json_t *line) {
    const json_t *rerun = json_object_get(line, "rerun");
    Settings settings = DEFAULT_SETTINGS;
    set_from_words(&settings, json_object_get(rerun, "options"));
    set_from_words(&settings, json_object_get(rerun, "all_columns"));
    settings.fail_on_flaky = json_get_bool(line, "fail_on_flaky");
    if (json_object_get(line, "upgrade") && settings.modes == texts_with(NULL, "default"))
        settings.modes = NULL;
    json_t *object = settings_to_json(&settings);
    json_t *selection = json_object_get(line, "selection");
    json_object_set(object, "keyword", json_object_get(selection, "keywords"));
    json_object_set(object, "to-static", json_object_get(selection, "to_static"));
    json_object_set_new(line, "settings", object);
}

/* The store had the words for all the interpreters that it had seen in "paddles". */
static void add_environments(json_t *line) {
    json_t *by_label = json_object_get(line, "paddles");
    if (!by_label)
        by_label = json_object_get(json_object_get(line, "rerun"), "paddles");
    const char *label;
    json_t *words;
    json_object_foreach (by_label, label, words) {
        Settings own = DEFAULT_SETTINGS;
        set_from_words(&own, words);
        json_t *environment = object_at(object_at(line, "environments"), label);
        if (own.withs)
            json_object_set_new(environment, "with", json_text_vector(own.withs));
        if (own.pythons || own.paddles)
            json_object_set_new(
                environment, "chosen_by",
                json_pack("[OO]", json_array_get(words, 0), json_array_get(words, 1)));
    }
}

/* What shards must agree on was any JSON, and at first only the modes were recorded. */
static void update_shard(json_t *line, json_t *shard) {
    json_t *agreed = object_at(shard, "settings");
    json_t *modes = json_object_get(json_object_get(line, "settings"), "mode");
    if (!json_object_size(agreed))
        json_object_set(agreed, "modes", modes ? modes : json_null());
    const char *name;
    json_t *value;
    json_object_foreach (agreed, name, value) {
        g_autofree char *text = json_is_string(value) ? NULL : json_dumps(value, JSON_ENCODE_ANY);
        json_put_text(agreed, name, text);
    }
}

json_t *old_records_update_run(const json_t *stored) {
    if (!stored || json_object_get(stored, "settings"))
        return json_incref((json_t *)stored);
    json_t *line = json_deep_copy(stored);
    add_settings(line);
    add_environments(line);
    if (json_is_object(json_object_get(line, "shard")))
        update_shard(line, json_object_get(line, "shard"));
    return line;
}

/* Only the place of an expectation was recorded, and not what had really happened. */
static void update_attempt(Attempt *attempt, const char *place) {
    if (attempt->expected_by ||
        (attempt->verdict != VERDICT_XFAIL && attempt->verdict != VERDICT_XPASS))
        return;
    attempt->observed = attempt->verdict;
    if (!place)
        attempt->expected_by = SOURCE_MARK;
    else if (g_regex_match_simple("^[^,]*\\.(py|c):[0-9]+$", place, 0, 0))
        attempt->expected_by = SOURCE_DECORATOR;
    else
        attempt->expected_by = SOURCE_RULE;
}

void old_records_update_cell(Cell *cell) {
    update_attempt(&cell->outcome, cell->rule);
    EACH (Attempt, attempt, cell->attempts)
        update_attempt(attempt, cell->rule);
}
