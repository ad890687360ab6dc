#include "base/broken_pipe.h"

#include <signal.h>
#include <stddef.h>

static volatile sig_atomic_t seen;

static void on_signal(int number) {
    seen = 1;
}

/* A handler, not SIG_IGN, which children would inherit. */
void broken_pipe_catch(void) {
    struct sigaction inherited;
    sigaction(SIGPIPE, NULL, &inherited);
    if (inherited.sa_handler != SIG_IGN)
        sigaction(SIGPIPE, &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART},
                  NULL);
}

bool broken_pipe_seen(void) {
    return seen;
}
