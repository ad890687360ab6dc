#include "model/publish.h"

#include "base/array.h"
#include "base/files.h"
#include "model/content.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static bool same_file(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return b && stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static bool check_target(const char *prefix, const char *suffix, bool written, const Model *input,
                         GError **error) {
    g_autofree char *target = g_strconcat(prefix, suffix, NULL);
    bool is_input = same_file(target, input->path) || same_file(target, input->info_path);
    EACH (const char, path, input->params_paths)
        is_input = is_input || same_file(target, path);
    if (is_input)
        return fail(error, "%s is part of the input, which is never overwritten; choose another -o",
                    target);
    if (!g_file_test(target, G_FILE_TEST_EXISTS))
        return true;
    if (!g_file_test(target, G_FILE_TEST_IS_REGULAR))
        return fail(error, "%s is not a regular file; choose another -o", target);
    return written ||
           fail(error, "%s belongs to another model; remove it, or choose another -o", target);
}

static bool check_targets(const char *prefix, ModelFormat format, const Model *input,
                          GError **error) {
    bool legacy = format == FORMAT_LEGACY;
    /* A graph of the other format would be left with our parameters. */
    return check_target(prefix, format_suffix(format), true, input, error) &&
           check_target(prefix, PARAMS_SUFFIX, input->storage != STORAGE_NONE, input, error) &&
           check_target(prefix, format_suffix(legacy ? FORMAT_PIR : FORMAT_LEGACY), false, input,
                        error) &&
           check_target(prefix, INFO_SUFFIX, legacy && input->info_path, input, error);
}

static char *prefix_in_folder(const char *folder, const Model *input) {
    g_autofree char *prefix = locate_prefix(input->path);
    g_autofree char *name = g_path_get_basename(prefix);
    return g_build_filename(folder, g_str_equal(name, "__model__") ? "model" : name, NULL);
}

bool publish_choose(Destination *to, const char *typed, const Model *input, ModelFormat format,
                    GError **error) {
    bool is_folder = g_str_has_suffix(typed, "/") || g_file_test(typed, G_FILE_TEST_IS_DIR);
    if (!is_folder &&
        g_str_has_suffix(typed, format_suffix(format == FORMAT_PIR ? FORMAT_LEGACY : FORMAT_PIR)))
        return fail(error, "%s has the wrong suffix: a %s graph ends in %s", typed,
                    format_name(format), format_suffix(format));
    g_autofree char *prefix = is_folder ? prefix_in_folder(typed, input) : locate_prefix(typed);
    to->prefix = g_intern_string(prefix);
    g_autofree char *graph = g_strconcat(prefix, format_suffix(format), NULL);
    Content content = format == FORMAT_PIR ? CONTENT_PIR : CONTENT_LEGACY;
    to->replaces = !is_folder && content_expect(graph, content, "", NULL);
    return check_targets(to->prefix, format, input, error);
}

/* A file under a temporary name, which is removed unless it has taken its place. */
typedef struct {
    char *target, *temporary;
    FILE *file;
} Draft;

static void draft_free(void *pointer) {
    Draft *draft = pointer;
    if (draft->file) {
        fclose(draft->file);
        unlink(draft->temporary);
    }
    g_free(draft->target);
    g_free(draft->temporary);
    g_free(draft);
}

static Draft *draft_new(GPtrArray *drafts, const char *prefix, const char *suffix, GError **error) {
    Draft *draft = g_new0(Draft, 1);
    g_ptr_array_add(drafts, draft);
    draft->target = g_strconcat(prefix, suffix, NULL);
    draft->temporary = g_strconcat(draft->target, ".XXXXXX", NULL);
    int descriptor = g_mkstemp_full(draft->temporary, O_WRONLY | O_CLOEXEC, 0666);
    draft->file = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (!draft->file)
        fail_errno(error, "cannot write %s", draft->target);
    return draft->file ? draft : NULL;
}

static bool draft_write(Draft *draft, const void *bytes, size_t size, GError **error) {
    return fwrite(bytes, 1, size, draft->file) == size ||
           fail_errno(error, "cannot write %s", draft->target);
}

static bool draft_append_file(Draft *draft, const char *path, GError **error) {
    g_autoptr(FILE) file = fopen(path, "rbe");
    char chunk[64 << 10];
    while (file && !feof(file) && !ferror(file))
        if (!draft_write(draft, chunk, fread(chunk, 1, sizeof chunk, file), error))
            return false;
    return (file && !ferror(file)) || fail_errno(error, "cannot read %s", path);
}

static bool draft_companions(GPtrArray *drafts, const char *prefix, const Model *source,
                             GError **error) {
    if (source->storage != STORAGE_NONE) {
        Draft *params = draft_new(drafts, prefix, PARAMS_SUFFIX, error);
        EACH (const char, path, source->params_paths)
            if (!params || !draft_append_file(params, path, error))
                return false;
    }
    if (!source->info_path)
        return true;
    Draft *info = draft_new(drafts, prefix, INFO_SUFFIX, error);
    return info && draft_append_file(info, source->info_path, error);
}

static bool draft_changes_a_file(const Draft *draft) {
    if (!g_file_test(draft->target, G_FILE_TEST_EXISTS))
        return false;
    g_autoptr(GMappedFile) old = g_mapped_file_new(draft->target, FALSE, NULL);
    g_autoptr(GMappedFile) new = g_mapped_file_new(draft->temporary, FALSE, NULL);
    if (!old || !new)
        return true;
    g_autoptr(GBytes) before = g_mapped_file_get_bytes(old);
    g_autoptr(GBytes) after = g_mapped_file_get_bytes(new);
    return !g_bytes_equal(before, after);
}

bool publish(Destination to, GBytes *graph, const Model *source, GError **error) {
    const char *prefix = to.prefix;
    g_autofree char *folder = g_path_get_dirname(prefix);
    g_autoptr(GPtrArray) drafts = g_ptr_array_new_with_free_func(draft_free);
    if (!folder_make(folder, error) || !draft_companions(drafts, prefix, source, error))
        return false;
    /* The graph comes last, so whoever finds it finds its parameters too. */
    Draft *last = draft_new(drafts, prefix, format_suffix(source->graph->format), error);
    if (!last || !draft_write(last, g_bytes_get_data(graph, NULL), g_bytes_get_size(graph), error))
        return false;
    EACH (Draft, draft, drafts)
        if (fflush(draft->file) != 0 || fsync(fileno(draft->file)) != 0)
            return fail_errno(error, "cannot write %s", draft->target);
    EACH (Draft, draft, drafts)
        if (!to.replaces && draft_changes_a_file(draft))
            return fail(error,
                        "%s is in the way, and only a model that -o names by its prefix is "
                        "replaced; remove it, or choose another -o",
                        draft->target);
    EACH (Draft, draft, drafts) {
        if (rename(draft->temporary, draft->target) != 0)
            return fail_errno(error, "cannot write %s", draft->target);
        fclose(g_steal_pointer(&draft->file));
    }
    return true;
}
