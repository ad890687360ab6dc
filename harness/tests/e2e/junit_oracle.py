"""Reads junit.xml with junitparser, and holds it to the record."""

import re

from junitparser import JUnitXml

ELEMENTS = {
    **dict.fromkeys(["pass", "flaky"], []),
    **dict.fromkeys(["skip", "xfail", "disabled", "unsupported"], ["Skipped"]),
    **dict.fromkeys(["fail", "xpass"], ["Failure"]),
    **dict.fromkeys(["error", "crash", "timeout", "notrun"], ["Error"]),
}


def junit_cases(project):
    return [
        case for suite in JUnitXml.fromfile(str(project.reports / "junit.xml")) for case in suite
    ]


def assert_junit_agrees(project):
    def place(line):
        column = " ".join(filter(None, (line["paddle"], line["mode"], line["to_static"])))
        name = f"{line['file']}{'::' if line['case'] else ''}{line['case']} [{column}]"
        return re.sub(r"[\0-\x1f\x7f-\x9f]", lambda found: f"\\x{ord(found[0]):02x}", name)

    cases = junit_cases(project)
    found = {case.name: [type(result).__name__ for result in case.result] for case in cases}
    assert len(found) == len(cases)
    assert found == {place(line): ELEMENTS[line["verdict"]] for line in project.cells()}
    whole = JUnitXml.fromfile(str(project.reports / "junit.xml"))
    counts = [list(found.values()).count([kind]) for kind in ("Failure", "Error", "Skipped")]
    assert [whole.tests, whole.failures, whole.errors, whole.skipped] == [len(cases), *counts]
