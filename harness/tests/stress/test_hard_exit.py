"""A case ends its process with status 0 before any verdict exists."""

import os
import unittest


class HardExit(unittest.TestCase):
    def test_a_before(self):
        pass

    def test_b_leaves_with_zero(self):
        os._exit(0)

    def test_c_after(self):
        self.fail("this failure must still be reported")
