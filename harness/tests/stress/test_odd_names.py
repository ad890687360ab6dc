"""Generated method names that break splitting, globbing, quoting or use as a file name."""

import unittest


class OddNames(unittest.TestCase):
    pass


def add(name, good):
    def method(self):
        self.assertTrue(good)

    method.__name__ = name
    setattr(OddNames, name, method)


add("test_two words", True)
add("test_shape[2, 3]", False)
add("test_open[;end", True)
add("test_rate_0.5", False)
add("test_卷积_é", True)
add("test_a/b::c", True)
add("test_<&'%s*>", False)
add("test_prefix", True)
add("test_prefix_longer", False)
add("test_" + "n" * 300, True)
