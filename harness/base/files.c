#include "base/files.h"

#include "base/array.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *file_read(const char *path, size_t limit, size_t *length, GError **error) {
    struct stat status;
    char *bytes = NULL;
    if (stat(path, &status) != 0)
        fail_errno(error, "cannot read %s", path);
    else if (!S_ISREG(status.st_mode))
        fail(error, "%s is not a regular file", path);
    else if ((size_t)status.st_size > limit)
        fail(error, "%s is over the limit of %zu MiB; is it the right file?", path, limit >> 20);
    else
        g_file_get_contents(path, &bytes, length, error);
    return bytes;
}

bool file_write(const char *path, const char *bytes, gssize length, GError **error) {
    struct stat old;
    int permissions = stat(path, &old) == 0 ? (int)(old.st_mode & 0777) : 0666;
    return g_file_set_contents_full(path, bytes, length, G_FILE_SET_CONTENTS_CONSISTENT,
                                    permissions, error);
}

bool folder_make(const char *path, GError **error) {
    return g_mkdir_with_parents(path, 0777) == 0 ||
           fail_errno(error, "cannot make the folder %s", path);
}

GPtrArray *folder_names(const char *path, GError **error) {
    g_autoptr(GDir) folder = g_dir_open(path, 0, error);
    if (!folder)
        return NULL;
    GPtrArray *names = array_of_strings();
    for (const char *name; (name = g_dir_read_name(folder));)
        g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, array_compare_strings);
    return names;
}

bool folder_is_skipped(const char *path) {
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *marker = g_build_filename(path, "pyvenv.cfg", NULL);
    g_autofree char *kept = g_build_filename(path, KEPT_FILES_LIST, NULL);
    return name[0] == '.' || g_str_equal(name, "__pycache__") ||
           g_str_equal(name, "node_modules") || g_str_equal(name, "site-packages") ||
           access(marker, F_OK) == 0 || access(kept, F_OK) == 0;
}

char *path_relative(const char *path, const char *base) {
    g_auto(GStrv) to = g_strsplit(path + 1, "/", -1);
    g_auto(GStrv) from = g_strsplit(base + 1, "/", -1);
    size_t shared = 0;
    while (to[shared] && from[shared] && g_str_equal(to[shared], from[shared]))
        shared++;
    GString *out = g_string_new(NULL);
    for (size_t i = shared; from[i]; i++)
        g_string_append(out, "../");
    for (size_t i = shared; to[i]; i++)
        g_string_append_printf(out, "%s/", to[i]);
    return g_string_free(
        out->len ? g_string_truncate(out, out->len - 1) : g_string_assign(out, "."), FALSE);
}

bool path_is_within(const char *path, const char *folder) {
    size_t length = g_str_equal(folder, "/") ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || !path[length]);
}

char *path_stem(const char *path) {
    char *stem = g_path_get_basename(path);
    char *dot = strrchr(stem, '.');
    if (dot && dot != stem)
        *dot = '\0';
    return stem;
}

char *path_module(const char *path) {
    const char *name = strrchr(path, '/');
    return g_strndup(path, name - path + strcspn(name, "."));
}
