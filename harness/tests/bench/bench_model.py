"""How much faster `model inspect` is than Paddle's load, and the memory for 1 GB of parameters."""

import os
import resource
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from model_files import MODELS, SHARED_MODELS, capped, write_pir_model
from project import IRMATRIX, NEW, environment, paddle_python

LEAST_SPEEDUP, MOST_MEGABYTES = 50, 64
LOAD = """
import sys, paddle
paddle.enable_static()
paddle.static.load_inference_model(sys.argv[1], paddle.static.Executor(paddle.CPUPlace()))
"""


def measure(command, status=0, **options):
    """Seconds, and peak resident megabytes, which include this script's own at the fork."""
    start = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(command, **quiet, **options)
    _, ending, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(ending)
    assert process.returncode == status, (command, process.returncode)
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def speedup(graph):
    flag = "1" if graph.suffix == ".json" else "0"
    load = [paddle_python(NEW), "-c", LOAD, graph.with_suffix("")]
    paddles = [measure(load, env=environment(FLAGS_enable_pir_api=flag))[0] for _ in range(3)]
    ours = [measure([IRMATRIX, "model", "inspect", graph])[0] for _ in range(15)]
    paddle, inspect = statistics.median(paddles), statistics.median(ours)
    print(
        f"{graph.parent.name}/{graph.name}: inspect {inspect * 1000:.1f} ms, import and load "
        f"{paddle:.2f} s, {paddle / inspect:.0f} times faster (target {LEAST_SPEEDUP})"
    )
    return paddle / inspect >= LEAST_SPEEDUP


def memory(folder):
    elements = 1 << 28
    for name in "ab":
        write_pir_model(folder / name, {"w": ("float32", [elements], [])})
    with (folder / "b.pdiparams").open("r+b") as file:
        file.seek(-4 * elements, os.SEEK_END)
        file.writelines(struct.pack("<f", 1 + piece) * (1 << 16) for piece in range(1 << 12))
    met = True
    for title, words, status in [
        ("inspect", ["inspect", "b"], 0),
        ("diff, all equal", ["diff", "b", "b"], 0),
        ("diff, all different", ["diff", "a", "b"], 1),
    ]:
        heap_cap = capped(resource.RLIMIT_DATA, MOST_MEGABYTES)
        seconds, megabytes = measure([IRMATRIX, "model", *words], status, cwd=folder, **heap_cap)
        print(
            f"1 GiB of parameters, {title}: {seconds:.2f} s, at most {megabytes:.0f} MB resident "
            f"(target {MOST_MEGABYTES})"
        )
        met = met and megabytes < MOST_MEGABYTES
    return met


if __name__ == "__main__":
    graphs = [MODELS / "legacy/tiny.pdmodel", MODELS / "pir/tiny.json"]
    graphs += SHARED_MODELS.glob("ocr_v2_cls/*.pdmodel")
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(
            0 if all([*map(speedup, graphs), memory(Path(scratch))]) else "a target was missed"
        )
