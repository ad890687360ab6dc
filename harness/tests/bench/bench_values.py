"""What --compare-values costs where nothing differs, and how much a million tensors take.

UPSTREAM and SAMPLE add Paddle's own tests, as in bench_runners.py.
"""

import os
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from project import CHECKOUT, OLD, Project, paddle_python
from timing import timed_run

MILLION = """
    import resource, paddle
    def test_million():
        x = paddle.rand([256])
        for _ in range(1_000_000):
            x.numpy()
        print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10)
"""
TWICE = ("--mode", "default", *(f"--python={label}={paddle_python(OLD)}" for label in "ab"))


def compare(title, project, *arguments):
    times = {(): [], ("--compare-values",): []}
    for option in [*times] * 3:
        times[option].append(timed_run(project.root, *arguments, *option))
    plain, watched = map(min, times.values())
    print(f"values: {title}: {plain:.1f} s plain, {watched / plain:.2f} times that with comparing")


with tempfile.TemporaryDirectory() as folder:
    compare("the bundled cases", Project(CHECKOUT), "cases/legacy", "cases/pir", "--out", folder)
    if os.environ.get("UPSTREAM"):
        sample = Path(os.environ["SAMPLE"]).resolve()
        files = [line.split("\t")[0] for line in sample.read_text().splitlines()[1:]]
        rules = ("--rules", sample.with_name("paddle.rules"), "--out", folder)
        compare("Paddle's tests", Project(os.environ["UPSTREAM"]), *files, *rules, *TWICE)

    project = Project(folder)
    project.write("test_million.py", MILLION)
    for option in ((), ("--compare-values",)):
        project.run("test_million.py", *TWICE, *option, status=0)
        cell = project.cell(paddle="a")
        print(
            f"values: a million tensors of 1 KiB, {'compared' if option else 'plain'}: "
            f"{cell['seconds']:.1f} s, {int(project.log(cell).split()[-1])} MiB resident"
        )
