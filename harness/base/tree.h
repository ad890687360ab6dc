/* Needs libc only, so that the reaper can link it. */
#pragma once

/* Removes a file, or a folder with all that it holds, as far as it can. Links are not followed. */
void tree_remove(const char *path);
