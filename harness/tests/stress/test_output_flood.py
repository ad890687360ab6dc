"""128 MiB of output in all, a quarter of it one line without an end."""

import sys
import unittest

MIB = 1 << 20


class OutputFlood(unittest.TestCase):
    def test_a_many_lines(self):
        block = ("x" * 63 + "\n") * (MIB // 64)
        for _ in range(96):
            sys.stdout.write(block)

    def test_b_one_line_then_fail(self):
        for _ in range(32):
            sys.stderr.write("y" * MIB)
        self.fail("MARK reason that follows the flood")
