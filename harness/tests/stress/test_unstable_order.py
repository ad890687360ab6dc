"""The child that takes over after a crash finds the cases in another order."""

import os
import random
import unittest


class Unstable(unittest.TestCase):
    def test_crashes(self):
        os._exit(3)

    def test_fails(self):
        self.fail()

    def test_passes(self):
        pass

    def test_skips(self):
        self.skipTest("as it should")


def load_tests(loader, tests, pattern):
    rest = random.sample(["test_fails", "test_passes", "test_skips"], 3)
    return unittest.TestSuite(map(Unstable, ["test_crashes", *rest]))
