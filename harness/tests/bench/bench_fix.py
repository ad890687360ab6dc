"""`upgrade --fix` against a plain `upgrade`, on a copy of a real project.

FIX_PROJECT is its folder, and FIX_OPTIONS has the options of `upgrade`.
"""

import os
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from project import IRMATRIX
from timing import timed

if "FIX_PROJECT" not in os.environ:
    print("fix: left out, since FIX_PROJECT is not set")
    sys.exit()

command = [IRMATRIX, "upgrade", *shlex.split(os.environ.get("FIX_OPTIONS", ""))]
with tempfile.TemporaryDirectory() as folder:
    root = shutil.copytree(os.environ["FIX_PROJECT"], Path(folder, "project"), symlinks=True)
    plain = min(timed(command, root, (1,)) for _ in range(2))  # the first makes the environments
    fixing = timed([*command, "--fix"], root, (0, 1))
    print(f"fix: {fixing:.1f} s, {fixing / plain:.2f} times the {plain:.1f} s of a plain upgrade")
    timed([*command, "--fix"], root, (0, 1))
    assert not (root / "reports/upgrade.patch").read_bytes(), "a second --fix has edited more"
