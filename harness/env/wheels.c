#include "env/wheels.h"

#include "base/program.h"
#include "env/env_cache.h"

bool wheels_installed(const char *version) {
    g_autofree char *name = g_strconcat("paddle-", version, NULL);
    return env_cache_has(name);
}

const char *wheels_numpy_limit(const char *version) {
    return g_str_has_prefix(version, "2.") ? "numpy<2" : NULL;
}

static bool install(const char *folder, const void *version, GError **error) {
    g_autofree char *python = g_build_filename(folder, "bin/python", NULL);
    g_autofree char *paddle = g_strconcat("paddlepaddle==", version, NULL);
    /* Paddle imports setuptools without asking for it. With NumPy 2.4, float() of a one-element
     * tensor raises in 3.3. --with needs pip's --report. */
    const char *numpy = wheels_numpy_limit(version) ? wheels_numpy_limit(version) : "numpy<2.4";
    const char *make[] = {"python3", "-m", "venv", folder, NULL};
    const char *fill[] = {python, "-m",         "pip",    "install",   "--quiet", paddle,
                          numpy,  "setuptools", "pytest", "pip>=22.2", NULL};
    print_error("installing %s into %s, once", paddle, folder);
    if (program_run(make, NULL, error) && program_run(fill, NULL, error))
        return true;
    g_prefix_error(error,
                   "cannot install %s (--python takes an interpreter that has it): ", paddle);
    return false;
}

char *wheels_python(const char *version, GError **error) {
    if (!g_regex_match_simple("^[0-9]+\\.[0-9]+[0-9a-z.]*$", version, 0, 0)) {
        fail(error, "'%s' is not a Paddle version; write it as in --paddle 2.6.2,3.3.1", version);
        return NULL;
    }
    g_autofree char *name = g_strconcat("paddle-", version, NULL);
    return env_cache_python(name, install, version, error);
}
