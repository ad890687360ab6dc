"""From empty caches to the first finished case, against the last commit that installed with pip.

RELEASED is that program, which is otherwise built from git. The times depend on the package index.
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from project import CHECKOUT, IRMATRIX, NEW, Project
from timing import timed

EARLIER = "527198c"
VISION = "numpy scipy scikit-learn opencv-python-headless pillow pyyaml tqdm matplotlib".split()
STEPS = {"the first environment": (), "one more requirement": ("--with", "tabulate")}


def build_earlier(folder):
    folder.mkdir()
    source = subprocess.check_output(["git", "archive", EARLIER], cwd=CHECKOUT)
    subprocess.run(["tar", "x"], input=source, cwd=folder, check=True)
    subprocess.run(["make", f"-j{os.cpu_count()}"], cwd=folder, check=True, capture_output=True)
    return folder / "build/irmatrix"


def cpu_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def measure(program, folder):
    """The seconds on the clock and of CPU, for each step."""
    project = Project(folder / "project")
    project.write("requirements.txt", "\n".join(VISION))
    project.cases("test_a.py", "import cv2, scipy, sklearn, yaml", a="paddle.ones([2]).sum()")
    caches = {
        name: str(folder / name) for name in ("IRMATRIX_CACHE", "PIP_CACHE_DIR", "UV_CACHE_DIR")
    }
    run = [
        program,
        "run",
        "test_a.py",
        "--paddle",
        NEW,
        "--mode",
        "pir",
        "--with",
        "requirements.txt",
    ]
    for more in STEPS.values():
        before = cpu_seconds()
        yield timed([*run, *more], project.root, (0,), **caches), cpu_seconds() - before


with tempfile.TemporaryDirectory() as name:
    scratch = Path(name)
    released = os.environ.get("RELEASED") or build_earlier(scratch / "source")
    earlier = list(measure(released, scratch / "earlier"))
    present = list(measure(IRMATRIX, scratch / "present"))
    for step, (then, then_cpu), (now, now_cpu) in zip(STEPS, earlier, present):
        print(
            f"environments: {step}: {now:.1f} s against {then:.1f} s with pip, "
            f"{then / now:.1f} times as fast ({now_cpu:.1f} s of CPU against {then_cpu:.1f} s)"
        )
