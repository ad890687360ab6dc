"""Small projects, one for each way in which pytest can be set up. Each maps paths to texts."""

OK = "def test_ok(): pass\n"
MIXED = OK + "def test_bad(): assert 0\n"
CASE = "import unittest\nclass T(unittest.TestCase):\n    def test_a(self): {}\n"
WARNS = CASE.format("__import__('warnings').warn('old', DeprecationWarning)")
MARKED = "import pytest\n@pytest.mark.slow\ndef test_slow(): assert 0\n" + OK
XPASSES = "import pytest\n@pytest.mark.xfail\ndef test_a(): pass\n"
DOCTEST = 'def f():\n    """\n    >>> 1 + 1\n    {}\n    """\n'


def ini(*lines):
    return {"pytest.ini": "\n".join(["[pytest]", *lines, ""])}


def imports(module):
    return f"import {module}\n{OK}"


SETTINGS = {
    "pytest_ini": {**ini("filterwarnings = error"), "test_a.py": WARNS},
    "empty_pytest_ini": {"pytest.ini": "", "a_test.py": MIXED},
    "hidden_pytest_ini": {".pytest.ini": "[pytest]\nfilterwarnings = error", "test_a.py": WARNS},
    "pyproject": {
        "pyproject.toml": '[tool.pytest.ini_options]\nfilterwarnings = ["error"]',
        "tests/test_a.py": WARNS,
    },
    "pyproject_native": {
        "pyproject.toml": '[tool.pytest]\nfilterwarnings = ["error"]',
        "tests/test_a.py": WARNS,
    },
    "pytest_toml": {"pytest.toml": '[pytest]\nfilterwarnings = ["error"]', "test_a.py": WARNS},
    "tox_ini": {"tox.ini": "[tox]\r\n[pytest]\r\nfilterwarnings = error\r\n", "test_a.py": WARNS},
    "setup_cfg": {"setup.cfg": "[tool:pytest]\nfilterwarnings = error", "test_a.py": WARNS},
    "pyproject_of_other_tools": {"pyproject.toml": "[tool.ruff]", "test_a.py": WARNS},
    "first_file_wins": {**ini(), "tox.ini": "[pytest]\nfilterwarnings = error", "test_a.py": WARNS},
    "nested_settings": {
        **ini(),
        "sub/pytest.ini": "[pytest]\nfilterwarnings = error",
        "sub/test_a.py": WARNS,
        "test_b.py": WARNS,
    },
    "addopts_marks": {**ini("addopts = -m 'not slow'", "markers = slow"), "test_a.py": MARKED},
    "addopts_keyword": {**ini("addopts = -k ok"), "test_a.py": MIXED},
    "addopts_deselect": {**ini("addopts = --deselect test_a.py::test_bad"), "test_a.py": MIXED},
    "addopts_warnings": {**ini("addopts = -W error"), "test_a.py": WARNS},
    "addopts_folder": {**ini("addopts = tests"), "tests/test_a.py": MIXED},
    "strict_markers": {**ini("addopts = --strict-markers"), "test_a.py": MARKED},
    "strict_config": {
        **ini("addopts = --strict-config -p no:cacheprovider", "faulthandler_timeout = 99"),
        "test_a.py": MIXED,
    },
    "plugins_off": {**ini("addopts = -p no:capture -p no:terminal"), "test_a.py": MIXED},
    "xfail_strict": {**ini("xfail_strict = true"), "test_a.py": XPASSES},
    "runxfail": {**ini("addopts = --runxfail"), "test_a.py": XPASSES},
    "minversion": {**ini("minversion = 99"), "test_a.py": OK},
    "required_plugins": {**ini("required_plugins = pytest-absent"), "test_a.py": OK},
    "usefixtures": {
        **ini("usefixtures = broken"),
        "conftest.py": "import pytest\n@pytest.fixture\ndef broken(): 1 / 0",
        "test_a.py": CASE.format("pass"),
    },
    "empty_parameter_set": {
        **ini("empty_parameter_set_mark = xfail"),
        "test_a.py": "import pytest\n@pytest.mark.parametrize('n', [])\ndef test_a(n): pass",
    },
}

