"""Runs plain pytest, and writes down its verdicts in irmatrix's words: ANSWER [ARGUMENT...]."""

import json
import os
import sys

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


del sys.path[0]
try:
    status = pytest.main(sys.argv[2:], [Recorder()])
except Exception:
    status = 1
with open(sys.argv[1], "w") as answer:
    json.dump({"status": int(status), "files": sorted(files), "cases": cases}, answer)
