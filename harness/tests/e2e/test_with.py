"""The environments that irmatrix makes, with packages that the tests build themselves."""

import hashlib
import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import network
import pytest
from project import CACHE, CHECKOUT, IRMATRIX, NEW, OLD, environment, paddle_python
from unprivileged import as_plain_user

PIR = ("--mode", "pir")


def wheel(project, name, version, files, *requires, folder="wheels"):
    path = project.write(f"{folder}/{name}-{version}-py3-none-any.whl", b"")
    needs = "".join(f"Requires-Dist: {one}\n" for one in requires)
    info = f"{name}-{version}.dist-info"
    files = {
        **files,
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{needs}",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    files[f"{info}/RECORD"] = "".join(f"{inner},,\n" for inner in files)
    with zipfile.ZipFile(path, "w") as archive:
        for inner, text in files.items():
            archive.writestr(inner, text)
    return path


def own_cache(project):
    """One that has the plain environments, and is thrown away with the test."""
    cache = project.root.parent / "cache"
    cache.mkdir()
    for version in (OLD, NEW):
        (cache / f"paddle-{version}").symlink_to(paddle_python(version).parents[1])
    return {"IRMATRIX_CACHE": str(cache)}


def made(project, *options, env):
    return Path(project.irmatrix("env", "--paddle", NEW, *options, env=env, status=0).out.strip())


def printed(*command):
    return subprocess.check_output(command, text=True, cwd="/", env=environment()).strip()


def test_requirements_are_added_once_and_paddle_stays(project):
    env = own_cache(project)
    wheel(project, "paddlepaddle_tiny", "1", {"paddle/__init__.py": "1 / 0"})
    wheel(project, "first", "1", {"first.py": ""}, "paddlepaddle-tiny")
    wheel(project, "second", "1", {"second.py": ""})
    project.write("base.txt", "--find-links wheels\nPaddlePaddle-GPU==0.1  # absent\nfirst==1")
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
    project.write("gbk.txt", "six\n# 依赖".encode("gbk"))
    env = {**own_cache(project), "PIP_NO_INDEX": "1"}
    for typed, words in {
        "bad.txt": "bad.txt:3",
        "gbk.txt": "gbk.txt:2 is not UTF-8",
        "absent": "absent was not found",
        "absent.txt": "cannot read absent.txt",
        "./cases": "no pyproject.toml",
        "paddlepaddle==2.6.2": "--paddle",
    }.items():
        assert words in project.run("--with", typed, env=env, status=2).err
    assert "--python" in project.run("--with", "six", "--python", "python3", status=2).err


def test_requirements_are_found_wherever_they_are_declared(project):
    names = ["hashed", "dev", "extra", "group", "cfg", "poetry", "by_url"]
    paths = {name: wheel(project, name, "1", {f"{name}.py": ""}) for name in names[:-1]}
    by_url = wheel(project, "by_url", "1", {"by_url.py": ""}, folder="PaddlePaddle/Helper")
    digest = hashlib.sha256(paths["hashed"].read_bytes()).hexdigest()
    project.write("requirements.txt", f"hashed==1 \\\n  --hash=sha256:{digest}")
    project.write("requirements-dev.txt", f"dev\n{by_url.as_uri()}".encode("utf-16"))
    project.write("setup.cfg", "[options]\ninstall_requires = cfg")
    project.write(
        "pyproject.toml",
        """
        [project]
        name = "shop"
        version = "1"
        optional-dependencies = {test = ["extra"], docs = ["absent"]}
        [dependency-groups]
        dev = ["group"]
        [tool.poetry]
        package-mode = false
        dependencies = {python = "^3.9", poetry = "^1", paddlepaddle = "2.6.2"}
        """,
    )
    settings = project.write("pip.conf", f"[global]\nno-index=1\nfind-links={project.root}/wheels")
    env = {**own_cache(project), "PIP_CONFIG_FILE": str(settings), "PIP_FIND_LINKS": ""}
    python = made(project, "--auto-setup", env=env)
    printed(python, "-c", f"import {', '.join(names)}")

    cache = Path(env["IRMATRIX_CACHE"])
    moved = cache.rename(cache.with_name("moved"))
    shutil.rmtree(project.root / "wheels")
    python = made(project, "--auto-setup", env={**env, "IRMATRIX_CACHE": str(moved)})
    assert f"from {python.parents[1]}/lib" in printed(python.with_name("pip"), "--version")
    assert python.with_name("pytest").exists() and python.with_name("fleetrun").exists()
    found = printed(python, "-c", "import by_url, paddle; print(paddle.__file__)")
    assert found.startswith(str(python.parents[1]))


def test_an_index_in_a_requirements_file_goes_before_pip_s(project):
    for index, version in (("mirror", "1"), ("own", "2")):
        files = {"first.py": f"print('{index}')"}
        name = wheel(project, "first", version, files, folder=f"{index}/first").name
        project.write(f"{index}/first/index.html", f'<a href="{name}">{name}</a>')
    project.write("own.txt", f"-i {project.root.as_uri()}/own\nfirst")
    env = {**own_cache(project), "PIP_INDEX_URL": f"{project.root.as_uri()}/mirror"}
    for typed, index in (("first", "mirror"), ("own.txt", "own")):
        assert printed(made(project, "--with", typed, env=env), "-c", "import first") == index


def test_extensions_are_built_for_each_column_and_not_in_the_project(project):
    project.write("shop/__init__.py", "")
    project.write(
        "shop/kernel.c",
        """
        #include <Python.h>
        static PyModuleDef module = {PyModuleDef_HEAD_INIT, "kernel", BUILT_WITH};
        PyMODINIT_FUNC PyInit_kernel(void) { return PyModule_Create(&module); }
        """,
    )
    project.write(
        "setup.py",
        """
        from importlib.metadata import version
        from setuptools import Extension, setup
        __builtins__.__NUMPY_SETUP__ = False
        macros = [("BUILT_WITH", '"%s"' % version("paddlepaddle"))]
        kernel = Extension("shop.kernel", ["shop/kernel.c"], define_macros=macros)
        setup(name="shop", packages=["shop"], ext_modules=[kernel])
        """,
    )
    before = sorted(project.root.rglob("*"))
    outcome = project.irmatrix("env", env=own_cache(project), status=0)
    assert sorted(project.root.rglob("*")) == before
    code = "import shop.kernel; print(shop.kernel.__doc__, shop.__file__)"
    said = [printed(python, "-c", code) for python in outcome.out.split()]
    assert said == [f"{version} {project.root}/shop/__init__.py" for version in (OLD, NEW)]


def test_a_package_that_cannot_load_numpy_2_gets_numpy_1(project):
    path = wheel(project, "dated", "1", {"dated.py": "from numpy import float_"}, "numpy")
    python = made(project, "--with", path, env=own_cache(project))
    assert printed(python, "-c", "import dated, numpy; print(numpy.__version__)")[0] == "1"


def test_only_the_environment_s_packages_get_bytecode_where_none_is_wanted(project):
    path = wheel(project, "first", "1", {"first.py": ""})
    python = made(project, "--with", path, env=own_cache(project))
    project.write("own.py", "")
    subprocess.run([python, "-Bc", "import first, own"], cwd=project.root, check=True)
    assert list(python.parents[1].glob("lib/*/site-packages/__pycache__/first.*"))
    assert not list(project.root.rglob("*.pyc"))


@pytest.mark.slow
def test_an_environment_is_made_by_a_python_without_ensurepip(project, tmp_path):
    library = Path(sysconfig.get_path("stdlib"))
    left_out = shutil.ignore_patterns("ensurepip", "site-packages", "test", "__pycache__")
    shutil.copytree(library, tmp_path / "bare/lib" / library.name, ignore=left_out)
    (tmp_path / "bare/bin").mkdir()
    bare = shutil.copy(os.path.realpath(sys.executable), tmp_path / "bare/bin/python3")
    assert subprocess.run([bare, "-c", "import ensurepip"], capture_output=True).returncode
    env = {"IRMATRIX_CACHE": str(tmp_path / "cache"), "PATH": f"{tmp_path}/bare/bin:/usr/bin:/bin"}
    python = made(project, env=env)
    assert python.resolve() == bare
    printed(python, "-c", "import IPython, paddle, pip")


def test_a_group_that_names_the_project_gets_no_stranger_s_package(project):
    for name in ("shop", "first", "second"):
        wheel(project, name, "1", {f"{name}.py": ""})
    project.write(
        "pyproject.toml",
        """
        [project]
        name = "shop"
        version = "1"
        dependencies = []
        optional-dependencies = {full = ["first"], more = ["second"], test = ["shop[more]"]}
        [dependency-groups]
        dev = [{include-group = "base"}]
        base = ["Shop[full]"]
        [tool.uv]
        required-version = "==0.5.0"
        """,
    )
    env = {**own_cache(project), "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": f"{project.root}/wheels"}
    python = made(project, "--auto-setup", env=env)
    code = "import first, second, importlib.util; print(importlib.util.find_spec('shop'))"
    assert printed(python, "-c", code) == "None"
