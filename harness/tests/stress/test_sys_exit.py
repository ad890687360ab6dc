"""SystemExit(0) from a test body, and from a class fixture (which unittest does not catch)."""

import sys
import unittest


class AInBody(unittest.TestCase):
    def test_exits(self):
        sys.exit(0)


class BInFixture(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        sys.exit(0)

    def test_never_starts(self):
        pass


class CAfter(unittest.TestCase):
    def test_still_runs(self):
        pass
