"""Forks at a moment when no other thread is at work.

A lock that another thread holds at a fork stays locked in the child for ever. Paddle's builds with
brpc have such a thread, which samples counters under locks that the child needs when it exits.
"""

from __future__ import annotations

import os
import signal
import threading
import time
import warnings
from contextlib import suppress

_PATIENCE_SECONDS = 0.5  # a preloaded module may have a thread that never rests


def _sleeping_threads() -> dict[str, list[bytes]] | None:
    """How often each other thread has left the CPU, or None if one of them is not asleep."""
    switches = {}
    for thread in set(os.listdir("/proc/self/task")) - {str(threading.get_native_id())}:
        with suppress(OSError), open(f"/proc/self/task/{thread}/status", "rb", 0) as file:
            status = file.read(1 << 13)
            if b"\nState:\tS" not in status:
                return None
            switches[thread] = [line for line in status.splitlines() if b"ctxt_switches" in line]
    return switches


def _fork() -> int:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Python 3.12 warns of any other thread
        return os.fork()


def _fork_unless_one_wakes(before: dict[str, list[bytes]]) -> int | None:
    """The child waits to hear that the threads slept all through the fork."""
    reader, writer = os.pipe()
    child = _fork()
    if child == 0:
        os.close(writer)
        if not os.read(reader, 1):
            os._exit(0)
        os.close(reader)
        return 0
    after = _sleeping_threads()
    # OpenBLAS ends its threads as a fork begins, which is safe.
    has_slept = after is not None and after.items() <= before.items()
    if has_slept:
        os.write(writer, b"!")
    os.close(reader)
    os.close(writer)
    if not has_slept and signal.getsignal(signal.SIGCHLD) != signal.SIG_IGN:
        os.waitpid(child, 0)
    return child if has_slept else None


def fork() -> int:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while (before := _sleeping_threads()) != {} and time.monotonic() < deadline:
        if before is None:
            time.sleep(0.0005)
        elif (child := _fork_unless_one_wakes(before)) is not None:
            return child
    return _fork()
