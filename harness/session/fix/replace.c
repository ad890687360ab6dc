#include "session/fix/replace.h"

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_BYTES = 1 << 30 };

typedef struct {
    const char *path;
    char *before; /* its content */
    size_t length;
    char *beside; /* the new file, until it has taken the place of the old */
} Replacement;

static void replacement_free(void *pointer) {
    Replacement *replacement = pointer;
    if (replacement->beside)
        unlink(replacement->beside);
    g_free(replacement->beside);
    g_free(replacement->before);
    g_free(replacement);
}

static bool is_later(struct timespec a, struct timespec b) {
    return a.tv_sec > b.tv_sec || (a.tv_sec == b.tv_sec && a.tv_nsec > b.tv_nsec);
}

static bool check_unchanged(Replacement *replacement, const char *digest, struct timespec since,
                            struct stat *status, GError **error) {
    const char *path = replacement->path;
    g_autofree char *real = realpath(path, NULL);
    g_autofree char *root = realpath(place_root(), NULL);
    if (g_strcmp0(real, path) != 0 || !root || !path_is_within(path, root))
        return fail(error, "%s is no longer a file of the project", path);
    replacement->before = file_read(path, MAX_BYTES, &replacement->length, error);
    if (!replacement->before)
        return false;
    g_autofree char *now = g_compute_checksum_for_data(
        G_CHECKSUM_SHA256, (const guchar *)replacement->before, replacement->length);
    if (stat(path, status) != 0 || is_later(status->st_ctim, since) || !g_str_equal(now, digest))
        return fail(error, "%s has changed since the run began", path);
    return true;
}

static bool write_beside(Replacement *replacement, const char *content, const struct stat *status,
                         GError **error) {
    size_t length;
    g_autofree char *bytes = file_read(content, MAX_BYTES, &length, error);
    if (!bytes)
        return false;
    g_autofree char *folder = g_path_get_dirname(replacement->path);
    g_autofree char *beside = g_build_filename(folder, ".irmatrix-edit-XXXXXX", NULL);
    int file = g_mkstemp_full(beside, O_WRONLY | O_CLOEXEC, 0600);
    if (file < 0)
        return fail_errno(error, "cannot write beside %s", replacement->path);
    replacement->beside = g_steal_pointer(&beside);
    /* Only root may give a file away. Anyone else keeps at least its group, where they can. */
    if (fchown(file, status->st_uid, status->st_gid) != 0)
        (void)!fchown(file, (uid_t)-1, status->st_gid);
    bool is_written = write(file, bytes, length) == (ssize_t)length &&
                      fchmod(file, status->st_mode & ALLPERMS) == 0 && fsync(file) == 0;
    if (!is_written)
        fail_errno(error, "cannot write beside %s", replacement->path);
    close(file);
    return is_written;
}

static bool swap_all(const GPtrArray *replacements, GError **error) {
    EACH (Replacement, replacement, replacements) {
        if (rename(replacement->beside, replacement->path) == 0) {
            g_clear_pointer(&replacement->beside, g_free);
            continue;
        }
        fail_errno(error, "cannot replace %s", replacement->path);
        EACH (Replacement, done, replacements)
            if (!done->beside && !file_write(done->path, done->before, (gssize)done->length, NULL))
                print_error("%s could not be put back, and has its edits", done->path);
        return false;
    }
    return true;
}

bool replace_files(const json_t *files, struct timespec since, GError **error) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    GPtrArray *replacements = g_ptr_array_new_with_free_func(replacement_free);
    bool is_sound = true;
    for (size_t i = 0; is_sound && i < json_array_size(files); i++) {
        const json_t *file = json_array_get(files, i);
        Replacement *replacement = NEW(Replacement, .path = json_get_string(file, "file"));
        g_ptr_array_add(replacements, replacement);
        struct stat status = {0};
        is_sound =
            check_unchanged(replacement, json_get_string(file, "digest"), since, &status, error) &&
            write_beside(replacement, json_get_string(file, "final"), &status, error);
    }
    is_sound = is_sound && swap_all(replacements, error);
    g_ptr_array_unref(replacements);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return is_sound;
}
