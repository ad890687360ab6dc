"""The history of runs, and --still-failing."""

import json
import random
import shutil
import signal
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest
from project import CHECKOUT, NEW, wait_until
from records import HOSTILE, cell, write_runs

A, B = "cases/test_a", "cases/test_b"
SOURCE = "cases/test_a.py"
BROKEN = 'assert_string_not_equal(getenv("IRMATRIX_MODE"), "pir");'


def history(project, *arguments):
    return json.loads(project.irmatrix("history", *arguments, "--json", status=0).out)


def add(project, runs, **header):
    folders = write_runs(project.root / "records", runs, **header)
    return project.irmatrix("history", "--import", *folders, status=0).out


def commit(project):
    who = "-c user.name=test -c user.email=test@example.invalid"
    command = f"git init -q && git add cases && git {who} commit -qm change && git rev-parse HEAD"
    return project.shell(command, check=True, capture_output=True, text=True).stdout.strip()


def test_a_case_shows_since_when_it_is_red_and_how_its_cause_changed(project):
    commits = []
    for body in ["", 'assert_string_equal("first", "");', 'assert_string_equal("second", "");']:
        project.program(A, a=body, b="")
        commits.append(commit(project))
        project.run("--mode", "pir")
    runs = history(project)["runs"]
    assert [run["commit"] for run in runs] == commits
    assert [run["counts"] for run in runs] == [{"pass": 2}, *[{"pass": 1, "fail": 1}] * 2]
    told = project.irmatrix("history", f"{A}::T.test_a", status=0).out
    assert "Red since run 2 (" in told and f"commit {commits[1][:8]})" in told
    assert told.index('"first" != ""') < told.index('"second" != ""')
    assert [trend["red_since"] for trend in history(project, A)["cells"]] == [2, None]
    assert "did you mean 'T.test_a'" in project.irmatrix("history", f"{A}::T.tset_a", status=2).err


def test_still_failing_remembers_what_a_partial_run_left_out(project):
    project.program(A, a=BROKEN, b=BROKEN, fine="")
    project.write(f"{B}.c", "#include <cmocka.h>")
    project.program(f"build/{B}", c=BROKEN)
    assert "no history yet" in project.run("--still-failing", status=2).err
    project.run(status=1)
    project.program(A, a="", b=BROKEN, fine="")
    project.run(f"{A}::T.test_a", status=0)
    assert "2 cells that the last run did not have are still red" in project.run("--failed").err
    project.run("--still-failing", status=1)
    wanted = {("T.test_b", "pir"): "fail", ("T.test_c", "pir"): "fail"}
    assert project.verdicts("case", "mode") == wanted
    runs = history(project)["runs"]
    assert [(run["left_to_migrate"], run["partial"]) for run in runs] == [
        (3, False),
        (2, True),
        (2, True),
    ]

    (project.root / f"{B}.c").unlink()
    project.program(A, a="", b="", fine="")
    assert f"{B}.c was red and is gone" in project.run("--still-failing", status=0).err
    project.run(status=0)
    assert history(project)["runs"][-1]["left_to_migrate"] == 0


def test_a_mended_import_runs_the_files_cases(project):
    project.cases(SOURCE, "import missing_module", a="pass")
    project.run("--mode", "pir", status=1)
    (run,) = history(project)["runs"]
    assert run["versions"] == {NEW: NEW} and {"python", "numpy"} <= set(run["environments"][NEW])
    project.cases(SOURCE, a="pass", b="self.fail()")
    project.run("--still-failing", status=1)
    assert project.verdicts() == {"T.test_a": "pass", "T.test_b": "fail"}
    project.run("--still-failing", status=1)
    assert project.verdicts() == {"T.test_b": "fail"}


def test_a_killed_run_is_remembered_with_what_it_did_not_finish(project):
    project.program(A, a='fopen("started", "w"); sleep(600);')
    project.program(B, b="")
    project.run(B, "--mode", "pir", status=0)
    with project.start("run", A, "--mode", "pir") as process:
        wait_until((project.root / "cases/started").exists)
        process.kill()
    project.run(B, "--mode", "pir", status=0)
    assert [run["complete"] for run in history(project)["runs"]] == [True, False, True]
    project.program(A, a="")
    project.run("--still-failing", status=0)
    assert project.verdicts("case", "mode") == {("T.test_a", "pir"): "pass"}


def test_shards_count_as_one_run_whether_merged_or_imported(project):
    project.program(A, a="")
    project.program(B, b="fail();")
    for index in (1, 2):
        project.run("--mode", "pir", "--shard", f"{index}/2", "--out", f"shard{index}")
    project.irmatrix("merge", "shard1", "shard2", status=1)
    project.irmatrix("history", "--import", "shard1", "shard2", status=0)
    project.irmatrix("history", "--import", "shard1", "shard2", "--out", "other", status=0)
    for folder in ("reports", "other"):
        (run,) = history(project, "--out", folder)["runs"]
        assert run["counts"] == {"pass": 1, "fail": 1}


