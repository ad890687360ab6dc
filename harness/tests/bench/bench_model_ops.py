"""What it costs to find the first op that differs in a model of 1,000 ops."""

import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from model_files import inspect, run_script, scale_weight
from project import NEW, Project


def family(pid):
    yield pid
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        for child in listing.read_text().split():
            yield from family(child)


def memory(pid):
    """Forked processes share most of Paddle, so this adds up their proportional shares."""
    total = 0
    with suppress(OSError):
        for member in family(pid):
            total += int(
                Path(f"/proc/{member}/smaps_rollup").read_text().split("Pss:")[1].split()[0]
            )
    return total * 1024 / 1e6


def measure(project, *arguments, status):
    started, peak = time.monotonic(), 0
    with project.start("model", *arguments, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, memory(process.pid))
            time.sleep(0.05)
    assert process.returncode == status
    return time.monotonic() - started, peak


with tempfile.TemporaryDirectory() as folder:
    project = Project(folder)
    run_script("model_graphs.py", folder, NEW, "save", "a/long", pir="1")
    shutil.copytree(project.root / "a", project.root / "b")
    model = inspect(project, project.root / "b/long")
    scale_weight(model, "linear_100.w_0", 1.5)
    ops = model["ops"] - len(model["params"])
    check = measure(project, "check", "a/long", "--mode", "pir", "-j1", status=0)
    run = measure(project, "check", "a/long", "--mode", "pir", "-k", "predictor", status=0)
    trace = measure(project, "diff", "a/long", "b/long", "--outputs", status=1)
    print(f"A model of {ops} ops, besides its parameters")
    print(
        f"  finding the op: {trace[0]:.1f} s, "
        f"{trace[0] / check[0]:.1f} times one check (target: at most 10)"
    )
    print(
        f"  its memory: {trace[1]:.0f} MB, "
        f"{trace[1] / run[1]:.2f} times one run (target: at most 2)"
    )
