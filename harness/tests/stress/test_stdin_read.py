"""Descriptor 0 must be at end of file. Start the runner with an open, silent pipe as stdin."""

import os
import select
import unittest


class StdinRead(unittest.TestCase):
    def test_sees_end_of_file(self):
        ready, _, _ = select.select([0], [], [], 100)
        self.assertTrue(ready, "stdin stayed open and silent")
        self.assertEqual(os.read(0, 1), b"")
