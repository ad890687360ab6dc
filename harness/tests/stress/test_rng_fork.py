"""Fork copies NumPy's unseeded state, and discards a seed given to the stdlib generator.

NumPy is used because Paddle tests draw their inputs from it. Each draw leaves
one empty marker file in $TMPDIR; give every run a fresh one.
"""

import os
import random
import tempfile
import unittest

try:
    import numpy.random as nprandom
except ImportError:
    nprandom = None

random.seed(4711)


class Seeded(unittest.TestCase):
    def test_import_time_seed_survives(self):
        self.assertEqual(random.random(), random.Random(4711).random())


@unittest.skipIf(nprandom is None, "needs NumPy")
class Unseeded(unittest.TestCase):
    def claim_draw(self):
        name = "stress-rng-" + nprandom.bytes(16).hex()
        try:
            open(os.path.join(tempfile.gettempdir(), name), "x").close()
        except FileExistsError:
            self.fail("another case drew the same 128 bits")

    def test_first(self):
        self.claim_draw()

    def test_second(self):
        self.claim_draw()
