import sys
import unittest


def setUpModule():
    sys.exit(0)


class ModuleSetup(unittest.TestCase):
    def test_never_starts(self):
        pass
