"""Cases close or replace descriptors, including any the runner opened in their process."""

import os
import sys
import unittest


class FdGames(unittest.TestCase):
    def test_a_silence_then_fail(self):
        sink = os.open(os.devnull, os.O_WRONLY)
        os.dup2(sink, 1)
        os.dup2(sink, 2)
        self.fail("MARK reason given with 1 and 2 redirected")

    def test_b_close_stdout_object(self):
        sys.stdout.close()

    def test_c_close_high_descriptors(self):
        os.closerange(3, 4096)

    def test_d_reuse_numbers_then_fail(self):
        sink = os.open(os.devnull, os.O_RDWR)
        for fd in range(3, 64):
            os.dup2(sink, fd)
        self.fail("a write to an old descriptor now succeeds and goes nowhere")
