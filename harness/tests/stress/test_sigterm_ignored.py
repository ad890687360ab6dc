"""A stuck case that only SIGKILL ends. Needs a per-case limit well under 100 s."""

import os
import signal
import time
import unittest


class SigtermIgnored(unittest.TestCase):
    def test_a_deaf(self):
        for sig in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGALRM):
            signal.signal(sig, signal.SIG_IGN)
        os.write(1, b"MARK last words before the stall\n")
        time.sleep(100)

    def test_b_after(self):
        pass
