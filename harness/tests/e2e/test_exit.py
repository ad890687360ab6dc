"""A child skips Python's own exit, and must not crash where Python would not."""

import shutil

from project import CHECKOUT
from shared_run import SharedRun

with_sampler = SharedRun("--mode", "pir", "--fail-fast")


def test_scopes_that_are_still_alive_do_not_crash_the_exit(project):
    # This case fails inside an executor, and so leaves tensors in a scope.
    case = "cases/legacy/test_saved_elsewhere.py::FromLegacyOfPaddle3.test_executor"
    for folder in "cases", "rules":
        shutil.copytree(CHECKOUT / folder, project.root / folder, dirs_exist_ok=True)
    project.run(case, "--mode", "pt", "--repeat", 3, status=0)
    assert project.verdicts() == {"FromLegacyOfPaddle3.test_executor": "xfail"}


# A library with a thread that works under a lock for half of the time, and that needs the lock at
# exit, as brpc's counters do. It starts that thread again after a fork.
SAMPLER = """
    #include <pthread.h>
    #include <time.h>
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static long microseconds(void) {
        struct timespec now;
        clock_gettime(CLOCK_MONOTONIC, &now);
        return now.tv_sec * 1000000 + now.tv_nsec / 1000;
    }
    static void *sample(void *unused) {
        for (;; usleep(50000)) {
            pthread_mutex_lock(&lock);
            for (long end = microseconds() + 50000; microseconds() < end;) {}
            pthread_mutex_unlock(&lock);
        }
    }
    static void start(void) { pthread_create(&(pthread_t){0}, 0, sample, 0); }
    __attribute__((constructor)) static void on_load(void) { start(); pthread_atfork(0, 0, start); }
    __attribute__((destructor)) static void on_end(void) { pthread_mutex_lock(&lock); }
"""


@with_sampler.part(status=0)
def many_forks(project):
    library = project.compile("libsampler.so", SAMPLER, "-shared", "-fPIC", link="-lpthread")
    project.write("sampler.py", f"import ctypes\nctypes.CDLL({str(library)!r})")
    project.cases("test_a.py", **{f"n{number}": "pass" for number in range(12)})
    project.write("rules/a.rules", "preload * sampler\nisolate * case\ntimeout * 10")


def test_a_lock_of_a_background_thread_is_not_held_at_the_fork(many_forks):
    assert len(many_forks.cells()) == 12


@with_sampler.part(status=0)
def signal_stack(project):
    size = "stack = (ctypes.c_size_t * 3)(); ctypes.CDLL(None).sigaltstack(None, stack)"
    project.cases("test_b.py", "import ctypes", a=f"{size}; self.assertGreater(stack[2], 1 << 18)")


def test_paddle_s_handler_of_a_crash_has_room_on_the_signal_stack(signal_stack):
    assert signal_stack.verdicts() == {"T.test_a": "pass"}
