"""The bodies pass, then shutdown crashes. A runner that leaves by _exit never sees it."""

import atexit
import ctypes
import resource
import unittest


class ExitCrash(unittest.TestCase):
    def setUp(self):
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    def test_a_python_handler(self):
        atexit.register(ctypes.string_at, 0)

    def test_b_native_destructor(self):
        libc = ctypes.CDLL(None)
        libc["__cxa_atexit"](ctypes.cast(libc.abort, ctypes.c_void_p), None, None)
