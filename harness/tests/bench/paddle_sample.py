"""A copy of Paddle's tests to edit, and a timed run. UPSTREAM and SAMPLE say where they are."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from project import IRMATRIX, OLD, environment

COLUMN = ("--paddle", OLD, "--mode", "default")


def timed(project, *arguments, program=IRMATRIX, **variables):
    start = time.perf_counter()
    ran = subprocess.run(
        [program, "run", *arguments],
        cwd=project.root,
        env=environment(**variables),
        capture_output=True,
    )
    assert ran.returncode in (0, 1), ran.stderr  # a refused run would look fast
    return time.perf_counter() - start


def copy_green_files(project):
    """Returns their paths."""
    for part in ("test", "tools"):
        shutil.copytree(Path(os.environ["UPSTREAM"], part), project.root / part, symlinks=True)
    sample = Path(os.environ["SAMPLE"]).resolve()
    shutil.copy(sample.with_name("paddle.rules"), project.root / "rules")
    rows = [line.split("\t") for line in sample.read_text().splitlines()]
    return [row[0] for row in rows if row[-1] == "green"]
