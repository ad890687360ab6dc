#include "written/written.h"

#include "base/array.h"

#include <sys/stat.h>

static void written_file_free(void *pointer) {
    WrittenFile *file = pointer;
    g_free(file->path);
    g_free(file->content);
    g_free(file);
}

static void set_site(WrittenFile *file, const json_t *site) {
    if (!json_is_object(site))
        return;
    file->file = json_get_interned(site, "file");
    file->line = (int)json_get_integer(site, "line");
    file->when = json_get_number(site, "when");
    file->is_log = json_get_bool(site, "is_log");
}

Written *written_new(const json_t *description, const char *folder) {
    Written *written = NEW(Written, .files = g_ptr_array_new_with_free_func(written_file_free),
                           .inputs = g_ptr_array_new_with_free_func(written_file_free),
                           .sites = json_incref(json_object_get(description, "sites")),
                           .is_partial = json_get_bool(description, "is_partial"));
    size_t index;
    const json_t *item;
    json_array_foreach (json_object_get(description, "files"), index, item) {
        const char *path = json_get_string(item, "path");
        const char *copy = json_get_string(item, "copy");
        if (!path)
            continue;
        WrittenFile *file =
            NEW(WrittenFile, .path = g_strdup(path),
                .is_temporary = json_get_bool(item, "is_temporary"),
                .is_removed = json_get_bool(item, "is_removed"),
                .size = json_get_integer(item, "size"), .when = json_get_number(item, "when"),
                .content = copy ? g_build_filename(folder, copy, NULL) : NULL,
                .is_too_large = json_get_bool(item, "is_too_large"));
        set_site(file, json_object_get(item, "site"));
        g_ptr_array_add(written->files, file);
    }
    return written;
}

void written_free(Written *written) {
    g_ptr_array_unref(written->files);
    g_ptr_array_unref(written->inputs);
    json_decref(written->sites);
    g_free(written);
}

void written_add(const Written *written, GPtrArray *list, const char *path, const char *content) {
    const WrittenFile *last = array_at(list, list->len - 1);
    if (last && !last->is_temporary && !last->is_removed && g_str_equal(last->path, path))
        g_ptr_array_remove_index(list, list->len - 1);
    struct stat status;
    if (stat(content, &status) != 0)
        return;
    WrittenFile *file =
        NEW(WrittenFile, .path = g_strdup(path), .size = status.st_size,
            .when = (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec / 1e9,
            .content = g_strdup(content));
    set_site(file, json_object_get(written->sites, path));
    g_ptr_array_add(list, file);
}
