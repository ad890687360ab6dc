"""Each case dies in its own way, and the next must still run."""

import os
import resource
import signal
import unittest

resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


class ADeaths(unittest.TestCase):
    def test_a_abort(self):
        os.abort()

    def test_b_kill(self):
        os.kill(os.getpid(), signal.SIGKILL)

    def test_c_whole_group(self):
        os.killpg(0, signal.SIGTERM)

    def test_d_interrupt(self):
        raise KeyboardInterrupt

    def test_e_stops_itself(self):
        os.kill(os.getpid(), signal.SIGSTOP)

    def test_f_after(self):
        pass


class BDiesInSetUpClass(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        os.abort()

    def test_one(self):
        pass

    def test_two(self):
        pass


class CDiesInTearDownClass(unittest.TestCase):
    @classmethod
    def tearDownClass(cls):
        os._exit(0)

    def test_one(self):
        pass


class DAfter(unittest.TestCase):
    def test_still_runs(self):
        pass
