#include "trees/keeper/redirect.h"

#include "trees/keeper/bytecode.h"
#include "trees/keeper/listing.h"
#include "trees/keeper/scripts.h"
#include "trees/keeper/writers.h"
#include "trees/messages.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

/* One path of a call. */
typedef struct {
    int place; /* of its argument */
    int folder;
    char text[PATH_MAX];
    Lookup lookup;
} Operand;

static int flags_of(const Call *call) {
    return call->shape->kind == CALL_CREAT ? O_WRONLY | O_CREAT | O_TRUNC
                                           : (int)call_argument(call, call->shape->flags);
}

static bool is_open(const Call *call) {
    return call->shape->kind == CALL_OPEN || call->shape->kind == CALL_CREAT;
}

static bool may_write(const Call *call) {
    if (call->shape->kind != CALL_OPEN)
        return !path_call_only_looks(call->shape);
    return !(flags_of(call) & O_PATH) && (flags_of(call) & WRITING_FLAGS);
}

static Following following_of(const Call *call) {
    int flags = flags_of(call);
    switch (call->shape->kind) {
    case CALL_OPEN:
    case CALL_CREAT:
        if ((flags & O_CREAT) && (flags & O_EXCL))
            return FOLLOW_NEVER;
        return flags & O_NOFOLLOW ? FOLLOW_IF_SLASH : FOLLOW_ALWAYS;
    case CALL_CREATE:
    case CALL_UNLINK:
    case CALL_RMDIR:
    case CALL_RENAME:
        return FOLLOW_NEVER;
    case CALL_LINK:
        return flags & AT_SYMLINK_FOLLOW ? FOLLOW_ALWAYS : FOLLOW_IF_SLASH;
    default:
        return call->shape->stays_at_link || (flags & AT_SYMLINK_NOFOLLOW) ? FOLLOW_IF_SLASH
                                                                           : FOLLOW_ALWAYS;
    }
}

/* Whether the call is about its descriptor itself, if it has no path. */
static bool may_lack_path(const Call *call) {
    CallKind kind = call->shape->kind;
    if (kind == CALL_CHANGE && call->shape->folder && !call_argument(call, call->shape->path))
        return true;
    return kind == CALL_CHANGE_OPEN ||
           ((kind == CALL_CHANGE || kind == CALL_LINK) && (flags_of(call) & AT_EMPTY_PATH));
}

static int find(const Call *call, int folder, int place, Following following, Operand *operand) {
    operand->place = place;
    operand->folder = folder ? (int)call_argument(call, folder) : AT_FDCWD;
    operand->lookup = call_new_lookup(call);
    *operand->text = '\0';
    Word address = call_argument(call, place);
    int error = address ? tracee_read_path(&call->tracee, address, operand->text) : 0;
    if (!error && !*operand->text && !may_lack_path(call))
        error = address ? ENOENT : EFAULT;
    return error ? error : lookup_path(&operand->lookup, operand->folder, operand->text, following);
}

/* Has the kernel go where the lookup did, if it would not by itself. */
static void lead(Call *call, const Operand *operand) {
    if (!operand->lookup.is_diverted)
        return;
    g_autofree char *real = lookup_real_path(&operand->lookup);
    call_set_text(call, operand->place, real);
}

/* After the writer has prepared the layer. A device or a pipe is left where it is. */
static void lead_to_layer(Call *call, Operand *operand, int error) {
    Lookup *lookup = &operand->lookup;
    Entry *entry = &lookup->entry;
    if (error) {
        call_answer(call, -error);
        return;
    }
    bool is_for_folder = !is_open(call) || (flags_of(call) & O_TMPFILE) == O_TMPFILE;
    if (entry->in_layer && is_for_folder)
        entry->in_original = false;
    lookup->is_diverted |= entry->in_layer || !entry->in_original;
    lead(call, operand);
    if (!entry->status.st_mode)
        call->written = g_strdup(entry->path);
}

static bool lead_to_bytecode(Call *call, const Operand *operand) {
    if (!g_str_has_suffix(operand->text, ".pyc"))
        return false;
    g_autofree char *above = g_path_get_dirname(operand->text);
    g_autofree char *folder = g_path_get_dirname(above);
    Lookup lookup = call_new_lookup(call);
    if (!g_str_has_suffix(above, "__pycache__") ||
        lookup_path(&lookup, operand->folder, folder, FOLLOW_ALWAYS) != 0)
        return false;
    g_autofree char *name = g_path_get_basename(above);
    g_autofree char *path =
        g_build_filename(lookup.entry.path, name, strrchr(operand->text, '/'), NULL);
    g_autofree char *kept = bytecode_find(lookup.layer, path);
    if (kept)
        call_set_text(call, operand->place, kept);
    return kept != NULL;
}

