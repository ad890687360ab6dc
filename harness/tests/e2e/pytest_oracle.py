"""Runs plain pytest on each file of each FOLDER, and prints its verdicts in irmatrix's words."""

import json
import multiprocessing
import os
import sys
from concurrent.futures import ProcessPoolExecutor

import pytest

WORST_LAST = ["skip", "pass", "xfail", "xpass", "fail", "error"]
cases = {}
files = set()


def verdict_of(report):
    if hasattr(report, "wasxfail"):
        return "xpass" if report.passed else "xfail"
    if report.failed and report.longreprtext.startswith(("[XPASS", "Unexpected success")):
        return "xpass"
    if report.failed:
        return "fail" if report.when == "call" else "error"
    return "skip" if report.skipped else "pass" if report.when == "call" else None


class Recorder:
    def pytest_collection_finish(self, session):
        files.update(os.path.relpath(item.path) for item in session.items)

    def pytest_collectstart(self, collector):
        self.collector = collector

    def pytest_collectreport(self, report):
        if not report.passed and os.path.isfile(self.collector.path):
            files.add(os.path.relpath(self.collector.path))
            cases[""] = "skip" if report.skipped else "error"

    def pytest_runtest_logreport(self, report):
        name = report.nodeid.partition("::")[2].replace("::", ".")
        verdicts = [verdict for verdict in (cases.get(name), verdict_of(report)) if verdict]
        if verdicts:
            cases[name] = max(verdicts, key=WORST_LAST.index)


def run_pytest(folder, argument):
    os.chdir(folder)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    try:
        status = pytest.main([argument], [Recorder()])
    except Exception:
        status = 1
    return {"status": int(status), "files": sorted(files), "cases": cases}


def ask(folder, argument):
    """Each session has a fork of its own, which spares it the import of pytest."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        return pool.submit(run_pytest, folder, argument).result()


def answer(folder):
    listing = ask(folder, "--collect-only")
    return {**listing, "files": {file: ask(folder, file) for file in listing["files"]}}


del sys.path[0]
print(json.dumps([answer(folder) for folder in sys.argv[1:]]))
