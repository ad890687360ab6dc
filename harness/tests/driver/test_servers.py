"""Which imports may be made before the files that have them, and which files need Paddle."""

import json

import pytest
from irmatrix._tools.servers import choose_servers
from irmatrix._worker.shared.prologue import Prologue


@pytest.fixture
def write(tmp_path):
    """Writes a file, and returns the request for it."""

    def write(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
        places = {"file": str(tmp_path / name), "root": str(tmp_path), "cwd": str(tmp_path)}
        settings = {"kind": "python", "loader": "unittest", "static": False, "start": "auto"}
        settings |= {"mode_variables": ["FLAGS_of_mode"], "variables": ["FLAGS_of_rule=1"]}
        return {**places, **settings, "paths": [str((tmp_path / name).parent)]}

    write("one.py", "")
    write("two.py", "")
    return write


@pytest.mark.parametrize(
    ("between", "reaches"),
    [
        ("import paddle", True),
        ("top = os.path.dirname(__file__)\nif top not in sys.path: sys.path.insert(0, top)", True),
        ("from pathlib import Path\nsys.path.append(str(Path(__file__).parents[1]))", True),
        ("os.environ['A'] = '1'", True),
        ("from pathlib import Path\nPath('a').unlink()", False),
        ("from one import os\nos.getcwd()", False),
        ("sys.argv.append('-v')", False),
        ("sys.modules['two'] = None", False),
        ("count = one.registry.count", False),
        ("one.LIMIT = 3", False),
        ("assert False", False),
        ("if os.getenv('A'):\n    import three", False),
        ("from ... import three", False),
    ],
)
def test_the_prologue_ends_at_what_could_notice_an_early_import(write, between, reaches):
    request = write("test_a.py", f"import os, sys, one\n{between}\nimport two\n")
    assert ("two" in Prologue(request, "unittest").names) == reaches


def test_pytest_imports_a_files_packages_first(write):
    for name, text in {"t": "", "t/empty": "# licence", "t/busy": "print()"}.items():
        write(f"{name}/__init__.py", text)
    names = [
        Prologue(write(f"t/{folder}/test_{len(text)}.py", text), "pytest").names
        for folder, text in [("empty", "import one"), ("empty", "from . import x"), ("busy", "")]
    ]
    assert names == [["t", "one"], ["t", "t.empty", "t.empty.x"], ["t", "t.busy"]]


@pytest.mark.parametrize(
    ("imports", "shared"),
    [
        (["one, two"] * 2, ["one,two"] * 2),
        (["one, two"], [""]),
        (["one, two", "two, one"], ["", ""]),
        (
            ["one, two, paddle", "one, paddle", "json, one, paddle, two"],
            ["one two", "one", "one two"],
        ),
    ],
)
def test_files_share_what_they_import_in_one_order(write, imports, shared):
    requests = [write(f"test_{at}.py", f"import {names}") for at, names in enumerate(imports)]
    assert shared == [
        " ".join(",".join(json.loads(level)["modules"]) for level in choice["shared"])
        for choice in choose_servers(requests)
    ]


@pytest.mark.parametrize(
    ("text", "needs_paddle"),
    [
        ("import json, numpy, one", False),
        ("import plain", False),
        ("def late():\n    import deep.inner", True),
        ("import os, indirect as other", True),
        ("import is_nowhere", True),
    ],
)
def test_a_file_needs_paddle_unless_all_that_it_imports_is_known(write, text, needs_paddle):
    write("plain/__init__.py", "from . import inner\nimport one")
    write("deep/inner.py", "import paddle")
    write("indirect.py", "from deep import inner")
    (choice,) = choose_servers([write("test_a.py", text)])
    assert choice["needs_paddle"] == needs_paddle


@pytest.mark.parametrize(
    ("text", "waits"),
    [
        ("os.environ['FLAGS_new'] = '1'; import paddle.nn", False),
        ("os.environ.setdefault('GLOG_new', '1'); import paddle", False),
        ("import paddle; os.environ['FLAGS_new'] = '1'", True),
        ("os.environ['MINE'] = '1'; import paddle", True),
        ("os.environ['FLAGS_of_mode'] = '1'; import paddle", True),
        ("os.environ['FLAGS_of_rule'] = '1'; import paddle", True),
    ],
)
def test_a_file_that_must_import_paddle_itself_does_not_wait_for_it(write, text, waits):
    (choice,) = choose_servers([write("test_a.py", f"import os; {text}")])
    assert choice["needs_paddle"] == waits


def test_a_start_rule_does_not_spread_to_the_files_that_share_imports(write):
    plain, forked = (write(f"test_{name}.py", "import one") for name in "ab")
    assert not any(one["shared"] for one in choose_servers([plain, {**forked, "start": "fork"}]))
