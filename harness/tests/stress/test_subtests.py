import unittest


class Subtests(unittest.TestCase):
    def each(self, *steps):
        for index, step in enumerate(steps):
            with self.subTest(index=index):
                step()

    def skip(self):
        self.skipTest("not this one")

    def test_all_pass(self):
        self.each(int, int)

    def test_all_skip(self):
        self.each(self.skip, self.skip)

    def test_pass_then_skip(self):
        self.each(int, self.skip)

    def test_fail_then_pass(self):
        self.each(lambda: self.fail("MARK in a subtest"), int)

    def test_skip_then_error(self):
        self.each(self.skip, lambda: 1 / 0)

    def test_fail_then_whole_case_skips(self):
        self.each(self.fail)
        self.skip()
