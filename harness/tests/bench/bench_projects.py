"""irmatrix against pytest and pytest-xdist on real projects, with only the rules of `init`.

PROJECTS is a table with a line for each: its folder, an interpreter that has its requirements and
pytest-xdist, and its test files, separated by tabs. MUTATIONS=N also changes N numbers in each
project's code and data, one at a time, and holds `--changed` against a full run.
"""

import os
import random
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from project import Project, environment, read_cells
from timing import timed, timed_run

CORES = len(os.sched_getaffinity(0))


def compare(project, python, files, options):
    pytest = [python, "-m", "pytest", "-q", "--continue-on-collection-errors", *files]
    # This leaves bytecode for every runner. A case that fails early in one of them does less work.
    summary = subprocess.run(pytest, cwd=project.root, env=environment(), capture_output=True)
    passed = sum(map(int, re.findall(rb"(\d+) passed", summary.stdout)[-1:]))
    times = {"pytest": [], "xdist": [], "first": [], "again": []}
    for _ in range(3):
        shutil.rmtree(project.reports, ignore_errors=True)
        times["pytest"].append(timed(pytest, project.root))
        times["xdist"].append(timed([*pytest, f"-n{CORES}"], project.root))
        for turn in ("first", "again"):
            times[turn].append(timed_run(project.root, *options))
    best = {name: min(seconds) for name, seconds in times.items()}
    work = sum(cell["seconds"] for cell in project.cells())
    limit = timed([*pytest, "--collect-only"], project.root) + work / CORES
    print(f"{project.root.name}: {len(files)} files, {len(project.cells())} cells; best of 3")
    ours = sum(cell["verdict"] == "pass" for cell in project.cells())
    print(f"  {passed} pass under pytest, and {ours} under irmatrix")
    print(
        f"  pytest {best['pytest']:.1f} s, "
        f"pytest-xdist {best['xdist']:.1f} s, the limit {limit:.1f} s"
    )
    for turn, title in (("first", "first run"), ("again", "second run")):
        ratios = best["pytest"] / best[turn], best["xdist"] / best[turn], best[turn] / limit
        print(
            f"  {title}: {best[turn]:.1f} s,",
            "{:.2f} and {:.2f} times as fast, {:.2f} of the limit".format(*ratios),
            flush=True,
        )


def verdicts(folder):
    return {(cell["file"], cell["case"]): cell["verdict"] for cell in read_cells(folder)}


def numbers_in(path):
    """Where a mutation can go: a number or a truth value, outside comments."""
    text = path.read_bytes()
    found = re.finditer(rb"#.*|\b(\d+|True|False)\b", text)
    return [match.span() for match in found if match[1]]


def mutate(project, options, count):
    """Half of them are in the tests, their helpers and their data, so that many matter."""
    project.run(*options)
    with closing(sqlite3.connect(project.reports / "store.sqlite")) as connection:
        rows = connection.execute("SELECT name FROM inputs WHERE char(kind) IN ('c', 'm')")
        names = sorted({name for (name,) in rows if not name.startswith("/")})
    paths = [
        path for path in map(project.root.joinpath, names) if path.is_file() and numbers_in(path)
    ]
    store = (project.reports / "store.sqlite").read_bytes()
    before = verdicts(project.reports)
    generator = random.Random(18)
    wrong = turned = reused = 0
    for _ in range(count):
        path = generator.choice(
            paths
            if generator.random() < 0.5
            else [one for one in paths if "test" in str(one.relative_to(project.root))]
        )
        text = path.read_bytes()
        start, end = generator.choice(numbers_in(path))
        word = text[start:end]
        other = {b"True": b"False", b"False": b"True"}.get(word) or b"%d" % (int(word) + 1)
        path.write_bytes(text[:start] + other + text[end:])
        project.run(*options, "--changed")
        reused += any("reused" in cell for cell in project.cells())
        project.run(*options, "--out", project.root.parent / "full")
        full = verdicts(project.root.parent / "full")
        turned += full != before
        if verdicts(project.reports) != full:
            wrong += 1
            print(
                f"  other verdicts for {path} at byte {start}: "
                f"{verdicts(project.reports).items() ^ full.items()}"
            )
        path.write_bytes(text)
        shutil.rmtree(path.parent / "__pycache__", ignore_errors=True)
        (project.reports / "store.sqlite").write_bytes(store)
    print(
        f"  {count} mutations: {turned} changed a verdict, {reused} let cells be reused, "
        f"and {wrong} gave other verdicts than a full run",
        flush=True,
    )


for line in (
    Path(os.environ["PROJECTS"]).read_text().splitlines() if os.environ.get("PROJECTS") else ()
):
    source, python, *files = line.split("\t")
    with tempfile.TemporaryDirectory() as scratch:
        skipped = shutil.ignore_patterns(".git", "rules", "reports")
        project = Project(
            shutil.copytree(source, Path(scratch, Path(source).name), symlinks=True, ignore=skipped)
        )
        project.irmatrix("init", status=0)
        options = [*files, "--python", python, "--mode", "default"]
        compare(project, python, files, options)
        if os.environ.get("MUTATIONS"):
            mutate(project, options, int(os.environ["MUTATIONS"]))
