#include "record/settings.h"

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include <unistd.h>

#define VALUE(Type, settings, option) G_STRUCT_MEMBER(Type, settings, (option)->offset)

enum { MAX_SECONDS = 1000000 };

static const size_t SIZES[] = {[OPTION_SWITCH] = sizeof(bool),
                               [OPTION_COUNT] = sizeof(int),
                               [OPTION_SECONDS] = sizeof(double),
                               [OPTION_TEXT] = sizeof(char *),
                               [OPTION_TEXTS] = sizeof(char **)};

static void copy_value(Settings *to, const Settings *from, const Option *option) {
    memcpy(&VALUE(char, to, option), &VALUE(char, from, option), SIZES[option->type]);
}

static const char *word_of(const Option *option) {
    g_autofree char *word = option->letter ? g_strdup_printf("-%c", option->letter)
                                           : g_strconcat("--", option->name, NULL);
    return g_intern_string(word);
}

const Option *option_named(const char *word) {
    EACH_OPTION (option)
        if (g_str_equal(word, word_of(option)) ||
            (g_str_has_prefix(word, "--") && g_str_equal(word + 2, option->name)))
            return option;
    return NULL;
}

bool settings_set(Settings *settings, const Option *option, const char *value, GError **error) {
    settings->typed |= 1ULL << (option - OPTIONS);
    gint64 count;
    char *end;
    switch (option->type) {
    case OPTION_SWITCH:
        VALUE(bool, settings, option) = true;
        return true;
    case OPTION_COUNT:
        if (!g_ascii_string_to_signed(value, 10, option->least, option->most, &count, NULL))
            return fail(error, "%s takes a number from %d to %d, not '%s'", word_of(option),
                        option->least, option->most, value);
        VALUE(int, settings, option) = (int)count;
        return true;
    case OPTION_SECONDS: {
        double seconds = VALUE(double, settings, option) = g_ascii_strtod(value, &end);
        return (!*end && seconds > 0 && seconds <= MAX_SECONDS) ||
               fail(error, "%s takes seconds above 0 and up to %d, not '%s'", word_of(option),
                    MAX_SECONDS, value);
    }
    case OPTION_TEXT:
        VALUE(const char *, settings, option) = g_intern_string(value);
        return true;
    default:
        VALUE(char **, settings, option) = texts_append(VALUE(char **, settings, option), value);
        return true;
    }
}

/* NULL if the option has its default. */
static json_t *value_json(const Settings *settings, const Option *option) {
    if (memcmp(&VALUE(char, settings, option), &VALUE(char, &DEFAULT_SETTINGS, option),
               SIZES[option->type]) == 0)
        return NULL;
    switch (option->type) {
    case OPTION_SWITCH:
        return json_true();
    case OPTION_COUNT:
        return json_integer(VALUE(int, settings, option));
    case OPTION_SECONDS:
        return json_real(VALUE(double, settings, option));
    case OPTION_TEXT:
        return json_text(VALUE(char *, settings, option));
    default:
        return json_text_vector(VALUE(char **, settings, option));
    }
}

/* As one would type them; none for a switch. */
static GPtrArray *texts_of(const json_t *value) {
    GPtrArray *texts = array_of_strings();
    if (json_is_number(value))
        g_ptr_array_add(texts, g_strdup_printf("%.10g", json_number_value(value)));
    for (size_t i = 0; i < MAX(json_array_size(value), 1); i++) {
        const json_t *item = json_is_array(value) ? json_array_get(value, i) : value;
        if (json_is_string(item))
            g_ptr_array_add(texts, g_strdup(json_string_value(item)));
    }
    return texts;
}

static void add_words(GPtrArray *words, const Settings *settings, const Option *option) {
    g_autoptr(json_t) value = value_json(settings, option);
    g_autoptr(GPtrArray) texts = texts_of(value);
    if (json_is_true(value))
        g_ptr_array_add(words, (char *)word_of(option));
    EACH (char, text, texts) {
        g_ptr_array_add(words, (char *)word_of(option));
        g_ptr_array_add(words, (char *)g_intern_string(text));
    }
}

char **settings_words(const Settings *settings, const Option *option) {
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    add_words(words, settings, option);
    return words->len ? texts_intern(words) : NULL;
}

char **settings_words_with(const Settings *settings, OptionFlags flag) {
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    EACH_OPTION (option)
        if (option->flags & flag)
            add_words(words, settings, option);
    return texts_intern(words);
}

void settings_recall(Settings *settings, const Settings *earlier) {
    EACH_OPTION (option)
        if (option->flags & RECALLED && !(settings->typed & 1ULL << (option - OPTIONS)))
            copy_value(settings, earlier, option);
}

/* An interpreter's path may follow a label, and needs a slash, or it would be sought in PATH. */
static const char *moved(const char *value, const char *from, const Option *option) {
    bool is_program = option->flags & FOR_UPGRADE || option->offset == offsetof(Settings, pythons);
    int label = is_program && value[strcspn(value, "=/")] == '=' ? (int)strcspn(value, "=") + 1 : 0;
    g_autofree char *working = getcwd(NULL, 0);
    from = from ? from : working;
    g_autofree char *absolute = g_canonicalize_filename(value + label, from);
    bool is_word =
        is_program ? !strchr(value, '/') : g_str_equal(value, "root") || g_str_equal(value, "file");
    bool is_inside = !is_program && path_is_within(absolute, place_root());
    bool stays = is_inside && !g_path_is_absolute(value) && g_strcmp0(from, working) == 0;
    if (is_word || stays || !g_file_test(absolute, G_FILE_TEST_EXISTS))
        return value;
    g_autofree char *relative = is_inside ? path_relative(absolute, working) : NULL;
    g_autofree char *text = g_strdup_printf("%.*s%s", label, value, relative ? relative : absolute);
    return g_intern_string(text);
}

void settings_move(Settings *settings, const char *from) {
    EACH_OPTION (option) {
        char **words = option->flags & IS_PATH ? settings_words(settings, option) : NULL;
        if (words)
            copy_value(settings, &DEFAULT_SETTINGS, option);
        EACH_PAIR (pair, words)
            settings_set(settings, option, moved(pair[1], from, option), NULL);
    }
}

const char *settings_out(const Settings *settings) {
    g_autofree char *folder = place_out(settings->out);
    return g_intern_string(folder);
}

bool settings_are_traced(const Settings *settings) {
    return !settings->no_trace && !settings->run.debug && !settings->coverage && !settings->cover;
}

json_t *settings_to_json(const Settings *settings) {
    json_t *object = json_object();
    EACH_OPTION (option)
        json_object_set_new(object, option->name, value_json(settings, option));
    return object;
}

Settings settings_from_json(const json_t *object) {
    Settings settings = DEFAULT_SETTINGS;
    EACH_OPTION (option) {
        const json_t *value = json_object_get(object, option->name);
        g_autoptr(GPtrArray) texts = texts_of(value);
        if (option->type == OPTION_SWITCH)
            VALUE(bool, &settings, option) = json_is_true(value);
        EACH (char, text, texts)
            if (!settings_set(&settings, option, text, NULL))
                copy_value(&settings, &DEFAULT_SETTINGS, option);
    }
    return settings;
}
