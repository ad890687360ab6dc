#include "env/env_cache.h"

#include "base/files.h"
#include "base/places.h"
#include "base/tree.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

static char *in_environment(const char *name, const char *path) {
    g_autofree char *whole = g_strconcat(name, path, NULL);
    return place_cache(whole);
}

bool env_cache_has(const char *name) {
    g_autofree char *ready = in_environment(name, "/ready");
    g_autofree char *python = in_environment(name, "/bin/python");
    return access(ready, F_OK) == 0 && access(python, X_OK) == 0;
}

static bool make_whole(const char *name, EnvironmentMaker *make, const void *data, GError **error) {
    g_autofree char *folder = in_environment(name, "");
    g_autofree char *ready = in_environment(name, "/ready");
    tree_remove(folder);
    if (make(folder, data, error))
        return file_write(ready, "", 0, error);
    tree_remove(folder);
    return false;
}

char *env_cache_python(const char *name, EnvironmentMaker *make, const void *data, GError **error) {
    g_autofree char *python = in_environment(name, "/bin/python");
    if (env_cache_has(name))
        return g_steal_pointer(&python);
    g_autofree char *cache = place_cache(".");
    g_autofree char *lock_path = in_environment(name, ".lock");
    if (!folder_make(cache, error))
        return NULL;
    int lock = open(lock_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (lock < 0) {
        fail_errno(error, "cannot write in %s (IRMATRIX_CACHE names another cache)", cache);
        return NULL;
    }
    flock(lock, LOCK_EX);
    bool made = env_cache_has(name) || make_whole(name, make, data, error);
    close(lock);
    return made ? g_steal_pointer(&python) : NULL;
}
