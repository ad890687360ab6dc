"""--with, on packages that the tests build themselves."""

import os
import subprocess
import zipfile

import network
import pytest
from project import CACHE, CHECKOUT, IRMATRIX, NEW, OLD, environment
from unprivileged import as_plain_user

PIR = ("--mode", "pir")


def wheel(project, name, version, files, *requires):
    path = project.write(f"wheels/{name}-{version}-py3-none-any.whl", b"")
    needs = "".join(f"Requires-Dist: {one}\n" for one in requires)
    info = f"{name}-{version}.dist-info"
    files = {
        **files,
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{needs}",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/RECORD": "",
    }
    with zipfile.ZipFile(path, "w") as archive:
        for inner, text in files.items():
            archive.writestr(inner, text)


def own_cache(project):
    """One that has the plain environments, and is thrown away with the test."""
    cache = project.root.parent / "cache"
    cache.mkdir()
    for version in (OLD, NEW):
        (cache / f"paddle-{version}").symlink_to(CACHE / f"paddle-{version}")
    return {"IRMATRIX_CACHE": str(cache)}


def test_requirements_are_added_once_and_paddle_stays(project):
    env = own_cache(project)
    wheel(project, "paddlepaddle_tiny", "1", {"paddle/__init__.py": "1 / 0"})
    wheel(project, "first", "1", {"first.py": ""}, "paddlepaddle-tiny")
    wheel(project, "second", "1", {"second.py": ""})
    project.write(
        "base.txt", "--find-links wheels\nPaddlePaddle-GPU==0.1  # absent\nfirst \\\n ==1"
    )
    project.write("needs/all.txt", b"\xef\xbb\xbf-r ../base.txt\r\n\r\npaddlepaddle==0.1\r\n")
    project.cases("cases/test_a.py", a="import first", b="import second")
    options = (*PIR, "--paddle", f"{OLD},{NEW}", "--with", "needs/all.txt")
    assert "installing" in project.run(*options, env=env, status=1).err
    assert sorted(project.verdicts("case", "paddle").values()) == ["error"] * 2 + ["pass"] * 2
    assert "installing" not in project.run("--failed", env=env, status=1).err
    project.write("base.txt", "--find-links wheels\nfirst\nsecond")
    project.run(*PIR, "--with", "needs/all.txt", env=env, status=0)
    both = ("--with=base.txt", "--with=second")
    assert "installing" in project.run(*PIR, *both, env=env, status=0).err
    assert "installing" not in project.run(*PIR, *reversed(both), env=env, status=0).err
    project.run(*PIR, "-k", "T.test_a", env=env, status=1)


def test_the_project_itself_is_installed_in_place(project):
    wheel(project, "first", "1", {"first.py": ""})
    project.write(
        "pyproject.toml",
        """
        [project]
        name = "shop"
        version = "1"
        dependencies = ["paddlepaddle==0.1", "absent; python_version < '3'"]
        optional-dependencies = {test = ["first"], docs = ["absent"]}
        """,
    )
    project.write("src/shop/__init__.py", "PRICE = 1")
    project.cases("cases/test_a.py", "import first, shop", a="assert shop.PRICE == 2")
    env = {**own_cache(project), "PIP_FIND_LINKS": str(project.root / "wheels")}
    project.run(*PIR, "--with", ".[test]", env=env, status=1)
    assert project.verdicts() == {"T.test_a": "fail"}
    assert not list(project.root.rglob("*.egg-info"))
    project.write("src/shop/__init__.py", "PRICE = 1 + 1")
    assert "installing" not in project.run(*PIR, "--with", ".[test]", env=env, status=0).err
    made = "open(shop.__path__[0] + '/made.py', 'x').close(); import shop.made"
    confined = "assert os.getuid() and os.system('unshare -Urm true')"
    project.cases("cases/test_a.py", a=f"import shop; {made}; {confined}")
    before = sorted(project.root.glob("src/**/*"))
    if os.getuid() == 0 and not network.can_make_namespaces():
        pytest.skip("root needs a mount namespace to lend its Paddle to another user")
    python = (CACHE / f"paddle-{NEW}/bin/python").resolve().parents[1]
    user = as_plain_user(project, CHECKOUT, CACHE / f"paddle-{NEW}", python)
    command = [*user, IRMATRIX, "run", "--with", ".[test]"]
    subprocess.run(command, cwd=project.root, env=environment(**env), check=True)
    assert project.verdicts("mode") == {"legacy": "pass", "pir": "pass"}
    assert sorted(project.root.glob("src/**/*")) == before


def test_a_cached_environment_with_another_paddle_is_refused(project):
    project.cases("cases/test_a.py", a="pass")
    env = own_cache(project)
    (project.root.parent / "cache/paddle-3.0.0").symlink_to(CACHE / f"paddle-{OLD}")
    said = project.run("--paddle", "3.0.0", env=env, status=2).err
    assert f"now has Paddle {OLD}" in said and "cache/paddle-3.0.0," in said


def test_what_cannot_be_installed_is_named(project):
    project.cases("cases/test_a.py", a="pass")
    project.write("bad.txt", "# first\n\nnot a requirement")
    project.write("loop.txt", "-r loop.txt")
    project.write("wide.txt", "six".encode("utf-16"))
    env = own_cache(project)
    for typed, words in {
        "bad.txt": "bad.txt:3",
        "loop.txt": "include itself",
        "wide.txt": "not UTF-8",
        "absent.txt": "cannot read absent.txt",
        "./cases": "no pyproject.toml",
        "paddlepaddle==2.6.2": "--paddle",
    }.items():
        assert words in project.run("--with", typed, env=env, status=2).err
    assert "--python" in project.run("--with", "six", "--python", "python3", status=2).err
