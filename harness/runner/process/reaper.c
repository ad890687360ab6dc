#include "runner/process/reaper.h"

#include "base/processes.h"
#include "base/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* Helpers such as multiprocessing's tracker leave by themselves just after their parent. */
enum { GRACE_MILLISECONDS = 100 };

static int child_events = -1;

void reaper_begin(void) {
    child_events = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    /* Its own session, so that what kills the runner's or the fork server's group spares it. */
    setsid();
}

void reaper_enter_child(int runner, int output) {
    setsid();
    ReaperMessage note = {REAPER_STARTED, getpid(), getppid()};
    send(runner, &note, sizeof note, MSG_NOSIGNAL);
    close(runner);
    close(child_events);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    close(output);
}

/* Reaps all that has ended, and returns whether any child is left. */
static bool reap(ReaperMessage *note, bool *ended) {
    int status;
    pid_t reaped;
    while ((reaped = waitpid(-1, &status, WNOHANG)) > 0) {
        if (reaped == note->child && !*ended) {
            note->status = status;
            *ended = true;
        }
    }
    return reaped == 0;
}

/* A handler, not a blocked signal: Paddle 2.6 starts a thread after every fork, which would take
 * it. */
static void on_child_signal(int number) {
    int saved = errno;
    eventfd_write(child_events, 1);
    errno = saved;
}

static void await_end(int runner, ReaperMessage *note) {
    struct pollfd waits[] = {{child_events, POLLIN}, {runner, 0}};
    bool ended = false;
    /* Bounded, since a daemon that keeps forking would renew the grace for ever. */
    for (int waits_after_end = 0; reap(note, &ended); waits_after_end += ended) {
        if (waits_after_end > 8 || poll(waits, 2, ended ? GRACE_MILLISECONDS : -1) == 0 ||
            waits[1].revents) {
            kill(-note->child, SIGSTOP);
            processes_sweep(NULL, 0, note->leaked, sizeof note->leaked);
            return;
        }
        eventfd_read(child_events, &(eventfd_t){0});
    }
}

void reaper_watch(int runner, pid_t child, const char *scratch) {
    struct sigaction old;
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = on_child_signal, .sa_flags = SA_RESTART},
              &old);
    ReaperMessage note = {REAPER_ENDED, child, getpid()};
    await_end(runner, &note);
    sigaction(SIGCHLD, &old, NULL);
    if (send(runner, &note, sizeof note, MSG_NOSIGNAL) < 0) {
        /* The runner also hangs up to give a child up. It holds this lock for as long as it lives.
         */
        if (flock(open(scratch, O_RDONLY | O_DIRECTORY), LOCK_EX) == 0)
            tree_remove(scratch);
        _exit(0);
    }
}
