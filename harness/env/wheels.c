#include "env/wheels.h"

#include "base/files.h"
#include "base/places.h"
#include "base/program.h"
#include "base/tree.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

static char *in_environment(const char *version, const char *path) {
    g_autofree char *name = g_strconcat("paddle-", version, path, NULL);
    return place_cache(name);
}

bool wheels_installed(const char *version) {
    g_autofree char *ready = in_environment(version, "/ready");
    g_autofree char *python = in_environment(version, "/bin/python");
    return access(ready, F_OK) == 0 && access(python, X_OK) == 0;
}

static bool install(const char *version, const char *python, GError **error) {
    g_autofree char *folder = in_environment(version, "");
    g_autofree char *ready = in_environment(version, "/ready");
    g_autofree char *paddle = g_strconcat("paddlepaddle==", version, NULL);
    /* Paddle imports setuptools without asking for it, and 2.x is built against NumPy 1. With
     * NumPy 2.4, float() of a one-element tensor raises in 3.3. */
    const char *numpy = g_str_has_prefix(version, "2.") ? "numpy<2" : "numpy<2.4";
    const char *make[] = {"python3", "-m", "venv", folder, NULL};
    const char *fill[] = {python, "-m",  "pip",        "install", "--quiet",
                          paddle, numpy, "setuptools", "pytest",  NULL};
    print_error("installing %s into %s, once", paddle, folder);
    tree_remove(folder);
    g_autofree char *made = program_output(make, NULL, error);
    g_autofree char *filled = made ? program_output(fill, NULL, error) : NULL;
    if (filled)
        return file_write(ready, "", 0, error);
    tree_remove(folder);
    g_prefix_error(error,
                   "cannot install %s (--python takes an interpreter that has it): ", paddle);
    return false;
}

char *wheels_python(const char *version, GError **error) {
    if (!g_regex_match_simple("^[0-9]+\\.[0-9]+[0-9a-z.]*$", version, 0, 0)) {
        fail(error, "'%s' is not a Paddle version; write it as in --paddle 2.6.2,3.3.1", version);
        return NULL;
    }
    g_autofree char *python = in_environment(version, "/bin/python");
    if (wheels_installed(version))
        return g_steal_pointer(&python);
    g_autofree char *cache = place_cache(".");
    g_autofree char *lock_path = in_environment(version, ".lock");
    if (!folder_make(cache, error))
        return NULL;
    int lock = open(lock_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (lock < 0) {
        fail_errno(error, "cannot write in %s (IRMATRIX_CACHE names another cache)", cache);
        return NULL;
    }
    flock(lock, LOCK_EX);
    bool installed = wheels_installed(version) || install(version, python, error);
    close(lock);
    return installed ? g_steal_pointer(&python) : NULL;
}
