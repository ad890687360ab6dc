"""Times `rules check` on a tree the size of Paddle's, against listing that tree in Python."""

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from project import IRMATRIX, Project
from timing import timed

FILES, LISTS, STALE = 3300, 4, 200


def best_of_five(command, folder):
    return min(timed(command, folder, (0,)) for _ in range(5))


with tempfile.TemporaryDirectory() as folder:
    project = Project(folder)
    stems = [f"test_{hex(i * 2654435761)[2:]}_op" for i in range(FILES + LISTS * STALE)]
    for index, stem in enumerate(stems[:FILES]):
        project.write(f"test/folder{index % 40}/{stem}.py", "")
    project.write("lists.py", "".join(f"L{i} = {stems[i::LISTS]}\n" for i in range(LISTS)))
    project.write(
        "rules/a.rules", "".join(f"parallel @lists.py:L{i} max={i + 1}\n" for i in range(LISTS))
    )
    summary = project.irmatrix("rules", "check", status=0).out.splitlines()[-1]
    assert f"{LISTS * STALE} warnings" in summary
    check = best_of_five([IRMATRIX, "rules", "check"], folder)
    listing = [sys.executable, "-c", "import pathlib; list(pathlib.Path().rglob('test_*.py'))"]
    walk = best_of_five(listing, folder)
    print(summary)
    print(f"rules check: {check:.3f} s, {check / walk:.1f} times a listing of the tree in Python")
