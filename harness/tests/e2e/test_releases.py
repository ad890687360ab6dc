"""Ranges of Paddle's releases, and the search for the one that broke a case."""

import os
import sys

import pytest
from project import NEW, OLD, RELEASES, conda_package, paddle_python

A = "cases/test_a.py"
STATIC = """
    def builds(function):
        paddle.enable_static()
        with paddle.static.program_guard(paddle.static.Program()):
            function(paddle.static.data("x", [2]))
"""


def why(project, body, *options):
    project.cases(A, STATIC, a=body)
    for version in RELEASES:
        paddle_python(version)
    return project.irmatrix("why", f"{A}::T.test_a", "--mode", "legacy", *options, status=0).out


@pytest.mark.slow
def test_why_names_the_first_bad_release_without_trying_all(project):
    told = why(project, "builds(paddle.exp)", "--paddle", ",".join(RELEASES), "--runs", "3")
    assert f"the last good release is 3.2.2, and the first bad one is {NEW}" in told
    assert "3.0.0" not in told


def test_why_bisects_over_interpreters(project):
    pythons = [f"--python=build{i}={paddle_python(v)}" for i, v in enumerate(RELEASES[::2])]
    told = why(project, "assert paddle.__version__ < '3'", *pythons, "--runs", "3")
    assert "the last good interpreter is build0, and the first bad one is build1" in told


def test_a_flake_is_not_blamed_on_a_release(project):
    once = repr(str(project.root.parent / "once"))
    body = f"os.rmdir({once}) if os.path.exists({once}) else os.mkdir({once}) or self.fail()"
    told = why(project, body, "--paddle", ",".join(RELEASES), "--runs", "4")
    assert "flaky" in told and "no release is named" in told


def test_a_range_stands_for_the_releases_in_it(project):
    project.cases(A, a="pass")
    project.run("--paddle", "2.6.2..3.0", "--mode", "legacy", status=0)
    assert project.verdicts("paddle") == {OLD: "pass", "3.0.0": "pass"}


@pytest.mark.parametrize(
    "typed, told",
    [
        ("3.3.1..2.6.2", "write the older one first"),
        ("1.0..1.1", "no release in 1.0..1.1 has a wheel for this Python"),
        ("1.8.5", "Paddle 1.8.5 has no wheel for Python 3."),
    ],
)
def test_versions_that_cannot_be_had_say_why(project, typed, told):
    project.cases(A, a="pass")
    assert told in project.run("--paddle", typed, status=2).err


@pytest.mark.slow
def test_python_3_13_gives_way_to_one_that_paddle_2_has_a_wheel_for(project, tmp_path):
    path = f"{conda_package('python=3.13')}/bin:{os.environ['PATH']}"
    env = {"IRMATRIX_CACHE": str(tmp_path / "cache"), "PATH": path}
    project.cases(A, a="pass")
    assert OLD in project.run("--paddle", "1.0..1.1", env=env, status=2).err
    outcome = project.irmatrix("env", env=env, status=0)
    assert f"Paddle {OLD} has no wheel for 3.13" in outcome.err
    old, new = map(os.path.realpath, outcome.out.split())
    assert old == new


def test_a_list_of_releases_is_kept_only_for_want_of_an_index(project, tmp_path):
    env = {"IRMATRIX_CACHE": str(tmp_path / "cache")}
    kept = tmp_path / f"cache/releases-py3.{sys.version_info.minor}.txt"
    project.cases(A, a="pass")
    kept.parent.mkdir()
    kept.write_text(NEW)
    for more in ({}, {"PIP_NO_INDEX": "1"}):
        assert "3.0.0" in project.run("--paddle", "1.0..1.1", env={**env, **more}, status=2).err
