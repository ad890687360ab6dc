"""The case is over, but a helper it started keeps stdout and stderr open for 60 s."""

import os
import time
import unittest


class GrandchildPipe(unittest.TestCase):
    def test_helper_outlives_case(self):
        # No exec, so close-on-exec does not protect the runner's own channels.
        if os.fork() == 0:
            try:
                time.sleep(60)
            finally:
                os._exit(0)
