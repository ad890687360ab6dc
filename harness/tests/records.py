"""Made-up records and a browser, for the tests and the benchmark of the reports."""

import json
import shutil
from contextlib import contextmanager
from datetime import datetime, timedelta

from playwright.sync_api import sync_playwright

HOSTILE = "</script><!--<img src=x onerror='window.hit=1'>]]>&amp;\"|`$&%0A, ::\x1b[1m\uffff é"
HOSTILE_SHOWN = HOSTILE.replace("\x1b", r"\x1b").replace("\uffff", r"\uffff")


def cell(file, case, mode, verdict="pass", message="", paddle="3.3.1", to_static=None, **more):
    place = {"file": file, "case": case, "paddle": paddle, "mode": mode, "to_static": to_static}
    return {
        "type": "cell",
        **place,
        "verdict": verdict,
        "seconds": 0.01,
        "message": message,
        **more,
    }


def write_record(folder, lines, exit=None, complete=True, **header):
    (folder / "logs").mkdir(parents=True, exist_ok=True)
    red = False
    with open(folder / "results.jsonl", "w") as record:
        print(json.dumps({"type": "run", "format": 1, **header}), file=record)
        for line in lines:
            red |= line.get("verdict") in ("fail", "error", "crash", "timeout", "xpass", "notrun")
            print(json.dumps(line), file=record)
        if complete:
            print(
                json.dumps({"type": "end", "exit": int(red) if exit is None else exit}), file=record
            )
    return folder


def write_runs(folder, runs, **header):
    """The folders of a record for each list of cells, as if a minute apart."""
    first = datetime(2026, 1, 1)
    return [
        write_record(
            folder / str(number),
            cells,
            started=f"{first + timedelta(minutes=number):%FT%TZ}",
            **header,
        )
        for number, cells in enumerate(runs)
    ]


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        try:
            yield browser
        finally:
            browser.close()
