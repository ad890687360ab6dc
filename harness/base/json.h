/* Conveniences for jansson. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Each gives NULL, 0 or false if the key is absent or of another type. */
static inline const char *json_get_string(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static inline double json_get_number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static inline json_int_t json_get_integer(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static inline bool json_get_bool(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

/* A JSON string of any bytes, or null for NULL. */
static inline json_t *json_text(const char *bytes) {
    if (!bytes)
        return json_null();
    g_autofree char *valid = g_utf8_make_valid(bytes, -1);
    return json_string_nocheck(valid);
}

static inline json_t *json_texts(const GPtrArray *strings) {
    json_t *array = json_array();
    for (guint i = 0; strings && i < strings->len; i++)
        json_array_append_new(array, json_text(strings->pdata[i]));
    return array;
}

/* `strings` ends with NULL, or is NULL. */
static inline json_t *json_text_vector(char *const *strings) {
    json_t *array = json_array();
    for (; strings && *strings; strings++)
        json_array_append_new(array, json_text(*strings));
    return array;
}

/* The strings of an array, for g_strfreev; NULL if there is none. */
static inline char **json_get_vector(const json_t *object, const char *key) {
    const json_t *array = json_object_get(object, key);
    char **vector = NULL;
    for (size_t i = 0, count = 0; i < json_array_size(array); i++) {
        const char *text = json_string_value(json_array_get(array, i));
        if (text && !vector)
            vector = g_new0(char *, json_array_size(array) + 1);
        if (text)
            vector[count++] = g_strdup(text);
    }
    return vector;
}

static inline const char *json_get_interned(const json_t *object, const char *key) {
    return g_intern_string(json_get_string(object, key));
}

/* Leaves the key out if the text is NULL. */
static inline void json_put_text(json_t *object, const char *key, const char *text) {
    if (text)
        json_object_set_new(object, key, json_text(text));
}

static inline void json_print_line(const json_t *value) {
    json_dumpf(value, stdout, JSON_COMPACT | JSON_ENSURE_ASCII);
    putchar('\n');
}
