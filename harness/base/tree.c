#include "base/tree.h"

#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    remove(path);
    return 0;
}

static int unlock_folder(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    if (kind == FTW_D || kind == FTW_DNR)
        chmod(path, S_IRWXU);
    return 0;
}

void tree_remove(const char *path) {
    if (remove(path) == 0)
        return;
    nftw(path, unlock_folder, 16, FTW_PHYS); /* tests leave read-only folders behind */
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}
