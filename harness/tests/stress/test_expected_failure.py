"""The unexpected success is the only thing that makes this file red."""

import unittest


class ExpectedFailure(unittest.TestCase):
    @unittest.expectedFailure
    def test_a_fails(self):
        self.assertEqual(2, 3)

    @unittest.expectedFailure
    def test_b_raises(self):
        raise KeyError("known")

    @unittest.expectedFailure
    def test_c_now_works(self):
        pass

    @unittest.expectedFailure
    def test_d_skips(self):
        self.skipTest("not here")