/* A link of /proc may lead into a layer. getcwd counts the NUL, and does not cut short. */
static void hide_layer_in_link(Call *call, const char *link) {
    g_autofree char *target = g_file_read_link(link, NULL);
    const char *seen = target ? path_as_seen(target) : NULL;
    if (seen == target)
        return;
    bool is_getcwd = call->shape->kind == CALL_GETCWD;
    size_t room = call_argument(call, call->shape->other + 1);
    size_t size = is_getcwd ? strlen(seen) + 1 : MIN(strlen(seen), room);
    if (is_getcwd && g_str_has_suffix(seen, " (deleted)"))
        call_answer(call, -ENOENT);
    else if (size > room)
        call_answer(call, -ERANGE);
    else if (tracee_write(&call->tracee, call_argument(call, call->shape->other), seen, size))
        call_answer(call, (long)size);
}

static void look(Call *call, const Operand *operand) {
    const Entry *entry = &operand->lookup.entry;
    CallKind kind = call->shape->kind;
    if (operand->lookup.is_diverted && !entry->status.st_mode && entry->is_covered) {
        call_answer(call, -ENOENT);
        return;
    }
    lead(call, operand);
    if (kind == CALL_READLINK && g_str_has_prefix(entry->path, "/proc/"))
        hide_layer_in_link(call, entry->path);
    if (kind == CALL_OPEN)
        writer_note_read(call->process->writer, entry);
    if (kind == CALL_EXEC)
        scripts_start(call, &operand->lookup, operand->text);
    /* Python's imports notice a new file by its folder's time. */
    if ((kind == CALL_STAT || kind == CALL_STATX) && entry_is_merged(entry)) {
        call->folder = entry->status;
        call->fate = CALL_IS_CHANGED;
    }
}

static void change_by_path(Call *call, Operand *operand) {
    const PathCall *twin = path_call(call->shape->by_path);
    Word *arguments = call->tracee.arguments;
    if (twin->folder)
        memmove(arguments + 2, arguments + 1, 2 * sizeof(Word));
    call->tracee.number = twin->number;
    if (twin->flags)
        call_set_argument(call, twin->flags, 0);
    operand->place = twin->path;
    lead_to_layer(call, operand, writer_change(call->process->writer, &operand->lookup));
}

static void rename_or_link(Call *call, Operand *from) {
    const PathCall *shape = call->shape;
    LayerWriter *writer = call->process->writer;
    Operand to;
    int error = find(call, shape->folder ? shape->other - 1 : 0, shape->other, FOLLOW_NEVER, &to);
    bool is_covered = from->lookup.entry.is_covered;
    if (error) {
        call_answer(call, -error);
    } else if (shape->kind == CALL_RENAME && (is_covered || to.lookup.entry.is_covered)) {
        call_answer(call, -writer_rename(writer, &from->lookup, &to.lookup, flags_of(call)));
    } else {
        /* A link to an original would let a write reach it. */
        if (is_covered)
            lead_to_layer(call, from, writer_change(writer, &from->lookup));
        else
            lead(call, from);
        if (call->fate == CALL_IS_ANSWERED)
            return;
        if (to.lookup.entry.is_covered)
            lead_to_layer(call, &to, writer_create(writer, &to.lookup));
        else
            lead(call, &to);
    }
}

static void write_covered(Call *call, Operand *operand) {
    LayerWriter *writer = call->process->writer;
    Lookup *lookup = &operand->lookup;
    CallKind kind = call->shape->kind;
    if (is_open(call))
        lead_to_layer(call, operand, writer_open(writer, lookup, flags_of(call)));
    else if (kind == CALL_CREATE)
        lead_to_layer(call, operand, writer_create(writer, lookup));
    else if (kind == CALL_CHANGE)
        lead_to_layer(call, operand, writer_change(writer, lookup));
    else if (kind == CALL_CHANGE_OPEN)
        change_by_path(call, operand);
    else
        call_answer(call, -writer_remove(writer, lookup,
                                         kind == CALL_RMDIR || (flags_of(call) & AT_REMOVEDIR)));
}

/* The kernel can then say why, and knows better for a process that has mounts of its own. */
static bool fails_outside(const Lookup *lookup) {
    const Entry *entry = &lookup->entry;
    return *entry->path && !entry->status.st_mode && !entry->is_covered && !lookup->is_diverted;
}

