#include "record/shard_settings.h"

#include "base/array.h"

static bool differ(const json_t *a, const json_t *b) {
    return a && b && !json_equal(a, b);
}

static json_t *settings_of(const json_t *header) {
    return json_object_get(json_object_get(header, "shard"), "settings");
}

/* Older releases recorded the modes only among the words of their rerun commands. */
static const char *typed_modes(const json_t *header) {
    const json_t *words = json_object_get(json_object_get(header, "rerun"), "all_columns");
    bool typed = g_strcmp0(json_string_value(json_array_get(words, 0)), "--mode") == 0;
    return typed ? json_string_value(json_array_get(words, 1)) : NULL;
}

const char *shard_settings_difference(const json_t *header, const json_t *other) {
    if (differ(json_object_get(header, "versions"), json_object_get(other, "versions")))
        return "Paddle versions";
    if (differ(json_object_get(header, "platform"), json_object_get(other, "platform")))
        return "platform";
    if (!settings_of(header) || !settings_of(other))
        return g_strcmp0(typed_modes(header), typed_modes(other)) != 0 ? "modes" : NULL;
    const char *name;
    json_t *value;
    json_object_foreach (settings_of(header), name, value)
        if (differ(value, json_object_get(settings_of(other), name)))
            return name;
    return NULL;
}
