"""From a save to both modes' verdicts in `irmatrix watch`, against a cold unittest in one mode."""

import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from project import NEW, Project, paddle_python
from timing import timed

CASE = """
    import unittest, paddle

    class Small(unittest.TestCase):
        def test_{}(self):
            self.assertEqual((paddle.ones([2]) + 1).tolist(), [2, 2])
"""


def read_until(process, wanted, count=1):
    while count:
        line = process.stdout.readline()
        assert line, "watch has ended"
        count -= all(word in line for word in wanted)


with tempfile.TemporaryDirectory() as folder:
    project = Project(folder)
    project.write("cases/test_small.py", CASE.format("first"))
    warm = []
    with project.start("watch") as watch:
        read_until(watch, [b"Watching"])
        for edit in range(15):
            time.sleep(0.2)
            start = time.perf_counter()
            project.write("cases/test_small.py", CASE.format(f"edit{edit}"))
            read_until(watch, [b"PASS", b"edit%d" % edit], count=2)
            warm.append(time.perf_counter() - start)
            read_until(watch, [b"Watching"])
        watch.terminate()
    command = [paddle_python(NEW), "-m", "unittest", "test_small"]
    cold = [timed(command, project.root / "cases", (0,)) for _ in range(5)]

warm, cold = statistics.median(warm), statistics.median(cold)
print(f"watch: {warm * 1000:.0f} ms from save to both verdicts,", end=" ")
print(f"{warm / cold:.3f} of a cold unittest in one mode ({cold:.2f} s)")
