"""Descendants that leave the process group, the session and their parents."""

import os
import subprocess
import time
import unittest


class Daemons(unittest.TestCase):
    def test_a_ended_daemon_is_reaped(self):
        started = subprocess.check_output(["sh", "-c", "sleep 0.1 >/dev/null & echo $!"])
        while os.path.exists(f"/proc/{int(started)}"):
            time.sleep(0.02)

    def test_b_leaves_a_daemon_with_a_child(self):
        command = "trap '' TERM HUP; (setsid sh -c 'sleep 100 & sleep 100' &)"
        subprocess.run(["sh", "-c", command], check=True)
