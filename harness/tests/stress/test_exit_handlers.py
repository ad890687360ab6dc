"""An exit handler's failure belongs to the file, not to the case that passed."""

import atexit
import os
import unittest


class ExitHandlers(unittest.TestCase):
    def test_registers_one_that_leaves_badly(self):
        atexit.register(os._exit, 7)
