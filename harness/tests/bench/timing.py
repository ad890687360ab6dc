"""How the benchmarks time a command."""

import subprocess
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from project import IRMATRIX, environment


def timed(command, folder, statuses=None, **variables):
    """In seconds. A refused run would look fast, so `statuses` can list those to accept."""
    start = time.perf_counter()
    ran = subprocess.run(command, cwd=folder, env=environment(**variables), capture_output=True)
    seconds = time.perf_counter() - start
    assert statuses is None or ran.returncode in statuses, ran.stderr
    return seconds


def timed_run(folder, *arguments, program=IRMATRIX, **variables):
    return timed([program, "run", *arguments], folder, (0, 1), **variables)
