"""What working trees add to a run in two modes, against --in-place.

UPSTREAM and SAMPLE add Paddle's own tests, as in bench_runners.py.
"""

import os
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from paddle_sample import copy_green_files
from project import OLD, Project
from timing import timed_run


def compare(title, project, rounds, *arguments):
    """The trees go first, so that they find no bytecode that a run in place has left."""
    times = {(): [], ("--in-place",): []}
    for option in [*times] * rounds:
        times[option].append(timed_run(project.root, *arguments, *option))
    trees, in_place = map(min, times.values())
    print(
        f"trees: {title}: {in_place:.2f} s in place, and {trees - in_place:+.2f} s or "
        f"{trees / in_place:.3f} times that in trees"
    )


with tempfile.TemporaryDirectory() as folder:
    project = Project(Path(folder, "large"))
    for number in range(20_000):
        project.write(f"source/part{number // 50}/module{number}.py", f"NUMBER = {number}\n" * 200)
    project.cases("test_one.py", saves="paddle.save({'x': paddle.ones([2])}, 'output/x.pdparams')")
    compare("one file in a checkout of 20,000", project, 5, "test_one.py")

    project = Project(Path(folder, "calls"))
    project.write("calls.py", "import os\nfor _ in range(100_000):\n    os.stat('calls.py')")
    project.write("rules/a.rules", "script calls")
    compare("100,000 calls of stat in each column", project, 3)

    if os.environ.get("UPSTREAM"):
        project = Project(Path(folder, "paddle"))
        files = copy_green_files(project)
        compare("Paddle's sample", project, 3, *files, "--paddle", OLD, "--mode", "legacy,pt")
