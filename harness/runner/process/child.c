#include "runner/process/child.h"

#include "runner/process/capture.h"
#include "runner/process/reaper.h"
#include "runner/process/system.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include "plan/spec_request.h"
#include <sys/wait.h>

enum { DUMP_MILLISECONDS = 200, TERM_MILLISECONDS = 1000, POLL_MILLISECONDS = 20 };

struct Child {
    Pool *pool;
    ChildEnded *on_end;
    void *data;
    char *folder;
    bool is_python;
    bool in_foreground;
    Reaper reaper;
    WatchedFd notes; /* the reaper's socket */
    WatchedFd output;
    Capture capture;
    pid_t process; /* 0 until it has started */
    double started;
    double limit;
    guint timer;
    guint poller;
    bool timed_out;
    bool stopping;
};

Child *child_new(Pool *pool, ChildEnded *on_end, void *data, GError **error) {
    char *folder = pool_take_folder(pool, error);
    if (!folder)
        return NULL;
    Child *child = g_new(Child, 1);
    *child =
        (Child){pool, on_end, data, folder, .notes = WATCHED_FD_NONE, .output = WATCHED_FD_NONE};
    return child;
}

void child_free(Child *child) {
    watched_fd_close(&child->notes);
    watched_fd_close(&child->output);
    g_clear_handle_id(&child->timer, g_source_remove);
    g_clear_handle_id(&child->poller, g_source_remove);
    g_string_free(capture_take(&child->capture), TRUE);
    pool_return_folder(child->pool, child->folder);
    g_free(child);
}

const char *child_folder(const Child *child) {
    return child->folder;
}

/* Reads what is there now, and no more: a helper may hold the pipe open, or write for ever. */
static int read_output(Child *child) {
    int waiting = 0;
    if (child->output.descriptor >= 0)
        ioctl(child->output.descriptor, FIONREAD, &waiting);
    char bytes[1 << 16];
    ssize_t length = 1;
    for (int left = waiting; left > 0 && length > 0; left -= (int)length) {
        length = read(child->output.descriptor, bytes, MIN((size_t)left, sizeof bytes));
        capture_add(&child->capture, bytes, MAX(length, 0));
    }
    return waiting;
}

static gboolean on_output(int descriptor, GIOCondition condition, void *data) {
    Child *child = data;
    if (!read_output(child) && (condition & G_IO_HUP))
        watched_fd_close(&child->output);
    return G_SOURCE_CONTINUE;
}

GString *child_take_output(Child *child) {
    read_output(child);
    return capture_take(&child->capture);
}

void child_add_output(Child *child, const GString *output) {
    read_output(child);
    capture_add(&child->capture, output->str, output->len);
}

static void set_timer(Child *child, double milliseconds, GSourceFunc then) {
    g_clear_handle_id(&child->timer, g_source_remove);
    child->timer = g_timeout_add((guint)milliseconds, then, child);
}

static void send_signal(const Child *child, int number) {
    if (child->process > 0)
        kill(child->in_foreground ? child->process : -child->process, number);
}

static gboolean send_kill(void *data) {
    Child *child = data;
    child->timer = 0;
    send_signal(child, SIGKILL);
    return G_SOURCE_REMOVE;
}

static gboolean send_term(void *child) {
    send_signal(child, SIGTERM);
    set_timer(child, TERM_MILLISECONDS, send_kill);
    return G_SOURCE_REMOVE;
}

static gboolean on_time_out(void *data) {
    Child *child = data;
    child->timed_out = child->stopping = true;
    if (child->is_python)
        kill(child->process, CHILD_DUMP_SIGNAL);
    set_timer(child, child->is_python ? DUMP_MILLISECONDS : 0, send_term);
    return G_SOURCE_REMOVE;
}

void child_set_limit(Child *child, double seconds) {
    child->limit = seconds;
    if (child->process && !child->stopping && !child->in_foreground)
        set_timer(child, seconds * 1000, on_time_out);
}

