#include "runner/process/system.h"

#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>

WatchedFd watched_fd_new(int descriptor, GUnixFDSourceFunc on_readable, void *data) {
    return (WatchedFd){descriptor,
                       g_unix_fd_add(descriptor, G_IO_IN | G_IO_HUP, on_readable, data)};
}

int watched_fd_release(WatchedFd *watched) {
    int descriptor = watched->descriptor;
    g_clear_handle_id(&watched->source, g_source_remove);
    watched->descriptor = -1;
    return descriptor;
}

void watched_fd_close(WatchedFd *watched) {
    if (watched->descriptor >= 0)
        close(watched_fd_release(watched));
}

bool packet_pair(int sockets[2], GError **error) {
    return socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) == 0 ||
           fail_errno(error, "cannot open a socket (a lower -j needs fewer)");
}

bool packet_send(int socket, const void *bytes, size_t length, int descriptor) {
    union {
        struct cmsghdr header;
        char space[CMSG_SPACE(sizeof descriptor)];
    } control = {.space = {0}};
    control.header.cmsg_len = CMSG_LEN(sizeof descriptor);
    control.header.cmsg_level = SOL_SOCKET;
    control.header.cmsg_type = SCM_RIGHTS;
    memcpy(CMSG_DATA(&control.header), &descriptor, sizeof descriptor);
    struct msghdr message = {.msg_iov = &(struct iovec){(void *)bytes, length},
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof control};
    return sendmsg(socket, &message, MSG_NOSIGNAL) == (ssize_t)length;
}

#define NAMED(name) [SIG##name] = #name

/* glibc has this only from 2.32 on. */
static const char *signal_name(int number) {
    static const char *const names[NSIG] = {
        NAMED(HUP),  NAMED(INT),  NAMED(QUIT), NAMED(ILL),  NAMED(TRAP), NAMED(ABRT),
        NAMED(BUS),  NAMED(FPE),  NAMED(KILL), NAMED(USR1), NAMED(SEGV), NAMED(USR2),
        NAMED(PIPE), NAMED(ALRM), NAMED(TERM), NAMED(XCPU), NAMED(XFSZ), NAMED(VTALRM),
        NAMED(PROF), NAMED(POLL), NAMED(PWR),  NAMED(SYS)};
    return number < NSIG ? names[number] : NULL;
}

char *status_words(int status) {
    if (!WIFSIGNALED(status))
        return g_strdup_printf("exited with status %d", WEXITSTATUS(status));
    const char *name = signal_name(WTERMSIG(status));
    if (!name)
        return g_strdup_printf("was killed by signal %d", WTERMSIG(status));
    return g_strdup_printf("was killed by SIG%s (%s)", name, g_strsignal(WTERMSIG(status)));
}
