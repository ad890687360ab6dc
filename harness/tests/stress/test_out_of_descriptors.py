import os
import resource
import unittest
from contextlib import suppress


class OutOfDescriptors(unittest.TestCase):
    def test_uses_them_all(self):
        resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))
        with suppress(OSError):
            while True:
                os.open(os.devnull, os.O_RDONLY)
