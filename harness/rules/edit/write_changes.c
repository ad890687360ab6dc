/* Puts changes on disk. Every new text is written beside its file before any file is replaced. */
#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "rules/edit/edits.h"

#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    char *target; /* with links resolved, so that they stay links */
    char *draft;
} Staged;

static void staged_free(void *pointer) {
    Staged *staged = pointer;
    unlink(staged->draft);
    g_free(staged->target);
    g_free(staged->draft);
    g_free(staged);
}

static bool stage(const FileChange *change, GPtrArray *all, GError **error) {
    g_autofree char *absolute = place_absolute(change->path);
    char *real = realpath(absolute, NULL);
    Staged *staged = g_new(Staged, 1);
    staged->target = real ? real : g_strdup(absolute);
    staged->draft = g_strdup_printf("%s.%d.draft", staged->target, getpid());
    g_ptr_array_add(all, staged);

    g_autofree char *now = source_read(change->path, NULL);
    if (g_strcmp0(now, change->old) != 0 || (real && !now))
        return fail(error, "%s is not as it was read; run the command again", change->path);
    if (real && access(real, W_OK) != 0)
        return fail_errno(error, "cannot write %s", change->path);
    g_autofree char *folder = g_path_get_dirname(staged->target);
    struct stat old;
    return folder_make(folder, error) && file_write(staged->draft, change->text, -1, error) &&
           (stat(staged->target, &old) != 0 || chmod(staged->draft, old.st_mode & 07777) == 0 ||
            fail_errno(error, "cannot keep the permissions of %s", change->path));
}

static bool stage_and_replace(const GPtrArray *changes, GError **error) {
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(staged_free);
    EACH (FileChange, change, changes)
        if (!stage(change, all, error))
            return fail_prefix(error, "no file was changed: ");
    EACH (Staged, staged, all)
        if (rename(staged->draft, staged->target) != 0)
            return fail_errno(error, "cannot replace %s", staged->target);
    return true;
}

bool changes_write(const GPtrArray *changes, GError **error) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    bool written = stage_and_replace(changes, error);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return written;
}
