#include "record/run_info.h"

#include "base/array.h"
#include "base/places.h"

PaddleInfo run_info_paddle(const RunInfo *info, const char *label) {
    EACH_PADDLE (paddle, info)
        if (paddle->label == label)
            return *paddle;
    return (PaddleInfo){0};
}

void run_info_put_paddle(RunInfo *info, const PaddleInfo *paddle) {
    g_autoptr(GArray) all = g_array_new(TRUE, TRUE, sizeof(PaddleInfo));
    EACH_PADDLE (old, info)
        g_array_append_vals(all, old->label == paddle->label ? paddle : old, 1);
    if (!run_info_paddle(info, paddle->label).label)
        g_array_append_vals(all, paddle, 1);
    info->paddles = intern_bytes(all->data, (all->len + 1) * sizeof(PaddleInfo));
}

char **run_info_modes(const RunInfo *info) {
    bool is_implied = info->kind == RUN_UPGRADE && !info->settings.modes;
    return is_implied ? texts_with(NULL, "default") : info->settings.modes;
}

void run_info_recall(const RunInfo *info, Settings *settings) {
    Settings earlier = info->settings;
    g_autofree char *typed_in = place_absolute(info->cwd ? info->cwd : ".");
    settings_move(&earlier, typed_in);
    if (settings->pythons || settings->paddles || settings->is_upgrade)
        earlier.pythons = earlier.paddles = NULL;
    if ((settings->pythons || earlier.pythons) && !settings->paddles && !earlier.paddles)
        earlier.withs = NULL;
    if (!settings->is_upgrade)
        earlier.modes = run_info_modes(info);
    settings_recall(settings, &earlier);
    settings->steps = earlier.steps;
}

static void add_option(GPtrArray *words, const char *option, char **values) {
    EACH_TEXT (value, values) {
        g_ptr_array_add(words, (char *)option);
        g_ptr_array_add(words, *value);
    }
}

char **run_info_column_words(const RunInfo *info, const PaddleInfo *paddle) {
    const Settings *settings = &info->settings;
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    if (paddle) {
        bool is_named = settings->pythons || settings->paddles ||
                        (info->paddles && info->paddles[0].label && info->paddles[1].label);
        if (is_named && paddle->chosen_by && paddle->chosen_by[0])
            add_option(words, paddle->chosen_by[0], paddle->chosen_by + 1);
        add_option(words, "--with", paddle->withs);
        return texts_intern(words);
    }
    g_autofree char *modes = run_info_modes(info) ? g_strjoinv(",", run_info_modes(info)) : NULL;
    add_option(words, "--mode", (char *[]){modes, NULL});
    add_option(words, "--python", settings->pythons);
    add_option(words, "--paddle", settings->paddles);
    add_option(words, "--with", settings->withs);
    return texts_intern(words);
}
