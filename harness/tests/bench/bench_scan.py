"""Times `scan` on 100,000 lines of real code, against importing the two Paddles."""

import shutil
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from project import NEW, OLD, Project, paddle_python

LINES = 100_000


def best_of_three(project, path):
    times = []
    for _ in range(3):
        start = time.perf_counter()
        shown = project.irmatrix("scan", path, "--from", OLD, "--to", NEW).out
        times.append(time.perf_counter() - start)
    return min(times), shown.splitlines()[-1]


with tempfile.TemporaryDirectory() as folder:
    project = Project(folder)
    (package,) = paddle_python(OLD).parents[1].glob("lib/*/site-packages/paddle")
    lines = 0
    for index, source in enumerate(sorted(package.glob("distributed/**/*.py"))):
        if lines < LINES:
            lines += source.read_bytes().count(b"\n")
            shutil.copy(source, project.write(f"many/file{index}.py", ""))
    project.write("one.py", "import paddle\npaddle.ones")
    imports, _ = best_of_three(project, "one.py")
    whole, found = best_of_three(project, "many")
    print(
        f"scan: {lines} lines, {found}: {whole - imports:.1f} s beyond the imports' {imports:.1f} s"
    )
    print(f"  {whole / imports:.1f} times the imports alone")
