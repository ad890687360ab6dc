#include "session/paddle_pair.h"

#include "env/interpreter.h"

bool paddle_pair_is_version(const char *typed) {
    return typed && g_regex_match_simple("^[0-9][^/=,]*$", typed, G_REGEX_RAW, 0);
}

bool paddle_pair_has_version(const Settings *settings) {
    return !settings->from || !settings->to || paddle_pair_is_version(settings->from) ||
           paddle_pair_is_version(settings->to);
}

static GPtrArray *choose_one(const Settings *settings, const char *typed, GError **error) {
    char *words[] = {(char *)typed, NULL};
    if (paddle_pair_is_version(typed))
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

static GPtrArray *choose_both(const Settings *settings, GError **error) {
    if (g_str_equal(settings->from, settings->to))
        return fail_null(error,
                         "name two Paddles, as in: %s --from " OLD_PADDLE " --to " NEW_PADDLE,
                         g_get_prgname());
    /* Together, so that they get the same Python. */
    char *versions[] = {(char *)settings->from, (char *)settings->to, NULL};
    if (paddle_pair_is_version(settings->from) && paddle_pair_is_version(settings->to))
        return interpreters_choose(NULL, versions, settings->withs, error);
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

/* A build from source calls itself 0.0.0. */
static bool is_older_release(const char *version, const char *to) {
    return version && version[0] != '0' &&
           strverscmp(version, paddle_pair_is_version(to) ? to : NEW_PADDLE) < 0;
}

/* Returns the reason, to follow the version in a sentence. */
static const char *choose_old(Settings *settings, const char *pinned) {
    if (is_older_release(pinned, settings->to)) {
        settings->from = pinned;
        return ", which the requirements ask for,";
    }
    const char *active = interpreter_active_paddle();
    settings->from = is_older_release(active, settings->to) ? active : OLD_PADDLE;
    return settings->from == active ? ", which your Python has," : "";
}

GPtrArray *paddle_pair_choose(Settings *settings, const char *pinned, GError **error) {
    bool chooses_old = !settings->from, chooses = chooses_old || !settings->to;
    settings->to = settings->to ? settings->to : NEW_PADDLE;
    const char *reason = chooses_old ? choose_old(settings, pinned) : "";
    if (chooses)
        print_error("comparing Paddle %s%s with %s; --from and --to choose others", settings->from,
                    reason, settings->to);
    GPtrArray *pair = choose_both(settings, error);
    if (pair || !chooses_old || (*error)->code != ERROR_OF_NO_WHEEL ||
        strverscmp(settings->from, OLD_PADDLE) >= 0)
        return pair;
    print_error("Paddle %s cannot be installed, so " OLD_PADDLE
                " takes its place. To use your own, "
                "give --from its interpreter",
                settings->from);
    g_clear_error(error);
    settings->from = OLD_PADDLE;
    return choose_both(settings, error);
}