bool child_is_stopping(const Child *child) {
    return child->stopping;
}

double child_seconds(const Child *child) {
    return child->process ? seconds_now() - child->started : 0;
}

static void finish(Child *child, int status, const char *leaked) {
    g_clear_handle_id(&child->timer, g_source_remove);
    g_clear_handle_id(&child->poller, g_source_remove);
    pool_own(child->pool, child->process, false);
    child->on_end(child->data, &(ChildEnd){child->process != 0, child->timed_out, status, leaked});
}

/* For a child without a reaper: it is, or is about to become, the runner's own. */
static gboolean poll_process(void *data) {
    Child *child = data;
    int status = SIGKILL; /* if its reaper took the real status with it */
    pid_t reaped = child->process ? waitpid(child->process, &status, WNOHANG) : -1;
    if (reaped == 0 || (reaped < 0 && child->process && kill(child->process, 0) == 0))
        return G_SOURCE_CONTINUE;
    ReaperMessage note = {0};
    if (child->process)
        pool_sweep(child->pool, note.leaked, sizeof note.leaked);
    finish(child, status, note.leaked);
    return G_SOURCE_REMOVE;
}

static void do_without_reaper(Child *child) {
    watched_fd_close(&child->notes);
    if (!child->poller)
        child->poller = g_timeout_add(POLL_MILLISECONDS, poll_process, child);
}

void child_stop(Child *child, bool at_once) {
    bool was_stopping = child->stopping;
    child->stopping = true;
    if (!child->process) /* hanging up makes the reaper end whatever it has started */
        do_without_reaper(child);
    else if (at_once)
        send_signal(child, SIGKILL);
    else if (!was_stopping)
        send_term(child);
}

static void note_start(Child *child, pid_t process) {
    child->process = process;
    child->started = seconds_now();
    pool_own(child->pool, process, true);
    child_set_limit(child, child->limit);
}

static gboolean on_note(int socket, GIOCondition condition, void *data) {
    Child *child = data;
    ReaperMessage note;
    ssize_t length = recv(socket, &note, sizeof note, MSG_DONTWAIT);
    if (length != sizeof note) {
        if (length >= 0 || errno != EAGAIN)
            do_without_reaper(child);
    } else if (note.kind == REAPER_STARTED) {
        pool_own(child->pool, note.reaper, true);
        note_start(child, note.child);
    } else {
        watched_fd_release(&child->notes);
        (child->process ? pool_return_reaper : pool_discard_reaper)(child->pool, child->reaper);
        finish(child, note.status, note.leaked);
    }
    return G_SOURCE_CONTINUE;
}

bool child_start(Child *child, const ProcessSpec *spec, const GString *request, double seconds,
                 GError **error) {
    child->is_python = spec->server_key != NULL;
    child->limit = seconds;
    if (!pool_take_reaper(child->pool, spec, &child->reaper, error))
        return false;
    child->notes = watched_fd_new(child->reaper.socket, on_note, child);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail_errno(error, "cannot open a pipe (a lower -j needs fewer)");
    child->output = watched_fd_new(ends[0], on_output, child);
    /* A reaper that has died shows as a child that never started. */
    bool sent = packet_send(child->reaper.socket, request->str, request->len, ends[1]) ||
                errno != EMSGSIZE ||
                fail(error, "the environment and paths of %s are too big to hand over; trim them",
                     spec->task.file->path);
    close(ends[1]);
    return sent;
}

bool child_start_in_foreground(Child *child, const char *folder, char **argv, char **environment,
                               Visit *visit, GError **error) {
    GPid process;
    if (!g_spawn_async(folder, argv, environment,
                       G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CHILD_INHERITS_STDIN |
                           G_SPAWN_SEARCH_PATH,
                       visit_enter, visit, &process, error))
        return false;
    child->in_foreground = true;
    note_start(child, process);
    do_without_reaper(child);
    return true;
}
