#include "record/run_line.h"

#include "base/array.h"
#include "record/old_records.h"

static json_t *texts_or_null(char **texts) {
    return texts ? json_text_vector(texts) : NULL;
}

static json_t *true_or_null(bool value) {
    return value ? json_true() : NULL;
}

static json_t *pairs_json(char **pairs) {
    json_t *object = pairs ? json_object() : NULL;
    EACH_PAIR (pair, pairs) {
        g_autofree char *key = g_utf8_make_valid(pair[0], -1);
        json_put_text(object, key, pair[1]);
    }
    return object;
}

static void write_paddles(json_t *line, const RunInfo *info) {
    json_t *versions = json_object();
    json_t *environments = json_object();
    json_t *words = json_object();
    EACH_PADDLE (paddle, info) {
        json_put_text(versions, paddle->label, paddle->version);
        json_object_set_new(
            environments, paddle->label,
            json_pack("{so so so* so*}", "python", json_text(paddle->python_version), "numpy",
                      json_text(paddle->numpy_version), "chosen_by",
                      texts_or_null(paddle->chosen_by), "with", texts_or_null(paddle->withs)));
        json_object_set_new(words, paddle->label,
                            json_text_vector(run_info_column_words(info, paddle)));
    }
    json_object_set_new(line, "versions", versions);
    json_object_set_new(line, "environments", environments);
    json_object_set_new(
        line, "rerun",
        json_pack("{so so so so}", "command", json_text_vector(info->command), "paddles", words,
                  "all_columns", json_text_vector(run_info_column_words(info, NULL)), "options",
                  json_text_vector(settings_words_with(&info->settings, IN_RERUN))));
}

static void write_files(json_t *line, const RunInfo *info) {
    json_t *left_out = json_array();
    EACH_PAIR (pair, info->left_out)
        json_array_append_new(left_out, json_pack("{so so}", "file", json_text(pair[0]), "reason",
                                                  json_text(pair[1])));
    json_object_set_new(line, "left_out", left_out);
    if (!info->files)
        return;
    json_t *cases = json_object();
    EACH_PAIR (pair, info->cases) {
        if (!json_object_get(cases, pair[0]))
            json_object_set_new(cases, pair[0], json_array());
        json_array_append_new(json_object_get(cases, pair[0]), json_text(pair[1]));
    }
    json_object_set_new(
        line, "selection",
        json_pack("{so so}", "files", json_text_vector(info->files), "cases", cases));
}

json_t *run_line_write(const RunInfo *info) {
    json_t *line = json_pack(
        "{ss si ss ss* ss* ss* sb so so* so* so* so* so* so*}", "type", "run", "format",
        RECORD_FORMAT, "irmatrix", IRMATRIX_VERSION, "id", info->id, "started", info->started,
        "platform", info->platform, "fail_on_flaky", info->settings.fail_on_flaky, "settings",
        settings_to_json(&info->settings), "watched", true_or_null(info->kind == RUN_WATCHED),
        "changed", pairs_json(info->changed), "searched", texts_or_null(info->searched),
        "reran_failed", true_or_null(info->reran_failed), "gaps", texts_or_null(info->gaps),
        "parts", texts_or_null(info->parts));
    json_put_text(line, "root", info->root);
    json_put_text(line, "cwd", info->cwd);
    json_object_set_new(line, "steps", pairs_json(info->settings.steps));
    json_object_set_new(line, "step_files", texts_or_null(info->step_files));
    write_paddles(line, info);
    write_files(line, info);
    if (info->commit)
        json_object_update_new(
            line, json_pack("{ss sb}", "commit", info->commit, "modified", info->modified));
    if (info->kind == RUN_UPGRADE)
        json_object_set_new(line, "upgrade",
                            json_pack("{ss ss}", "from", info->from, "to", info->to));
    const ShardInfo *shard = &info->shard;
    if (shard->count)
        json_object_set_new(line, "shard",
                            json_pack("{si si ss* so* so*}", "index", shard->index, "count",
                                      shard->count, "split", shard->split, "settings",
                                      pairs_json(shard->agreed), "may_be_empty",
                                      true_or_null(shard->may_be_empty)));
    return line;
}

