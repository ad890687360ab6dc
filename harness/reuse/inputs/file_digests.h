/* The digests and outlines of files, each worked out once and then kept in the database. */
#pragma once

#include "reuse/inputs/outline.h"
#include "store/database.h"

typedef struct FileDigests FileDigests;

/* It takes each file as it finds it first, so make a new one after files may have changed. */
FileDigests *file_digests_new(Database *database);
void file_digests_free(FileDigests *digests);

/* Of the content; STATE_ABSENT if there is no file. The path is absolute and interned. */
uint64_t file_digest(FileDigests *digests, const char *path);

/* Of the file as it is now, and of an earlier content. They are borrowed, and NULL if there is
 * none. */
const GArray *file_outline(FileDigests *digests, const char *path);
const GArray *stored_outline(FileDigests *digests, uint64_t digest);

/* Python trusts bytecode whose source has the same size and whole second, as after a quick edit.
 * This removes the bytecode of each known module whose content has changed. */
void file_digests_remove_stale_bytecode(FileDigests *digests);

/* Once, within a transaction that writes. */
void file_digests_save(FileDigests *digests);
