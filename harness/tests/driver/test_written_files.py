"""Which files the driver lists and copies. Each test has a process, since audit hooks stay."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import irmatrix

START = """
import json, os, pickle, shutil, sys
from irmatrix._worker.values import written
from irmatrix._worker.values.write_sites import WriteSites

def watch(files):
    return written.WrittenFiles(files, "../tmp", ".", WriteSites(files + ".sites", os.getcwd()))

def save(path):
    with open(path, "wb") as file: pickle.dump(path, file)

def listed(report):
    print(json.dumps({one["path"]: one for one in report["files"]}))

own = watch(os.path.abspath("../tmp"))
"""


def reports(tmp_path, body):
    for name in ("root", "tmp"):
        (tmp_path / name).mkdir()
    (tmp_path / "root/old.pkl").write_bytes(b"\x80\x04N.")
    os.utime(tmp_path / "root/old.pkl", (0, 0))
    (tmp_path / "root/case.py").write_text(START + textwrap.dedent(body))
    environment = {**os.environ, "PYTHONPATH": str(Path(irmatrix.__file__).parents[1])}
    out = subprocess.check_output(
        [sys.executable, "case.py"], cwd=tmp_path / "root", env=environment, text=True
    )
    return [json.loads(line) for line in out.splitlines()]


def test_each_case_gets_what_is_new_or_removed(tmp_path):
    first, second = reports(
        tmp_path,
        """
        save("../tmp/a"); os.rename("../tmp/a", "../tmp/b"); open("../tmp/text", "w").close()
        listed(own.finish())
        os.mkdir("out"); save("out/c"); shutil.rmtree("out"); os.remove("old.pkl")
        os.remove("../tmp/b")
        listed(own.finish())
        """,
    )
    assert {path: "copy" in one for path, one in first.items()} == {"b": True, "text": False}
    assert first["b"]["site"]["line"] == 10
    assert list(second) == ["out/c"] and second["out/c"]["is_removed"]


def test_a_started_python_hands_over_its_lines_and_removed_files(tmp_path):
    (files,) = reports(
        tmp_path,
        """
        own._sites.handlers.clear()
        started = watch(os.path.abspath("../started"))
        save("../tmp/kept"); save("../tmp/gone"); os.remove("../tmp/gone")
        own.adopt(json.loads(json.dumps(started.hand_over())))
        listed(own.finish())
        """,
    )
    assert files["kept"]["site"]["line"] == files["gone"]["site"]["line"] == 10
    assert b"gone" in (tmp_path / "tmp.written" / files["gone"]["copy"]).read_bytes()


def test_limits_are_reported(tmp_path):
    files, is_partial = reports(
        tmp_path,
        """
        written._MAX_FILES, written._MAX_KEPT_BYTES = 2, 30
        for name in "abc": save(f"../tmp/{name}")
        report = own.finish()
        listed(report); print(json.dumps(report["is_partial"]))
        """,
    )
    assert [one.get("is_too_large") for one in files.values()] == [None, True] and is_partial
