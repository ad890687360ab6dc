"""The size and speed of the history at 200 runs of 50,000 cells, and at a tenth of that."""

import json
import random
import sys
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from project import Project  # noqa: E402
from records import cell, write_record  # noqa: E402

CELLS, RUNS = 50_000, 200


def generated_cells():
    """Two columns and 25 cases a file. One cell in 20 fails, with one of 500 causes."""
    draw = random.Random(1)
    for index in range(CELLS):
        row = index // 2
        place = (
            f"test/test_op_{row // 25}.py",
            f"TestOp{row}.test_grad",
            ("legacy", "pir")[index % 2],
        )
        failure = ("error", f"TypeError: op{draw.randrange(500)} has no kernel")
        yield cell(*place, *(failure if draw.random() < 0.05 else ()), seconds=draw.random())


def seconds_of(project, *arguments, **options):
    start = time.monotonic()
    project.irmatrix(*arguments, status=0, **options)
    return time.monotonic() - start


def import_runs(project, record, numbers):
    """Seconds for each import. The entries have a fixed size, so only the header need change."""
    for number in numbers:
        started = (datetime(2026, 1, 1) + timedelta(hours=number)).isoformat() + "Z"
        header = json.dumps({"type": "run", "format": 1, "started": started})
        project.write("record/results.jsonl", header.encode() + b"\n" + record)
        yield seconds_of(project, "history", "--import", "record")


def main():
    with tempfile.TemporaryDirectory() as scratch:
        project = Project(scratch)
        folder = write_record(project.root / "record", generated_cells())
        record = (folder / "results.jsonl").read_bytes().partition(b"\n")[2]
        print(f"History of {CELLS:,} cells a run:  runs    MB  import s  one case s")
        times, rows = [], []
        for count in (RUNS // 10, RUNS):
            times += import_runs(project, record, range(len(times), count))
            size = (project.reports / "store.sqlite").stat().st_size / 1e6
            asked = ("history", "test/test_op_400.py::TestOp10000.test_grad")
            rows.append((size, sum(times), min(seconds_of(project, *asked) for _ in range(3))))
            print(f"{count:37} {rows[-1][0]:5.0f} {rows[-1][1]:9.1f} {rows[-1][2]:11.3f}")
        assert len(json.loads(project.irmatrix("history", "--json").out)["runs"]) == RUNS
        print(
            "Ten times the runs: size x{:.1f}, import x{:.1f}, one case x{:.1f}".format(
                *(large / small for small, large in zip(*rows))
            )
        )
        for number in range(CELLS // 1000):
            project.cases(f"cases/test_{number}.py", **{f"n{i}": "pass" for i in range(500)})
        run = seconds_of(project, "run", "-q", "--out", "fresh")
        added = seconds_of(project, "history", "--import", "fresh")
        print(
            f"A real run of as many empty cases takes {run:.1f} s. "
            "Reading its record and adding it "
            f"takes {added:.2f} s, or {added / run:.1%} (target: under 5%)"
        )


if __name__ == "__main__":
    main()
