#include "env/wheels.h"

#include "base/array.h"
#include "base/program.h"
#include "env/env_cache.h"
#include "env/releases.h"

bool wheels_installed(const char *version) {
    g_autofree char *name = g_strconcat("paddle-", version, NULL);
    return env_cache_has(name);
}

const char *wheels_numpy_limit(const char *version) {
    return g_str_has_prefix(version, "2.") ? "numpy<2" : NULL;
}

/* pip's own message names neither the Python nor the way out. */
static void explain_missing_wheel(const char *python, const char *version, GError **error) {
    g_autoptr(GPtrArray) releases = releases_available(NULL);
    g_autofree char *own = program_output((const char *[]){python, "--version", NULL}, NULL, NULL);
    EACH (char, release, releases)
        if (g_str_has_prefix(release, version))
            return;
    if (!releases || !own)
        return;
    g_autofree char *list = array_join(releases, ", ");
    g_clear_error(error);
    fail(error,
         "Paddle %s has no wheel for %s, which is the python3 on your PATH. Those that have one "
         "are %s. For another, "
         "put a Python that it supports first on the PATH, or install it yourself and name that "
         "interpreter with --python",
         version, g_strchomp(own), list);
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
    explain_missing_wheel(python, version, error);
    return false;
}

char *wheels_python(const char *version, GError **error) {
    if (!g_regex_match_simple("^[0-9]+\\.[0-9]+[0-9a-z.]*$", version, 0, 0))
        return fail_null(error, "'%s' is not a Paddle version; write it as in --paddle 2.6.2,3.3.1",
                         version);
    g_autofree char *name = g_strconcat("paddle-", version, NULL);
    return env_cache_python(name, install, version, error);
}