static char **read_texts(const json_t *object, const char *key) {
    const json_t *array = json_object_get(object, key);
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(array); i++)
        if (json_is_string(json_array_get(array, i)))
            g_ptr_array_add(texts, (char *)json_string_value(json_array_get(array, i)));
    return json_is_array(array) ? texts_intern(texts) : NULL;
}

static void add_pair(GPtrArray *pairs, const char *key, const char *value) {
    if (key && value) {
        g_ptr_array_add(pairs, (char *)key);
        g_ptr_array_add(pairs, (char *)value);
    }
}

/* An array of values gives a pair for each. */
static char **read_pairs(json_t *object) {
    g_autoptr(GPtrArray) pairs = g_ptr_array_new();
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value) {
        add_pair(pairs, key, json_string_value(value));
        EACH_TEXT (text, read_texts(object, key))
            add_pair(pairs, key, *text);
    }
    return object ? texts_intern(pairs) : NULL;
}

static char **read_left_out(const json_t *array) {
    g_autoptr(GPtrArray) pairs = g_ptr_array_new();
    size_t index;
    json_t *item;
    json_array_foreach (array, index, item)
        add_pair(pairs, json_get_string(item, "file"), json_get_string(item, "reason"));
    return texts_intern(pairs);
}

static void read_paddles(const json_t *line, RunInfo *info) {
    const char *label;
    json_t *version;
    json_object_foreach (json_object_get(line, "versions"), label, version) {
        const json_t *environment = json_object_get(json_object_get(line, "environments"), label);
        run_info_put_paddle(
            info, &(PaddleInfo){.label = g_intern_string(label),
                                .version = g_intern_string(json_string_value(version)),
                                .python_version = json_get_interned(environment, "python"),
                                .numpy_version = json_get_interned(environment, "numpy"),
                                .chosen_by = read_texts(environment, "chosen_by"),
                                .withs = read_texts(environment, "with")});
    }
}

RunInfo run_line_read(const json_t *stored) {
    g_autoptr(json_t) line = old_records_update_run(stored);
    const json_t *upgrade = json_object_get(line, "upgrade");
    const json_t *selection = json_object_get(line, "selection");
    const json_t *shard = json_object_get(line, "shard");
    RunInfo info = {.from = json_get_interned(upgrade, "from"),
                    .to = json_get_interned(upgrade, "to"),
                    .id = json_get_interned(line, "id"),
                    .started = json_get_interned(line, "started"),
                    .platform = json_get_interned(line, "platform"),
                    .root = json_get_interned(line, "root"),
                    .cwd = json_get_interned(line, "cwd"),
                    .commit = json_get_interned(line, "commit"),
                    .modified = json_get_bool(line, "modified"),
                    .command = read_texts(json_object_get(line, "rerun"), "command"),
                    .settings = settings_from_json(json_object_get(line, "settings")),
                    .files = read_texts(selection, "files"),
                    .cases = read_pairs(json_object_get(selection, "cases")),
                    .step_files = read_texts(line, "step_files"),
                    .left_out = read_left_out(json_object_get(line, "left_out")),
                    .changed = read_pairs(json_object_get(line, "changed")),
                    .searched = read_texts(line, "searched"),
                    .reran_failed = json_get_bool(line, "reran_failed"),
                    .shard = {.index = (int)json_get_integer(shard, "index"),
                              .count = (int)json_get_integer(shard, "count"),
                              .split = json_get_interned(shard, "split"),
                              .agreed = read_pairs(json_object_get(shard, "settings")),
                              .may_be_empty = json_get_bool(shard, "may_be_empty")},
                    .gaps = read_texts(line, "gaps"),
                    .parts = read_texts(line, "parts")};
    info.settings.steps = read_pairs(json_object_get(line, "steps"));
    if (info.from && info.to)
        info.kind = RUN_UPGRADE;
    else if (json_get_bool(line, "watched"))
        info.kind = RUN_WATCHED;
    read_paddles(line, &info);
    return info;
}
