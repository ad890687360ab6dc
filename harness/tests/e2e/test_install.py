"""The ways to install, each used from an empty folder as a newcomer would."""

import os
import platform
import re
import shutil
import subprocess
import sys

import pytest
from project import CACHE, CHECKOUT, NEW, OLD, Project, environment, paddle_python, read_cells

VERSION = (CHECKOUT / "VERSION").read_text().strip()
USER_TEST = """
import unittest, irmatrix, paddle

class Mine(unittest.TestCase):
    def test_ir(self):
        self.assertEqual(paddle.framework.use_pir_api(), irmatrix.mode() == "pir")
"""


def call(*command, cwd=None, **env):
    env = environment(IRMATRIX_PADDLE="", **env)
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def assert_runs_a_user_s_test(irmatrix, folder, *more):
    (folder / "tests").mkdir(parents=True)
    (folder / "tests/test_mine.py").write_text(USER_TEST)
    assert call(irmatrix, "--version") == f"irmatrix {VERSION}\n"
    call(irmatrix, "run", "tests", *more, cwd=folder)
    cells = read_cells(folder / "reports")
    assert sorted((c["mode"], c["verdict"]) for c in cells) == [("legacy", "pass"), ("pir", "pass")]
    assert (folder / "reports/index.html").exists() and (folder / "reports/junit.xml").exists()


def assert_mends_a_project(irmatrix, folder):
    """Its own uv makes the environments, since none is on the PATH."""
    project = Project(folder / "shop")
    project.write("requirements.txt", "six")
    cart = project.write("cart.py", "import six\ndef total(a, b):\n    return (a * b).sum()\n")
    project.cases("test_a.py", "import cart", a="cart.total(paddle.ones([2]), paddle.arange(2))")
    (folder / "cache").mkdir()
    for version in (OLD, NEW):
        (folder / f"cache/paddle-{version}").symlink_to(paddle_python(version).parents[1])
    env = {"IRMATRIX_CACHE": str(folder / "cache"), "PATH": "/usr/bin:/bin"}
    call(irmatrix, "upgrade", "--fix", cwd=project.root, **env)
    assert "astype" in cart.read_text()


def new_environment(folder):
    """It sees the cached Paddle, which saves installing it again."""
    call(paddle_python(NEW), "-m", "venv", "--without-pip", folder)
    (site,) = folder.glob("lib/python*/site-packages")
    (paddle_site,) = paddle_python(NEW).parents[1].glob("lib/python*/site-packages")
    (site / "paddle.pth").write_text(str(paddle_site))
    return site


def pip_install(folder, *arguments, **env):
    call(
        sys.executable, "-m", "pip", "--python", folder / "bin/python", "install", *arguments, **env
    )


def assert_the_tracer_suits(old_glibc, tracer, folder):
    compiler = CACHE / "wheel-toolchain/bin/x86_64-conda-linux-gnu-gcc"
    source = CHECKOUT / "harness/tests/tracer/observed.c"
    call(compiler, source, "-w", "-D_GNU_SOURCE", "-pthread", "-ldl", "-o", folder / "observed")
    command = [*old_glibc, folder / "observed", "versions"]
    assert call(*command, cwd=folder, LD_PRELOAD=str(tracer)) == call(*command, cwd=folder) != ""


@pytest.fixture
def repository(tmp_path):
    """The files of the checkout as they are now, in a repository of their own."""
    folder = tmp_path / "repository"
    folder.mkdir()
    copy = f"git ls-files -coz --exclude-standard | xargs -0 cp --parents -t '{folder}' 2>/dev/null"
    subprocess.run(copy, shell=True, cwd=CHECKOUT)
    call("git", "init", "-q", cwd=folder)
    call("git", "add", ".", cwd=folder)
    call("git", "-c", "user.name=test", "-c", "user.email=", "commit", "-qm", "Copy", cwd=folder)
    return folder


def test_the_wheel(repository, tmp_path):
    call("make", "wheel", cwd=repository, CFLAGS="-O0")
    call("mv", repository / "dist", tmp_path)
    (wheel,) = tmp_path.glob(f"dist/irmatrix-{VERSION}-py3-none-manylinux*.whl")
    call("rm", "-rf", repository)
    site = new_environment(tmp_path / "env")
    pip_install(tmp_path / "env", wheel)
    assert_runs_a_user_s_test(tmp_path / "env/bin/irmatrix", tmp_path / "empty")
    assert_mends_a_project(tmp_path / "env/bin/irmatrix", tmp_path)

    linked = dict(re.findall(r"(\S+) => (\S+)", call("ldd", site / "irmatrix/_program/irmatrix")))
    of_glibc = {"libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0", "librt.so.1"}
    assert {name for name, path in linked.items() if str(site) not in path} <= of_glibc
    assert list(site.glob("irmatrix/_program/libs/*glib*licenses")) or list(
        site.glob("irmatrix/_program/libs/*glib*copyright")
    )
    if shutil.which("micromamba") and platform.machine() == "x86_64":
        assert int(re.search(r"manylinux_2_(\d+)", wheel.name)[1]) <= 28
        (loader,) = CACHE.glob("wheel-toolchain/*/sysroot/lib64/ld-linux-x86-64.so.2")
        old_glibc = [loader, "--library-path", loader.parent]
        assert VERSION in call(*old_glibc, site / "irmatrix/_program/irmatrix", "--version")
        assert_the_tracer_suits(
            old_glibc, site / "irmatrix/_program/libirmatrix-tracer.so", tmp_path
        )
    (tmp_path / "typed.py").write_text("import irmatrix\nname: int = irmatrix.mode()\n")
    mypy = [
        sys.executable,
        "-m",
        "mypy",
        "--python-executable",
        tmp_path / "env/bin/python",
        "typed.py",
    ]
    assert b'has type "str"' in subprocess.run(mypy, cwd=tmp_path, capture_output=True).stdout


