"""measure.py begin|end BUILD: the harness's own coverage, around a run of its tests."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

HARNESS = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(HARNESS / "driver"))

from irmatrix._tools.tracefile import make_tracefile, supply  # noqa: E402
from irmatrix._worker.coverage import load_library  # noqa: E402


def lcov(*arguments, tool="lcov"):
    # lcov 1.16 warns about its own code even when all is well.
    done = subprocess.run([tool, *map(str, arguments)], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)


def begin(build):
    shutil.rmtree(build / "counts", ignore_errors=True)
    (build / "counts").mkdir()
    supply(str(build))
    lcov("--zerocounters", "--directory", build)


def print_share(language, trace):
    counts = [int(count) for count in re.findall(r"^DA:\d+,(\d+)", trace.read_text(), re.M)]
    reached = sum(count > 0 for count in counts)
    print(f"Harness, {language}: {reached / len(counts):.1%} ({reached} of {len(counts)} lines)")


def end(build):
    c, python, pages = build / "counts/c.info", build / "counts/python.info", build / "html"
    lcov("--capture", "--directory", build, "--output-file", c)
    lcov("--extract", c, f"{HARNESS}/*", "--output-file", c)
    lcov("--remove", c, f"{HARNESS}/tests/*", "--output-file", c)
    driver = [str(path) for path in HARNESS.glob("driver/irmatrix/**/*.py")]
    library = load_library(str(build))
    python.write_text(make_tracefile(library, build / "counts", "", driver))
    lcov("--output-directory", pages, c, python, tool="genhtml")
    print_share("C", c)
    print_share("Python", python)
    print(f"Page: {pages}/index.html")


{"begin": begin, "end": end}[sys.argv[1]](Path(sys.argv[2]).resolve())
