"""The process dies while the file is imported, so no case can be listed."""

import ctypes
import resource
import unittest

resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
ctypes.string_at(0)


class Unreachable(unittest.TestCase):
    def test_never_listed(self):
        pass
