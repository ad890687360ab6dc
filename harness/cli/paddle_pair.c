#include "cli/paddle_pair.h"

#include "env/interpreter.h"

void paddle_pair_clear(PaddlePair *pair) {
    g_free(pair->from);
    g_free(pair->to);
}

static bool is_version(const char *typed) {
    return typed && g_regex_match_simple("^[0-9][^/=,]*$", typed, G_REGEX_RAW, 0);
}

bool paddle_pair_has_version(const PaddlePair *pair) {
    return is_version(pair->from) || is_version(pair->to);
}

static GPtrArray *choose_one(const PaddlePair *pair, char *typed, char **withs, GError **error) {
    char *words[] = {typed, NULL};
    if (is_version(typed))
        return interpreters_choose(NULL, words, withs, error);
    return interpreters_choose(words, NULL, paddle_pair_has_version(pair) ? NULL : withs, error);
}

/* Two builds, or two sets of packages, may have one version of Paddle. */
static void relabel(Interpreter *python, const char *label) {
    python->label = g_intern_string(label);
    python->option = "--python";
    g_free(python->value);
    python->value = g_strconcat(label, "=", python->program, NULL);
}

GPtrArray *paddle_pair_choose(const PaddlePair *pair, char **withs, GError **error) {
    if (!pair->from || !pair->to || g_str_equal(pair->from, pair->to)) {
        fail(error, "name two Paddles, as in: %s --from 2.6.2 --to 3.3.1", g_get_prgname());
        return NULL;
    }
    g_autoptr(GPtrArray) both = choose_one(pair, pair->from, withs, error);
    GPtrArray *newer = both ? choose_one(pair, pair->to, withs, error) : NULL;
    if (!newer)
        return NULL;
    g_ptr_array_extend_and_steal(both, newer);
    if (((Interpreter *)both->pdata[0])->label == ((Interpreter *)both->pdata[1])->label) {
        relabel(both->pdata[0], "old");
        relabel(both->pdata[1], "new");
    }
    return g_steal_pointer(&both);
}
