"""The driver's imports point one way, and it needs only the standard library."""

import ast
import graphlib
import sys
from importlib.util import resolve_name
from pathlib import Path

from irmatrix._base.places import DRIVER

# Each part imports only those before it. "" is the public API, at the top of the package.
PARTS = ["_base", "", "_env", "_migration", "_model", "_worker", "_tools"]
# What a column has: Paddle, with its NumPy, and perhaps pytest.
OF_THE_COLUMN = {"paddle", "numpy", "pytest"}


def module_name(path):
    return ".".join(["irmatrix", *path.relative_to(DRIVER).with_suffix("").parts])


FILES = {
    module_name(path): path
    for path in Path(DRIVER).rglob("*.py")
    if path.name not in ("before.py", "after.py")
}


def imports_of(module):
    """Those inside functions too. `from a import b` gives a.b if that is a module, else a."""
    for node in ast.walk(ast.parse(FILES[module].read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            for alias in node.names:
                named = f"{base}.{alias.name}"
                yield named if named in FILES or f"{named}.__init__" in FILES else base


IMPORTS = {module: set(imports_of(module)) for module in FILES}


def rank(module):
    first = [*module.split("."), ""][1]
    return PARTS.index(first if first and Path(DRIVER, first).is_dir() else "")


def test_a_part_imports_only_the_parts_below_it():
    pairs = [(a, b) for a in IMPORTS for b in IMPORTS[a] if b.startswith("irmatrix")]
    assert len(pairs) > 100
    assert [(a, b) for a, b in pairs if rank(a) < rank(b)] == []


def test_no_modules_import_each_other_in_a_circle():
    assert set(graphlib.TopologicalSorter(IMPORTS).static_order()) >= set(FILES)


def test_it_needs_only_the_standard_library():
    tops = {name.partition(".")[0] for names in IMPORTS.values() for name in names}
    assert tops - sys.stdlib_module_names - {"irmatrix"} == OF_THE_COLUMN
