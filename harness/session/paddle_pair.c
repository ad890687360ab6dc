#include "session/paddle_pair.h"

#include "env/interpreter.h"

static bool is_version(const char *typed) {
    return typed && g_regex_match_simple("^[0-9][^/=,]*$", typed, G_REGEX_RAW, 0);
}

bool paddle_pair_has_version(const Settings *settings) {
    return is_version(settings->from) || is_version(settings->to);
}

static GPtrArray *choose_one(const Settings *settings, const char *typed, GError **error) {
    char *words[] = {(char *)typed, NULL};
    if (is_version(typed))
        return interpreters_choose(NULL, words, settings->withs, error);
    return interpreters_choose(words, NULL,
                               paddle_pair_has_version(settings) ? NULL : settings->withs, error);
}

/* Two builds, or two sets of packages, may have one version of Paddle. */
static void relabel(Interpreter *python, const char *label) {
    python->label = g_intern_string(label);
    python->option = "--python";
    g_free(python->value);
    python->value = g_strconcat(label, "=", python->program, NULL);
}

GPtrArray *paddle_pair_choose(const Settings *settings, GError **error) {
    if (!settings->from || !settings->to || g_str_equal(settings->from, settings->to)) {
        fail(error, "name two Paddles, as in: %s --from 2.6.2 --to 3.3.1", g_get_prgname());
        return NULL;
    }
    g_autoptr(GPtrArray) both = choose_one(settings, settings->from, error);
    GPtrArray *newer = both ? choose_one(settings, settings->to, error) : NULL;
    if (!newer)
        return NULL;
    g_ptr_array_extend_and_steal(both, newer);
    if (((Interpreter *)both->pdata[0])->label == ((Interpreter *)both->pdata[1])->label) {
        relabel(both->pdata[0], "old");
        relabel(both->pdata[1], "new");
    }
    return g_steal_pointer(&both);
}
