"""The laws of the catalogue's entries, on the real wheels. One upgrade runs all of the examples."""

import ast
import json
import shutil

import pytest
from irmatrix._migration import catalogue
from irmatrix._migration.catalogue.measured import MEASURED
from irmatrix._migration.catalogue.renames import RENAMES
from irmatrix._migration.edits.document import Document
from irmatrix._migration.edits.proposals import candidates_for
from irmatrix._migration.finding import Versions
from project import CHECKOUT, NEW, OLD, Project, python_with, read_record

WITH_EXAMPLES = [change for change in catalogue.changes() if change not in MEASURED]

pytestmark = pytest.mark.xdist_group("catalogue")
each_entry = pytest.mark.parametrize("change", WITH_EXAMPLES, ids=lambda change: change.id)

# A rename is one line, so its examples are here: a call of its old name, and of its new one.
CALLS = {
    "numpy-mat": ("numpy.mat([[2]]).I", "numpy.asmatrix([[2]]).I", 0.5),
    "numpy-product": ("numpy.cumproduct([2, 3])[1]", "numpy.cumprod([2, 3])[1]", 6),
    "to-variable": (
        "paddle.base.dygraph.to_variable([2]).item()",
        "paddle.to_tensor([2]).item()",
        2,
    ),
}


def write_examples(project, change):
    if change not in RENAMES:
        folder = f"{catalogue.__path__[0]}/{change.id.replace('-', '_')}"
        for name in ("before.py", "after.py"):
            shutil.copy(f"{folder}/{name}", project.write(f"{change.id}/{name}", ""))
        return
    before, after, result = CALLS[change.id]
    source = "import numpy, paddle\nresult = {}  # site\nassert result == {}"
    project.write(f"{change.id}/before.py", source.format(before, result))
    project.write(f"{change.id}/after.py", source.format(after, result))


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("catalogue"))
    shutil.copy(CHECKOUT / "harness/tests/example_support.py", project.root)
    shutil.copytree(CHECKOUT / "cases/models/paddle2", project.root / "paddle2")
    rules = ["script */before.py", "script */after.py", "path * .", "cwd * root"]
    for change in WITH_EXAMPLES:
        write_examples(project, change)
        rules.append(
            f"modes {change.id}/* {'legacy' if change.since.ir == 'legacy' else 'default'}"
        )
        if not (change.call or change.differs or change.id == "type-promotion"):
            rules.append(f"values {change.id}/* off")
    project.write("rules/a.rules", "\n".join(rules))
    paddles = ("--from", OLD, "--to", python_with(NEW, "numpy>=2.4"))
    options = ("--mode", "default,legacy")
    project.irmatrix("upgrade", *paddles, *options, status=1)
    project.items = json.loads((project.reports / "upgrade.json").read_bytes())["items"]
    project.suspects = [one for one in read_record(project.reports) if one["type"] == "suspect"]
    project.by_place = {(cell["file"], cell["paddle"]): cell for cell in project.cells()}
    return project


def item_of(upgraded, change):
    """A call that differs may also fail the assertion on the last line."""
    file = f"{change.id}/before.py"
    items = [item for item in upgraded.items if f"{file}::script" in item["cases"]]
    (item,) = [one for one in items if one["error"] != "AssertionError" or "id" in one]
    return item


@each_entry
def test_before_passes_on_the_old_paddle_and_is_found_on_the_new(upgraded, change):
    file = f"{change.id}/before.py"
    old, new = upgraded.by_place[file, OLD], upgraded.by_place[file, NEW]
    assert (old["verdict"], new["verdict"] == "pass") == ("pass", False), old["message"]
    lines = (upgraded.root / file).read_text().splitlines()
    (site,) = [number for number, line in enumerate(lines, 1) if line.endswith("  # site")]
    item = item_of(upgraded, change)
    assert (item["file"], item["line"], item["id"]) == (file, site, change.id), new["message"]
    rewritten = [call["rewritten"] for call in new.get("calls", ()) if call.get("rewritten")]
    assert all(text in item["cure"] for text in rewritten or [change.cure])
    if change.use or change.text or change.removed:
        suspects = [(one["file"], one["line"], one["id"]) for one in upgraded.suspects]
        assert (file, site, change.id) in suspects


@pytest.mark.parametrize(
    "change", [one for one in WITH_EXAMPLES if one.edit or one.call], ids=lambda one: one.id
)
def test_the_edit_of_before_gives_after(upgraded, change):
    item = item_of(upgraded, change)
    calls = upgraded.by_place[item["file"], NEW].get("calls", [{}])
    path = str(upgraded.root / item["file"])
    span = (path, *(item[key] for key in ("line", "column", "end_line", "end_column")))
    fault = {**item, "span": span, "fact": None, "rewrites": calls[0].get("rewrites")}
    document = Document(path)
    first = candidates_for(document, fault, Versions(OLD, NEW))[0]
    after = (upgraded.root / change.id / "after.py").read_text()
    assert ast.dump(ast.parse(document.edited(first.splices))) == ast.dump(ast.parse(after))


@each_entry
def test_after_gives_the_old_results(upgraded, change):
    """It has the assertions of before.py, as tests/driver/test_catalogue_entries.py makes sure."""
    file = f"{change.id}/after.py"
    old, new = upgraded.by_place[file, OLD], upgraded.by_place[file, NEW]
    assert new["verdict"] == "pass", new["message"]
    assert (old["verdict"] != "pass") == change.cure_needs_new_paddle, old["message"]
    assert [item for item in upgraded.items if item["file"] == file] == []