static void redirect_path(Call *call) {
    const PathCall *shape = call->shape;
    Operand operand;
    int error = find(call, shape->folder, shape->path, following_of(call), &operand);
    if (!may_write(call)) {
        if (g_str_has_prefix(operand.text, WRITER_DOOR))
            writers_enter(call, operand.text + strlen(WRITER_DOOR));
        else if (is_open(call) && lead_to_bytecode(call, &operand))
            return;
        else if (!error)
            look(call, &operand);
        else if (operand.lookup.is_diverted)
            call_answer(call, -error);
    } else if (error) {
        if (shape->other || !fails_outside(&operand.lookup))
            call_answer(call, -error);
    } else if (shape->kind == CALL_RENAME || shape->kind == CALL_LINK) {
        rename_or_link(call, &operand);
    } else if (operand.lookup.entry.is_covered) {
        write_covered(call, &operand);
    } else if (*operand.text) {
        lead(call, &operand);
    }
}

/* An address has room for about 100 bytes, so the keeper lends a descriptor of the folder. */
static void redirect_socket(Call *call) {
    struct {
        struct sockaddr_un address;
        char end;
    } given = {0};
    struct sockaddr_un *address = &given.address;
    size_t size = MIN((socklen_t)call_argument(call, 3), sizeof *address);
    if (!tracee_read(&call->tracee, call_argument(call, 2), address, size) ||
        address->sun_family != AF_UNIX || !*address->sun_path)
        return;
    bool binds = call->shape->kind == CALL_BIND;
    Lookup lookup = call_new_lookup(call);
    int error =
        lookup_path(&lookup, AT_FDCWD, address->sun_path, binds ? FOLLOW_NEVER : FOLLOW_ALWAYS);
    if (!lookup.is_diverted && !(binds && lookup.entry.is_covered))
        return;
    if (!error && binds && lookup.entry.is_covered)
        error = writer_create(call->process->writer, &lookup);
    g_autofree char *real = lookup_real_path(&lookup);
    g_autofree char *folder = g_path_get_dirname(real);
    if (!error && (call->lent = open(folder, O_PATH | O_CLOEXEC)) < 0)
        error = errno;
    if (!error &&
        snprintf(address->sun_path, sizeof address->sun_path, "/proc/%d/fd/%d%s", getpid(),
                 call->lent, strrchr(real, '/')) >= (int)sizeof address->sun_path)
        error = ENAMETOOLONG;
    call_set_argument(call, 2, tracee_push(&call->tracee, address, sizeof *address));
    call_set_argument(call, 3, sizeof *address);
    if (error)
        call_answer(call, error == EEXIST ? -EADDRINUSE : -error);
}

void redirect_begin(Call *call) {
    CallKind kind = call->shape->kind;
    bool writes = may_write(call);
    if (writes)
        lookup_forget_folders();
    (writes ? g_rw_lock_writer_lock : g_rw_lock_reader_lock)(&layers_lock);
    if (kind == CALL_GETCWD) {
        g_autofree char *link = g_strdup_printf("/proc/%d/cwd", call->tracee.thread);
        hide_layer_in_link(call, link);
    } else if (kind == CALL_LIST) {
        listing_read(call);
    } else if (kind == CALL_BIND || kind == CALL_CONNECT) {
        redirect_socket(call);
    } else {
        redirect_path(call);
    }
    if (writes) /* it may move one of them */
        lookup_forget_folders();
    (writes ? g_rw_lock_writer_unlock : g_rw_lock_reader_unlock)(&layers_lock);
}

static void show_layers_folder(const Call *call) {
    Word address = call_argument(call, call->shape->other);
    const struct stat *own = &call->folder;
    struct stat plain;
    struct statx extended;
    if (call->shape->kind == CALL_STAT &&
        tracee_read(&call->tracee, address, &plain, sizeof plain)) {
        plain.st_mode = own->st_mode;
        plain.st_mtim = own->st_mtim;
        tracee_write(&call->tracee, address, &plain, sizeof plain);
    } else if (tracee_read(&call->tracee, address, &extended, sizeof extended)) {
        extended.stx_mode = own->st_mode;
        extended.stx_mtime = (struct statx_timestamp){own->st_mtim.tv_sec, own->st_mtim.tv_nsec};
        tracee_write(&call->tracee, address, &extended, sizeof extended);
    }
}

long redirect_end(Call *call, long result) {
    if (result < 0)
        return result;
    if (call->folder.st_mode)
        show_layers_folder(call);
    /* Its writer may have been saved before the file was there. */
    if (call->written) {
        Entry absent = {0};
        g_strlcpy(absent.path, call->written, sizeof absent.path);
        g_rw_lock_writer_lock(&layers_lock);
        writer_touch(call->process->writer, &absent, true);
        g_rw_lock_writer_unlock(&layers_lock);
    }
    return call->replaces_result ? call->result : result;
}
