"""On PYTHONPATH during `make coverage`: traces the driver in every process that runs it."""

import atexit
import ctypes
import os
import sys
from contextlib import suppress


def trace_driver(build):
    from irmatrix._base.places import DRIVER
    from irmatrix._worker.coverage import load_library

    driver = os.path.realpath(DRIVER)
    if not driver.endswith("/harness/driver/irmatrix"):  # an installed copy, or one sent to a host
        return
    # Imported again by the driver, now traced.
    for name in [name for name in sys.modules if name.partition(".")[0] == "irmatrix"]:
        del sys.modules[name]
    tracer = load_library(build).Coverage(
        data_file=f"{build}/counts/data",
        data_suffix=True,
        branch=True,
        config_file=False,
        include=f"{driver}/*",
    )
    tracer.set_option("run:disable_warnings", ["no-data-collected"])
    tracer.start()
    leave = os._exit

    def save():
        with suppress(Exception):  # some tests take away every descriptor
            tracer.save()

    def save_and_leave(status):
        save()
        with suppress(OSError):
            ctypes.CDLL(f"{build}/libirmatrix-reaper.so", os.RTLD_NOLOAD).irmatrix_flush_counts()
        leave(status)

    # Reapers leave by os._exit, and fork servers are killed after their last fork.
    os._exit = save_and_leave
    os.register_at_fork(before=save)
    atexit.register(save)


command = " ".join(getattr(sys, "orig_argv", ()))
if "from irmatrix._" in command or "-m unittest" in command:
    trace_driver(os.environ["IRMATRIX_OWN_COVERAGE"])
