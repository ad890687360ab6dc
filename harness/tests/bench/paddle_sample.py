"""A copy of Paddle's tests to edit. UPSTREAM and SAMPLE say where they are."""

import os
import shutil
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from project import OLD

COLUMN = ("--paddle", OLD, "--mode", "default")


def copy_green_files(project):
    """Returns their paths."""
    for part in ("test", "tools"):
        shutil.copytree(Path(os.environ["UPSTREAM"], part), project.root / part, symlinks=True)
    sample = Path(os.environ["SAMPLE"]).resolve()
    shutil.copy(sample.with_name("paddle.rules"), project.root / "rules")
    rows = [line.split("\t") for line in sample.read_text().splitlines()]
    return [row[0] for row in rows if row[-1] == "green"]
