#include "env/environments.h"

#include "base/array.h"
#include "base/interned.h"
#include "base/places.h"
#include "env/start_driver.h"

#include <unistd.h>

char *environments_uv(void) {
    g_autofree char *beside = place_support("uv");
    const char *choices[] = {g_getenv("IRMATRIX_UV"), beside, "uv"};
    char *found = NULL;
    for (size_t i = 0; !found && i < G_N_ELEMENTS(choices); i++)
        found = choices[i] ? g_find_program_in_path(choices[i]) : NULL;
    return found;
}

/* The wheel's launcher names its own Python, since the python3 on the PATH may be too old. */
static json_t *ask(const char *job, const GPtrArray *versions, char **withs, GError **error) {
    g_autofree char *cache = place_cache(".");
    g_autofree char *uv = environments_uv();
    g_autofree char *python3 = g_find_program_in_path("python3");
    const char *own = g_getenv("IRMATRIX_OWN_PYTHON");
    if (!own && !python3)
        return fail_null(error, "irmatrix needs a python3 on the PATH to make its environments");
    json_t *question =
        json_pack("{ss so so so so so so}", "job", job, "cache", json_text(cache), "root",
                  json_text(place_root()), "uv", json_text(uv), "python3", json_text(python3),
                  "versions", json_texts(versions), "withs", json_text_vector(withs));
    g_autoptr(json_t) answer =
        interpreter_ask_aloud(own ? own : python3, "environments", question, error);
    if (!answer)
        fail_prefix(error, "cannot make the environments, which takes Python 3.9 or later; ");
    const char *kind = json_get_string(answer, "kind");
    if (!kind)
        return g_steal_pointer(&answer);
    fail(error, "%s", json_get_string(answer, "error"));
    if (error && g_str_equal(kind, "requirements"))
        (*error)->code = ERROR_OF_REQUIREMENTS;
    if (error && g_str_equal(kind, "no-wheel"))
        (*error)->code = ERROR_OF_NO_WHEEL;
    return NULL;
}

static char *plain_python(const char *version) {
    g_autofree char *name = g_strdup_printf("paddle-%s/bin/python", version);
    return place_cache(name);
}

bool environments_have(const char *version) {
    g_autofree char *python = plain_python(version);
    g_autofree char *ready = g_canonicalize_filename("../../ready", python);
    return access(ready, F_OK) == 0 && access(python, X_OK) == 0;
}

/* The usual case, which is spared the start of a Python. */
static GPtrArray *find_ready(const GPtrArray *versions) {
    g_autoptr(GPtrArray) pythons = array_of_strings();
    g_autofree char *first = NULL;
    EACH (char, version, versions) {
        char *python = plain_python(version);
        g_ptr_array_add(pythons, python);
        g_autofree char *real = realpath(python, NULL);
        first = first ? first : g_strdup(real);
        if (!environments_have(version) || g_strcmp0(first, real) != 0)
            return NULL;
    }
    return g_steal_pointer(&pythons);
}

GPtrArray *environments_make(const GPtrArray *versions, char **withs, GError **error) {
    EACH (char, version, versions)
        if (!g_regex_match_simple("^[0-9]+\\.[0-9]+[0-9a-z.]*$", version, G_REGEX_RAW, 0))
            return fail_null(error,
                             "'%s' is not a Paddle version; write it as in --paddle 2.6.2,3.3.1",
                             version);
    GPtrArray *pythons = withs || g_getenv("UV_PYTHON") ? NULL : find_ready(versions);
    if (pythons)
        return pythons;
    g_autoptr(json_t) answer = ask("make", versions, withs, error);
    if (!answer)
        return NULL;
    pythons = array_of_strings();
    g_auto(GStrv) made = json_get_vector(answer, "pythons");
    EACH_TEXT (python, made)
        g_ptr_array_add(pythons, g_strdup(*python));
    return pythons;
}

GPtrArray *environments_releases(GError **error) {
    g_autoptr(json_t) answer = ask("releases", NULL, NULL, error);
    if (!answer) {
        fail_prefix(error, "cannot list Paddle's releases; name the versions, as in --paddle "
                           "2.6.2,3.3.1: ");
        return NULL;
    }
    GPtrArray *releases = g_ptr_array_new();
    g_auto(GStrv) listed = json_get_vector(answer, "releases");
    EACH_TEXT (release, listed)
        g_ptr_array_add(releases, (char *)g_intern_string(*release));
    return releases;
}

bool environments_read_project(char **typed_withs, Declared *declared, GError **error) {
    g_autoptr(json_t) answer = ask("declared", NULL, typed_withs, error);
    *declared = (Declared){.paddle = json_get_interned(answer, "paddle")};
    g_auto(GStrv) withs = json_get_vector(answer, "withs");
    EACH_TEXT (path, withs)
        declared->withs = texts_append(declared->withs, *path);
    return answer != NULL;
}