DISCOVERY = {
    "both_name_patterns": {**ini(), "test_a.py": MIXED, "b_test.py": MIXED, "c.py": MIXED},
    "conftest_in_a_folder": {"tests/conftest.py": "", "tests/test_a.py": OK, "b_test.py": MIXED},
    "python_files": {**ini("python_files = check_*.py"), "check_a.py": MIXED, "test_b.py": MIXED},
    "python_files_by_folder": {**ini("python_files = checks/*.py"), "checks/a.py": MIXED},
    "python_functions": {
        **ini("python_functions = check", "python_classes = *Suite"),
        "test_a.py": MIXED + "def check_a(): pass\nclass ASuite:\n    def check_b(self): assert 0",
    },
    "testpaths": {
        **ini("testpaths = a b"),
        "a/test_a.py": OK,
        "b/test_b.py": OK,
        "test_c.py": MIXED,
    },
    "usual_norecursedirs": {**ini(), "test_a.py": OK, "build/test_b.py": MIXED},
    "own_norecursedirs": {
        **ini("norecursedirs = old*"),
        "older/test_a.py": MIXED,
        "build/test_b.py": MIXED,
        ".hidden/test_c.py": MIXED,
    },
    "ignore_options": {
        **ini("addopts = --ignore=a --ignore-glob=*_old.py"),
        "a/test_a.py": MIXED,
        "test_old.py": MIXED,
        "test_c.py": OK,
    },
    "collect_ignore": {
        "conftest.py": "collect_ignore = ['test_a.py']\ncollect_ignore_glob = ['*_py2.py']",
        "test_a.py": MIXED,
        "test_py2.py": "print 1",
        "test_c.py": OK,
    },
    "ignore_hook": {
        "conftest.py": "def pytest_ignore_collect(collection_path):\n"
        "    return collection_path.name == 'gpu' or None",
        "gpu/test_a.py": MIXED,
        "test_b.py": OK,
    },
    "dunder_test": {
        **ini(),
        "test_a.py": CASE.format("assert 0") + "    __test__ = False\n" + OK,
    },
    "doctest_modules": {
        **ini("addopts = --doctest-modules"),
        "good.py": DOCTEST.format(2),
        "bad.py": DOCTEST.format(3),
        "plain.py": "def connect(): pass",
    },
    "doctest_text": {
        **ini("addopts = --doctest-glob=*.rst"),
        "guide.rst": ">>> 1\n2\n",
        "test_a.py": OK,
    },
    "custom_collector": {
        "conftest.py": "import pytest\n"
        "class Check(pytest.Item):\n    def runtest(self): assert self.name == 'yes'\n"
        "class Checks(pytest.File):\n    def collect(self):\n"
        "        return [Check.from_parent(self, name=n) for n in self.path.read_text().split()]\n"
        "def pytest_collect_file(parent, file_path):\n"
        "    if file_path.suffix == '.checks': return Checks.from_parent(parent, path=file_path)",
        "a.checks": "yes no",
    },
    "non_ascii_paths": {**ini(), "données 测试/test_é.py": "def test_ü(): assert 0"},
    "import_error": {**ini(), "test_a.py": imports("absent"), "test_b.py": OK},
    "module_skip": {
        **ini(),
        "test_a.py": "import pytest\npytest.importorskip('absent')\n" + OK,
        "test_b.py": OK,
    },
}

IMPORTS = {
    "rootdir_conftest": {"conftest.py": "", "lib.py": "", "tests/test_a.py": imports("lib")},
    "root_is_not_on_the_path": {**ini(), "lib.py": "", "tests/test_a.py": imports("lib")},
    "pythonpath": {**ini("pythonpath = src"), "src/lib.py": "", "tests/test_a.py": imports("lib")},
    "sibling": {**ini(), "tests/near.py": "", "tests/test_a.py": imports("near")},
    "package": {
        **ini(),
        "lib.py": "",
        "tests/__init__.py": "",
        "tests/lib.py": "1 / 0",
        "tests/test_a.py": imports("lib"),
        "tests/test_b.py": "from . import test_a\n"
        + CASE.format("assert __name__ == 'tests.test_b'"),
    },
    "package_called_test": {
        **ini(),
        "test/__init__.py": "",
        "test/test_bool.py": CASE.format("assert 0"),
    },
    "append": {
        **ini("addopts = --import-mode=append"),
        "tests/colorsys.py": "1 / 0",
        "tests/test_a.py": imports("colorsys"),
    },
    "importlib": {
        **ini("addopts = --import-mode=importlib"),
        "a/near.py": "",
        "a/test_same.py": imports("near"),
        "b/test_same.py": MIXED,
    },
    "plugin_by_option": {
        **ini("addopts = -p mine", "pythonpath = ."),
        "mine.py": "import pytest\n@pytest.fixture(autouse=True)\ndef off(): pytest.skip('off')",
        "test_a.py": CASE.format("assert 0"),
    },
    "pytest_plugins": {
        "conftest.py": "pytest_plugins = ['fixtures']",
        "fixtures.py": "import pytest\n@pytest.fixture(params=[1, 2])\n"
        "def n(request): return request.param",
        "test_a.py": "def test_a(n): assert n == 1",
    },
}

HOOKS = {
    "generate_tests": {
        "conftest.py": "def pytest_addoption(parser): parser.addoption('--n', default='1')\n"
        "def pytest_generate_tests(metafunc):\n"
        "    metafunc.parametrize('n', metafunc.config.getoption('n').split(','))",
        **ini("addopts = --n=1,2"),
        "test_a.py": "def test_a(n): assert n == '1'",
    },
    "modify_items": {
        "conftest.py": "def pytest_collection_modifyitems(items): items[:] = items[:0:-1]",
        "test_a.py": "L = []\ndef test_a(): assert 0\ndef test_b(): "
        "assert L\ndef test_c(): L.append(1)",
    },
    "exit_status": {
        "conftest.py": "def pytest_sessionfinish(session):\n"
        "    if not session.config.option.collectonly: session.exitstatus = 1",
        "test_a.py": OK,
    },
    "failing_finish": {
        "conftest.py": "def pytest_sessionfinish(session): "
        "session.config.option.collectonly or 1 / 0",
        "test_a.py": OK,
    },
    "xunit_setup": {
        **ini(),
        "test_a.py": "def setup_module(): global X; X = 1\ndef test_a(): assert X\n"
        "class TestB:\n    def setup_class(cls): 1 / 0\n    def test_b(self): pass",
    },
    "unittest_marks": {
        **ini(),
        "test_a.py": CASE.format("self.skipTest('no')")
        + "    @unittest.expectedFailure\n    def test_b(self): assert 0\n"
        + "    @unittest.expectedFailure\n    def test_c(self): pass\n",
    },
}

LAYOUTS = {**SETTINGS, **DISCOVERY, **IMPORTS, **HOOKS}
