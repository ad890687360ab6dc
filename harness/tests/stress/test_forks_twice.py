"""A case forks and both copies return to unittest. Only the original may be believed."""

import os
import unittest


class ForksTwice(unittest.TestCase):
    def test_a_copy_passes_first(self):
        if os.fork():
            os.wait()
            self.fail("MARK the original fails")

    def test_b_copy_passes_and_original_leaves(self):
        if os.fork():
            os.wait()
            os._exit(0)

    def test_c_both_pass(self):
        os.fork()

    def test_d_runs_once(self):
        open(os.path.join(os.environ["TMPDIR"], "once"), "x").close()