def test_imported_runs_are_ordered_by_their_start_and_added_once(project):
    verdicts = ["pass", "flaky", "pass", "fail"]
    folders = write_runs(project.root / "records", ([cell(A, "t", "pir", v)] for v in verdicts))
    project.irmatrix("history", "--import", *reversed(folders), status=0)
    again = project.irmatrix("history", "--import", *folders, status=0).out
    assert again == "Added 0 runs to the history; it had 4 already.\n"
    found = history(project, f"{A}::t")
    assert [run["cells"][0]["verdict"] for run in found["runs"]] == verdicts
    assert found["cells"][0]["flake_rate"] == 0.25


def test_names_and_causes_stay_text(project):
    add(project, [[cell(A, HOSTILE, "pir", "fail", HOSTILE)]])
    assert "\x1b" not in project.irmatrix("history", A, status=0).out
    assert history(project, A)["cells"][0]["case"] == HOSTILE


def test_the_oldest_runs_are_pruned_but_not_a_cells_latest_verdict(project):
    old = cell(B, "T.test_old", "pir", "fail", paddle=None)
    runs = [[old], *([cell(A, "t", "pir")] for _ in range(1000))]
    add(project, runs)
    kept = history(project)["runs"]
    assert [run["id"] for run in kept] == list(range(102, 1002))
    project.program(B, old="")
    project.run("--still-failing", status=0)
    assert project.verdicts() == {"T.test_old": "pass"}


def many_cells(number):
    return [cell(f"cases/test_{i // 20}.py", f"t{i}_{number}", "pir") for i in range(2000)]


def test_imports_at_the_same_time_lose_nothing(project):
    folders = write_runs(project.root / "records", map(many_cells, range(12)))
    processes = [project.start("history", "--import", *folders[i::4]) for i in range(4)]
    assert [(process.communicate()[1], process.returncode) for process in processes] == [
        (b"", 0)
    ] * 4
    assert [run["total"] for run in history(project)["runs"]] == [2000] * 12


def test_a_kill_at_any_moment_leaves_whole_runs(project):
    first, *others = write_runs(project.root / "records", map(many_cells, range(30)))
    project.irmatrix("history", "--import", first, status=0)
    moments = random.Random(1)
    statuses, known = set(), 1
    for _ in range(25):
        with project.start("history", "--import", *others[known - 1 :], first) as process:
            time.sleep(moments.uniform(0, 0.06))
            process.kill()
        statuses.add(process.returncode)
        totals = [run["total"] for run in history(project)["runs"]]
        assert set(totals) == {2000} and len(totals) >= known
        known = len(totals)
    assert -signal.SIGKILL in statuses


def test_a_full_disk_keeps_earlier_runs(project):
    folders = write_runs(project.root / "records", map(many_cells, range(8)))
    project.reports.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=600k", "small", project.reports]
    if subprocess.run(mount).returncode:
        pytest.skip("needs the right to mount")
    try:
        outcome = project.irmatrix("history", "--import", *folders, status=2)
        runs = history(project)["runs"]
    finally:
        subprocess.run(["umount", project.reports], check=True)
    assert "store.sqlite" in outcome.err and "disk is full" in outcome.err
    assert runs and f"Added {len(runs)} run" in outcome.out


def test_a_newer_store_is_left_alone_and_changes_no_verdict(project):
    add(project, [[cell(A, "t", "pir")]])
    store = project.reports / "store.sqlite"
    with closing(sqlite3.connect(store)) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = store.read_bytes()
    project.program(A, a="")
    assert "a newer irmatrix wrote it" in project.run("--mode", "pir", status=0).err
    assert "a newer irmatrix wrote it" in project.irmatrix("history", status=2).err
    assert store.read_bytes() == before


def test_a_damaged_store_is_set_aside_and_changes_no_verdict(project):
    project.write("reports/store.sqlite", b"not a database" * 100)
    project.program(A, a="")
    assert "it is damaged" in project.irmatrix("history", status=2).err
    assert "store.sqlite.damaged" in project.run("--mode", "pir", status=0).err
    assert len(history(project)["runs"]) == 1


def test_the_stored_sample_of_the_schema_opens_whole(project):
    stored = CHECKOUT / "harness/tests/stored/store-1"
    project.reports.mkdir()
    shutil.copy(stored / "store.sqlite", project.reports)
    wanted = json.loads((stored / "history.json").read_text())
    found = history(project, SOURCE)
    for part in ("runs", "cells"):
        assert len(found[part]) == len(wanted[part])
        assert all(old.items() <= new.items() for old, new in zip(wanted[part], found[part]))
    project.cases(SOURCE, ported="pass", left="pass")
    project.run("--still-failing", "--paddle", NEW, status=0)
    assert project.verdicts("case", "mode") == {("T.test_left", "pir"): "pass"}
