"""A misspelt prefix leaves this file without a case."""

import unittest


class NoCases(unittest.TestCase):
    def tset_typo(self):
        self.fail()
