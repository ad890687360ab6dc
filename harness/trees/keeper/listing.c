#include "trees/keeper/listing.h"

#include "base/array.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <sys/syscall.h>

/* The names as they were when the process began to read, so that it may remove them meanwhile. */
typedef struct {
    char *folder;
    GPtrArray *names;
} OpenListing;

static char *omitted_folder, *omitted_name;

void listing_omit(const char *path) {
    omitted_folder = g_path_get_dirname(path);
    omitted_name = g_path_get_basename(path);
}

static void listing_free(void *data) {
    OpenListing *listing = data;
    g_free(listing->folder);
    g_ptr_array_unref(listing->names);
    g_free(listing);
}

static OpenListing *listing_new(const Layer *layer, const Entry *folder) {
    GPtrArray *names = layer_list(layer, folder);
    for (guint i = names->len; g_str_equal(folder->path, omitted_folder) && i-- > 0;)
        if (g_str_equal(((FolderName *)names->pdata[i])->name, omitted_name))
            g_ptr_array_remove_index(names, i);
    for (size_t dots = 2; dots > 0; dots--) {
        FolderName *name = g_malloc0(sizeof(FolderName) + dots + 1);
        *name = (FolderName){.inode = folder->status.st_ino, .type = DT_DIR};
        memset(name->name, '.', dots);
        g_ptr_array_insert(names, 0, name);
    }
    return NEW(OpenListing, g_strdup(folder->path), names);
}

static guint64 position_of(pid_t thread, int descriptor) {
    g_autofree char *path = g_strdup_printf("/proc/%d/fdinfo/%d", thread, descriptor);
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) && g_str_has_prefix(text, "pos:")
               ? g_ascii_strtoull(text + strlen("pos:"), NULL, 10)
               : 0;
}

/* The older call has the type in a record's last byte. */
static bool add_record(GByteArray *records, size_t room, const FolderName *name, guint64 next,
                       bool is_older) {
    struct dirent64 record = {.d_ino = name->inode, .d_off = (off64_t)next, .d_type = name->type};
    char *text = is_older ? (char *)&record + offsetof(struct dirent64, d_type) : record.d_name;
    record.d_reclen = (offsetof(struct dirent64, d_name) + strlen(name->name) + 8) & ~7U;
    memcpy(text, name->name, strlen(name->name) + 1);
    if (is_older)
        ((unsigned char *)&record)[record.d_reclen - 1] = name->type;
    if (records->len + record.d_reclen > room)
        return false;
    g_byte_array_append(records, (guint8 *)&record, record.d_reclen);
    return true;
}

/* The call becomes an lseek, so that the descriptor holds the place in the listing. */
static void answer(Call *call, const GPtrArray *names, guint64 position) {
    g_autoptr(GByteArray) records = g_byte_array_new();
    size_t room = (unsigned)call_argument(call, 3);
    bool is_older = call->shape->number != SYS_getdents64;
    while (position < names->len &&
           add_record(records, room, names->pdata[position], position + 1, is_older))
        position++;
    if (!records->len) {
        call_answer(call, position < names->len ? -EINVAL : 0);
    } else if (!tracee_write(&call->tracee, call_argument(call, 2), records->data, records->len)) {
        call_answer(call, -EFAULT);
    } else {
        call->tracee.number = SYS_lseek;
        call_set_argument(call, 2, position);
        call_set_argument(call, 3, SEEK_SET);
        call->result = records->len;
        call->replaces_result = true;
    }
}

static bool differs_from_original(const Entry *folder) {
    return folder->is_hidden || entry_is_merged(folder) ||
           g_str_equal(folder->path, omitted_folder);
}

void listing_read(Call *call) {
    TracedProcess *process = call->process;
    int descriptor = (int)call_argument(call, 1);
    Lookup lookup = call_new_lookup(call);
    const Entry *folder = &lookup.entry;
    if (lookup_path(&lookup, descriptor, "", FOLLOW_NEVER) != 0 || !folder->is_covered)
        return;
    if (!process->listings)
        process->listings = g_hash_table_new_full(NULL, NULL, NULL, listing_free);
    void *key = GINT_TO_POINTER(descriptor);
    if (!differs_from_original(folder) && !g_hash_table_contains(process->listings, key))
        return;
    guint64 position = position_of(lookup.thread, descriptor);
    if (position == 0 && differs_from_original(folder))
        g_hash_table_insert(process->listings, key, listing_new(lookup.layer, folder));
    else if (position == 0)
        g_hash_table_remove(process->listings, key);
    const OpenListing *listing = g_hash_table_lookup(process->listings, key);
    if (listing && g_str_equal(listing->folder, folder->path))
        answer(call, listing->names, position);
}
