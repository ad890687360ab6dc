"""Same file, class and method name as ../right; this one passes. Run both together."""

import unittest


class Twin(unittest.TestCase):
    def test_side(self):
        pass
