#include "base/tree.h"

#include <ftw.h>
#include <stdio.h>

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    remove(path);
    return 0;
}

void tree_remove(const char *path) {
    if (remove(path) != 0)
        nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}
