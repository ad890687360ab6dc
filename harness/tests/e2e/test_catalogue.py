"""Each catalogue entry, on the real wheels: its example breaks, is explained and is cured."""

import configparser
import json
import shutil

import pytest
from project import CHECKOUT, NEW, OLD, python_with

EXAMPLES = CHECKOUT / "harness/tests/catalogue"
FAMILIES = sorted((CHECKOUT / "harness/driver/irmatrix/catalogue").glob("*.ini"))
LARGE = ("graphs", "numbers")


def entries_of(path):
    parser = configparser.ConfigParser(interpolation=None)
    parser.read(path)
    return {f"test_{name.replace('-', '_')}": parser[name] for name in parser.sections()}


@pytest.mark.parametrize(
    "path",
    [
        pytest.param(one, id=one.stem, marks=[pytest.mark.slow] if one.stem in LARGE else [])
        for one in FAMILIES
        if one.stem != "models"
    ],
)
def test_family(project, path):
    entries = entries_of(path)
    example = shutil.copy(EXAMPLES / f"{path.stem}.py", project.root / "test_examples.py")
    shutil.copy(EXAMPLES / "support.py", project.root)
    project.write("rules/a.rules", "isolate * case\npath * .")
    paddles = ("--from", OLD, "--to", python_with(NEW, "numpy>=2.4"))
    items = []
    for mode in ("default", "legacy"):
        own = [
            name for name in entries if (entries[name].get("ir") == "legacy") == (mode == "legacy")
        ]
        if own:
            cases = [f"test_examples.py::{name}" for name in own]
            project.irmatrix("upgrade", *cases, *paddles, "--mode", mode, status=1)
            items += json.loads((project.reports / "upgrade.json").read_bytes())["items"]

    lines = {"test_examples.py": example.read_text().splitlines()}
    found = {
        case.partition("::")[2]: (
            item.get("id"),
            item["cure"],
            item["file"] in lines and lines[item["file"]][item["line"] - 1].endswith("# site"),
        )
        for item in items
        for case in item["cases"]
    }
    assert found == {name: (entry.name, entry["cure"], True) for name, entry in entries.items()}

    columns = ("--paddle", OLD, "--python", paddles[-1], "--mode", "default")
    project.run("test_examples.py", "-k", "_cured", *columns)
    cured = {cell["case"]: cell["verdict"] for cell in project.cells() if cell["paddle"] == NEW}
    assert cured == {f"{name}_cured": "pass" for name in entries}