@pytest.mark.slow
def test_a_git_url(repository, tmp_path):
    new_environment(tmp_path / "env")
    pip_install(tmp_path / "env", f"git+file://{repository}", CFLAGS="-O0")
    assert_runs_a_user_s_test(tmp_path / "env/bin/irmatrix", tmp_path / "empty")
    assert_mends_a_project(tmp_path / "env/bin/irmatrix", tmp_path)


def test_make_install(project, tmp_path):
    prefix = tmp_path / "a prefix"
    call("make", "install", f"PREFIX={prefix}", cwd=CHECKOUT)
    irmatrix = prefix / "bin/irmatrix"
    assert call(prefix / "lib/irmatrix/uv", "--version").startswith("uv ")
    assert_runs_a_user_s_test(irmatrix, tmp_path / "empty", "--python", paddle_python(NEW))

    source = "static void t(void **s) {} int main(void) {"
    source += (
        "struct CMUnitTest a[] = {cmocka_unit_test(t)}; return cmocka_run_group_tests(a, 0, 0); }"
    )
    call(irmatrix, "run", project.compile("program", source), cwd=project.root)
    assert set(project.verdicts("mode").values()) == {"pass"}

    def bash(script):
        pkgconfig = str(prefix / "lib/pkgconfig")
        return call("bash", "-c", script, "-", irmatrix, cwd=tmp_path, PKG_CONFIG_PATH=pkgconfig)

    assert bash("pkg-config --modversion irmatrix") == f"{VERSION}\n"
    (tmp_path / "a.c").write_text(
        "#include <irmatrix.h>\nint main(void) { return *irmatrix_mode() != 'd'; }"
    )
    bash('eval "cc -Wall -Werror a.c $(pkg-config --cflags --libs irmatrix)" && ./a.out')

    def complete(*words):
        script = f"""source '{prefix}/share/bash-completion/completions/irmatrix'
            COMP_WORDS=(irmatrix {" ".join(map(repr, words))}) COMP_CWORD={len(words)}
            _irmatrix "$1"; echo "${{COMPREPLY[@]}}" """
        return bash(script).split()

    assert complete("w") == ["watch", "why"]
    assert complete("model", "c") == ["convert", "check"]
    assert complete("run", "tests", "--fail-") == ["--fail-fast", "--fail-on-flaky"]
    assert complete("run", "--mode", "p") == ["pt", "pir"]
    assert complete("run", "") == []

    manual = call("man", "--warnings", prefix / "share/man/man1/irmatrix.1")
    assert all(re.search(rf"^ +{command}\b", manual, re.MULTILINE) for command in complete(""))


@pytest.fixture
def bare_machine(tmp_path):
    """Variables under which the libraries are missing, and sudo and apt-get only note each call."""
    folder = tmp_path / "bin"
    folder.mkdir()
    scripts = {"id": "echo 1000", "sudo": 'shift; "$@"', "apt-get": ""}
    for name, body in scripts.items():
        (folder / name).write_text(f"#!/bin/sh\necho {name} >>'{tmp_path}/calls'\n{body}\n")
        (folder / name).chmod(0o755)
    return environment(PATH=f"{folder}:{os.environ['PATH']}", PKG_CONFIG_LIBDIR=str(folder))


def test_set_up_says_what_it_installs_and_pip_never_calls_sudo(repository, bare_machine, tmp_path):
    def said(*command):
        options = {"cwd": repository, "env": bare_machine, "capture_output": True, "text": True}
        return subprocess.run(command, **options).stderr

    assert re.search(
        r"sudo sh -c .*libjansson-dev", said(sys.executable, "-m", "pip", "wheel", ".")
    )
    assert (tmp_path / "calls").read_text().split() == ["id"]
    assert re.search(r"installing .* with sudo apt-get:.* libjansson-dev", said("make"))
    assert {"sudo", "apt-get"} <= set((tmp_path / "calls").read_text().split())


def test_the_manual_names_every_package_that_set_up_installs():
    script = (CHECKOUT / "scripts/system-packages.sh").read_text()
    rows = re.findall(r'(?:command_from \S+|library_from \S+ \S+|check_from) ("[^"]+"|\S+)', script)
    installed = {name for row in rows for name in row.strip('"').split()}
    section = (CHECKOUT / "docs/installing.md").read_text().split("## What the set-up")[1]
    lists = re.findall(r"^\| `.* \| (.*) \|$", section, re.MULTILINE)
    assert installed == set(", ".join(lists).split(", "))


def test_set_up_names_a_library_that_is_too_old(tmp_path):
    (tmp_path / "glib-2.0.pc").write_text("Name: GLib\nDescription: old\nVersion: 2.64.6\n")
    script = [CHECKOUT / "scripts/system-packages.sh", "build"]
    assert subprocess.run(script, capture_output=True, check=True).stderr == b""
    env = environment(PKG_CONFIG_PATH=str(tmp_path))
    refusal = subprocess.run(script, env=env, capture_output=True, text=True)
    assert refusal.returncode == 2
    assert "glib-2.0 2.68 or later, and this system has 2.64.6" in refusal.stderr
