"""junit.xml and GitHub's output."""

import html
import re
import shutil
import subprocess
from urllib.parse import unquote

import pytest
from junit_oracle import ELEMENTS, assert_junit_agrees, junit_cases
from project import CHECKOUT
from records import HOSTILE, HOSTILE_SHOWN, cell, write_record

FILE = "cases/test_a.py"


def test_junit_has_every_verdict_and_the_retries(project):
    lost, won = {"verdict": "fail", "message": "lost"}, {"verdict": "pass"}
    lines = [
        cell(FILE, verdict, mode, verdict) for verdict in ELEMENTS for mode in ("legacy", "pir")
    ]
    lines.append(cell(FILE, "again", "pir", "flaky", "lost", attempts=[lost, won]))
    lines.append(cell(FILE, "never", "pir", "fail", "lost", attempts=[lost, lost]))
    write_record(project.reports, lines)
    project.irmatrix("report", status=1)
    assert_junit_agrees(project)
    xml = (project.reports / "junit.xml").read_text()
    assert xml.count("<flakyFailure") == xml.count("<rerunFailure") == 1


def test_junit_stays_under_gitlabs_limit(project):
    project.write("reports/logs/a.log", "<" * 100_000)
    lines = (cell(FILE, f"t{n}", "pir", "fail", "no", log="logs/a.log") for n in range(500))
    write_record(project.reports, lines)
    project.irmatrix("report", status=1)
    assert (project.reports / "junit.xml").stat().st_size < 30e6
    assert "bytes left out" in junit_cases(project)[-1].system_out


def report_on_github(project, status):
    summary = project.root / "summary.md"
    names = {"GITHUB_STEP_SUMMARY": str(summary), "GITHUB_WORKSPACE": str(project.root.parent)}
    outcome = project.irmatrix("report", status=status, env={"GITHUB_ACTIONS": "true", **names})
    return [line for line in outcome.out.splitlines() if "::" in line], summary.read_text()


def test_one_annotation_for_each_failing_case(project):
    lines = [cell(FILE, "a", mode, "fail", "same\n::error::x", line=9) for mode in ("pt", "pir")]
    lines += [cell(FILE, "a", "legacy"), cell(FILE, "b", "pir", "fail", "same", line=20)]
    lines += [cell(FILE, "c", "pir", "crash", "other", line=30), cell(FILE, "d", "pir")]
    write_record(project.reports, lines)
    assert "::" not in project.irmatrix("report", status=1).out
    commands, summary = report_on_github(project, 1)
    # Each cause comes once before any comes twice.
    assert [command.split(",title")[0] for command in commands] == [
        f"::error file=project/{FILE},line={line}" for line in (9, 30, 20)
    ]
    assert "::fail in 3.3.1 pt, 3.3.1 pir: same%0A::error::x" in commands[0]
    assert "4 of 6 cells are red" in summary and "**1** case passes in legacy" in summary
    assert "| <code>same</code> | 3 |" in summary


def test_hostile_text_stays_text(project):
    project.write("reports/logs/a.log", HOSTILE.encode() + b"\0\xff")
    lines = [
        cell(HOSTILE, name, "pir", "fail", HOSTILE, log="logs/a.log") for name in ("\x1b", r"\x1b")
    ]
    write_record(project.reports, lines)
    commands, summary = report_on_github(project, 1)

    first, second = junit_cases(project)
    assert first.name != second.name and first.name.startswith(HOSTILE_SHOWN)
    assert first.result[0].message == HOSTILE_SHOWN
    assert first.system_out == HOSTILE_SHOWN + r"\x00\xff"
    _, properties, message = commands[0].split("::", 2)
    assert len(commands) == 2 and len(properties.split(",")) == 3
    assert HOSTILE_SHOWN in unquote(message) and HOSTILE_SHOWN in unquote(properties)
    assert HOSTILE_SHOWN in map(html.unescape, re.findall("<code>([^<|`]*)</code>", summary))
    assert "<img" not in summary and "\x1b" not in summary


def test_an_incomplete_record_is_red_everywhere(project):
    write_record(project.reports, [cell(FILE, "a", "pir")], complete=False)
    (command,), summary = report_on_github(project, 1)
    assert command.startswith("::error ") and "incomplete" in command
    assert summary.startswith("## ❌") and "incomplete" in summary
    assert "incomplete" in junit_cases(project)[0].result[0].message


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_the_documented_workflow_passes_actionlint():
    workflow = re.search(r"```yaml\n(name:.*?)```", (CHECKOUT / "docs/ci.md").read_text(), re.S)
    subprocess.run(["actionlint", "-"], input=workflow[1].encode(), check=True)
