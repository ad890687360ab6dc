/* The reaper of cmocka programs. Descriptor 3 is its socket to the runner, and argv[1] the run's
 * scratch folder. A request is the door of a working tree or "", FOLDER, PROGRAM and the
 * environment, each ending in NUL, and comes with the descriptor for the output. */
#include "runner/process/reaper.h"

#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { RUNNER = 3, MAX_BYTES = 1 << 20, MAX_WORDS = 1 << 14 };

static char request[MAX_BYTES + 1];
static char *words[MAX_WORDS + 1];

/* Fills `words`, and returns the descriptor; -1 once the runner has hung up. */
static int receive(void) {
    union {
        struct cmsghdr header;
        char space[CMSG_SPACE(sizeof(int))];
    } control;
    struct msghdr message = {.msg_iov = &(struct iovec){request, MAX_BYTES},
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof control};
    ssize_t length = recvmsg(RUNNER, &message, MSG_CMSG_CLOEXEC);
    if (length <= 0 || !CMSG_FIRSTHDR(&message))
        return -1;
    size_t count = 0;
    for (char *at = request; at < request + length && count < MAX_WORDS; at += strlen(at) + 1)
        words[count++] = at;
    words[count] = NULL;
    int output;
    memcpy(&output, CMSG_DATA(&control.header), sizeof output);
    return output;
}

static pid_t start(int output) {
    // NOLINTBEGIN(clang-analyzer-*): vfork is cheaper than fork, and the
    // child makes only system calls.
    pid_t child = vfork();
    if (child == 0) {
        reaper_enter_child(RUNNER, output);
        if ((!*words[0] || chdir(words[0]) == 0) && chdir(words[1]) == 0)
            execve(words[2], (char *[]){words[2], NULL}, words + 3);
        perror(words[2]);
        _exit(127);
    }
    // NOLINTEND(clang-analyzer-*)
    return child;
}

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    reaper_begin();
    for (int output; (output = receive()) >= 0;) {
        pid_t child = start(output);
        close(output);
        if (child < 0)
            return 1;
        reaper_watch(RUNNER, child, argv[1]);
    }
    return 0;
}
