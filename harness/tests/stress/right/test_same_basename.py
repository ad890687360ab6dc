"""Same file, class and method name as ../left; this one fails. Run both together."""

import unittest


class Twin(unittest.TestCase):
    def test_side(self):
        self.fail("the right-hand twin fails")
