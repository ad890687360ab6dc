"""Before a covered run, supplies coverage.py; after it, turns its data into lcov's tracefiles."""

from __future__ import annotations

import ast
import json
import os
import re
import subprocess
import sys
import tempfile
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

from .._worker.coverage import library_folder, load_library

_REQUIREMENT = "coverage>=7.10,<8"
_OLDEST = (7, 6, 2)  # the first whose lcov report has functions, and branches by their source


def _has_own_library() -> bool:
    try:
        version = metadata.version("coverage")
    except metadata.PackageNotFoundError:
        return False
    return tuple(map(int, re.findall(r"\d+", version))) >= _OLDEST


def supply(cache: str) -> None:
    target = library_folder(cache)
    if target.exists() or _has_own_library():
        return
    os.makedirs(cache, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache) as scratch:
        fresh = Path(scratch, "fresh")
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target"]
        if subprocess.run([*pip, str(fresh), _REQUIREMENT]).returncode:
            sys.exit(f"cannot fetch coverage.py; install {_REQUIREMENT} for {sys.executable}")
        with suppress(OSError):  # another run was quicker
            fresh.rename(target)


def find_installed(name: str) -> str | None:
    """Where a path such as paddle/jit, or a dotted name, lies in this interpreter."""
    spellings = [name, name.replace(".", "/"), name.replace(".", "/") + ".py"]
    found = (Path(entry, spelling) for entry in sys.path for spelling in spellings)
    return next((os.path.realpath(path) for path in found if path.exists()), None)


def _for_any_lcov(record: list[str]) -> Iterator[str]:
    """lcov 1.16 misreads a function's last line as its name, and drops branches with labels.

    lcov 2 wants a function to begin on a line that has a count, which a docstring has not.
    """
    functions = [line[3:].split(",", 2) for line in record if line.startswith("FN:")]
    calls = [line[5:].split(",")[0] for line in record if line.startswith("FNDA:")]
    repeats = Counter(name for _, _, name in functions)
    branches = sorted(line[5:].split(",") for line in record if line.startswith("BRDA:"))
    counts = [line for line in record if line.startswith("DA:")]
    counted = sorted(int(line[3:].split(",")[0]) for line in counts)
    yield "SF:" + os.path.realpath(record[0][3:])
    for (first, last, name), count in zip(functions, calls):
        unique = name if repeats[name] == 1 else f"{name}@{first}"
        start = bisect_left(counted, int(first))
        if start < len(counted) and counted[start] <= int(last):
            yield from (f"FN:{counted[start]},{unique}", f"FNDA:{count},{unique}")
    numbers: Counter[str] = Counter()
    for line, *_, taken in branches:
        yield f"BRDA:{line},0,{numbers[line]},{taken}"
        numbers[line] += 1
    yield from counts
    yield "end_of_record"


def make_tracefile(library: Any, folder: Path, name: str, unimported: list[str]) -> str:
    """The tracefile of the data in a folder, under one test name; empty if there is none."""
    tracer = library.Coverage(data_file=str(folder / "data"), branch=True, config_file=False)
    tracer.combine([str(folder)])
    tracer.get_data().add_arcs({})
    tracer.get_data().touch_files(unimported)
    report = folder / "report.lcov"
    try:
        tracer.lcov_report(outfile=str(report), ignore_errors=True)
    except library.exceptions.NoDataError:
        return ""
    lines = ["TN:" + re.sub(r"\W", "_", name)]
    for record in os.fsdecode(report.read_bytes()).split("end_of_record\n")[:-1]:
        lines += _for_any_lcov(record.split("\n"))
    return "\n".join(lines) + "\n"


def _converted_bodies(notes: Path) -> Iterator[str]:
    starts = defaultdict(set)
    for note in notes.read_bytes().splitlines() if notes.exists() else []:
        file, line = json.loads(note)
        starts[file].add(line)
    for file, lines in sorted(starts.items()):
        with suppress(OSError, SyntaxError):  # Paddle's generated files are gone by now
            for node in ast.walk(ast.parse(Path(file).read_bytes())):
                if isinstance(node, ast.FunctionDef):
                    first = min((each.lineno for each in node.decorator_list), default=node.lineno)
                    if first in lines:
                        yield f"{node.body[0].lineno}\t{node.end_lineno}\t{node.name}\t{file}\n"


def _python_files(sources: list[str]) -> list[str]:
    found = (file for source in map(Path, sources) for file in (source, *source.rglob("*.py")))
    return [os.path.realpath(file) for file in found if file.suffix == ".py" and file.is_file()]


def export(folder_name: str) -> None:
    work = Path(folder_name)
    settings = json.loads((work / "settings.json").read_bytes())
    library = load_library(settings["cache"])
    unimported = _python_files(settings["sources"]) if settings["chosen"] else []
    text = "".join(
        make_tracefile(library, folder, folder.name, unimported)
        for folder in sorted(work.glob("python/*"))
    )
    (work / "python.info").write_bytes(os.fsencode(text))
    bodies = "".join(_converted_bodies(work / "converted.jsonl"))
    (work / "converted.tsv").write_bytes(os.fsencode(bodies))
