"""The body passes, but a non-daemon thread holds up shutdown for 100 s."""

import threading
import time
import unittest


class ThreadBlocksExit(unittest.TestCase):
    def test_leaves_thread(self):
        threading.Thread(target=time.sleep, args=(100,), daemon=False).start()
