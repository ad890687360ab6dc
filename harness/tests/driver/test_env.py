"""What is read of a project and of pip's settings, before uv is asked."""

import os

import pytest
from irmatrix._env import pip_settings
from irmatrix._env.declared import declared_withs, pinned_paddle
from irmatrix._env.project_files import poetry_lines, setup_cfg_lines
from irmatrix._env.wanted import read_wanted
from project import Project


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Project(tmp_path)


def test_only_the_lists_for_running_and_testing_are_taken(project):
    taken = ["requirements.txt", "dev-requirements.txt", "requirements/base.txt"]
    taken += ["requirements_test.txt", "tests/requirements.txt"]
    others = ["docs/requirements.txt", "requirements-gpu.txt", "deploy/requirements.txt"]
    for name in taken + others:
        project.write(name, "six")
    project.write("pyproject.toml", "[tool.black]")
    project.write("setup.cfg", "[flake8]")
    project.write("setup.py", "setup(install_requires=open('requirements.txt').readlines())")
    assert declared_withs(project.root) == taken


@pytest.mark.parametrize(
    "line, version",
    [
        ("paddlepaddle==2.5.2", "2.5.2"),
        ("PaddlePaddle_GPU == 2.6.1.post120 ; sys_platform == 'linux'", "2.6.1"),
        ("paddlepaddle>=2.4,<3", "2.6.2"),
        ("paddlepaddle~=3.1.0", "3.1.1"),
        ("wheels/paddlepaddle_gpu-2.4.2.post117-cp37-cp37m-linux_x86_64.whl", "2.4.2"),
        ("paddlepaddle>=2.4", None),
        ("six  # paddlepaddle==2.5.2", None),
        ("git+file:///PaddlePaddle/PaddleOCR.git@v2.6.0", None),
    ],
)
def test_the_paddle_that_is_pinned(project, line, version):
    project.write("requirements.txt", "-r more.txt")
    project.write("more.txt", line)
    assert pinned_paddle(["requirements.txt"]) == version


def test_poetry_s_tables(project):
    path = project.write(
        "pyproject.toml",
        """
        [tool.poetry.dependencies]
        python = "^3.9"
        a = "^0.2.3"
        b = {version = "~1.4", extras = ["x"], python = "<3.12"}
        c = {version = "*", optional = true}
        [tool.poetry.group]
        test.dependencies.d = "2.0"
        docs.dependencies.e = "*"
        """,
    )
    expected = ["a>=0.2.3,<0.3", "b[x]>=1.4,<1.5 ; python_version < '3.12'", "d==2.0"]
    assert poetry_lines(path) == expected


def test_setup_cfg_with_an_extra_that_is_made_of_others(project):
    text = "[metadata]\nname = shop\n[options]\ninstall_requires =\n  a; os_name == 'posix'\n"
    text += "[options.extras_require]\ntest = shop[full]\nfull = b\ndocs = c"
    assert setup_cfg_lines(project.write("setup.cfg", text)) == ["a; os_name == 'posix'", "b"]


def test_an_environment_lasts_until_what_goes_into_it_changes(project):
    project.write("requirements.txt", "-c limits.txt\n-e .\nwheels/a-1-py3-none-any.whl")
    project.write("setup.py", "setup(ext_modules=[])")
    seen = {read_wanted(["requirements.txt"]).digest()}
    for name in ("shop/cart.py", "build/kernel.c", ".venv/kernel.c"):
        project.write(name, "changed")
        assert read_wanted(["requirements.txt"]).digest() in seen, name
    for name in ("limits.txt", "wheels/a-1-py3-none-any.whl", "shop/kernel.pyx", "setup.cfg"):
        project.write(name, "changed")
        digest = read_wanted(["requirements.txt"]).digest()
        assert digest not in seen, name
        seen.add(digest)


def test_pip_s_settings_become_uv_s_in_pip_s_order(project):
    (project.root / "wheels").mkdir()
    project.write(".pip/pip.conf", "[global]\nindex-url = file:///old\ntrusted_host = mirror")
    project.write(
        ".config/pip/pip.conf",
        "[install]\nindex-url = file:///install\n[global]\nindex-url = file:///global\n"
        "extra-index-url = file:///file\nfind-links =\n  wheels\n  absent",
    )
    variables = {"HOME": str(project.root), "PIP_EXTRA_INDEX_URL": "file:///a file:///b"}
    settings = pip_settings.read(variables)
    made = pip_settings.uv_variables(settings, variables)
    assert made["UV_INDEX_URL"] == "file:///install"
    assert made["UV_EXTRA_INDEX_URL"] == "file:///a file:///b"
    assert made["UV_FIND_LINKS"] == (project.root / "wheels").as_uri()
    assert "index-url" not in pip_settings.read({**variables, "PIP_CONFIG_FILE": os.devnull})
    stated = pip_settings.stated_in(["-i file:///own\n--trusted-host own\n# -i file:///no"])
    made = pip_settings.uv_variables(pip_settings.join(settings, stated), variables)
    assert (made["UV_INDEX_URL"], made["UV_INSECURE_HOST"]) == ("file:///own", "mirror own")
