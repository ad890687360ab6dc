"""Builds local projects in a copy, so that each column has its own extensions and the project gets
no new file. Afterwards the environment imports the project's own source, and what was built."""

from __future__ import annotations

import json
import os
import shutil
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

SOURCES_OF_EXTENSIONS = (
    *".pyx .pxd .pxi .c .cc .cpp .cxx .cu .cuh .h .hpp".split(),
    "CMakeLists.txt",
)
_SOURCES = (".py", ".pyi", ".toml", ".proto", ".rs", *SOURCES_OF_EXTENSIONS)
_LARGEST_COPY = 32 << 20


def _is_left_out(path: Path) -> bool:
    """An earlier build's products would be taken as up to date. irmatrix's own folders would be
    taken for packages."""
    if not os.path.isdir(path):
        return ".cpython-" in path.name or path.name.endswith(".abi3.so")
    if os.path.exists(path / "__init__.py"):
        return False
    is_ours = os.path.exists(path / "results.jsonl") or os.path.exists(path / ".trees")
    is_ours |= path.name == "rules" and all(one.suffix == ".rules" for one in path.iterdir())
    return is_ours or path.name in ("build", "__pycache__", ".eggs") or path.suffix == ".egg-info"


def is_passed_over(folder: Path) -> bool:
    """Whether it holds no source of the project's."""
    is_environment = any(os.path.exists(folder / one) for one in ("pyvenv.cfg", "conda-meta"))
    return folder.name.startswith(".") or is_environment or _is_left_out(folder)


def _has_source(folder: Path) -> bool:
    walk = () if is_passed_over(folder) else os.walk(folder)
    return any(name.endswith(_SOURCES) for _, _, names in walk for name in names)


def _mend_setup(copy: Path) -> None:
    """Many set __builtins__.__NUMPY_SETUP__, which works only under `python setup.py`."""
    if copy.is_file():
        text = copy.read_bytes()
        if b"__builtins__." in text:
            copy.unlink()  # it may be a link to the project's own
            copy.write_bytes(text.replace(b"__builtins__.", b"__import__('builtins')."))


class Stage:
    """`folder` stands for /. It has copies of the projects, and links to all around them."""

    def __init__(self, folder: Path, projects: list[Path]) -> None:
        self._folder, self._projects = folder.resolve(), projects
        working = Path.cwd()
        self._ways = {one for path in (*projects, working) for one in (path, *path.parents)}
        self._placed: list[Path] = []
        self.cwd = self._place_of(working)
        self._fill(Path("/"), False)
        for project in projects:
            _mend_setup(self._place_of(project / "setup.py"))

    def _place_of(self, path: Path) -> Path:
        return self._folder / path.relative_to("/")

    def _fill(self, folder: Path, copies: bool) -> None:
        copies |= folder in self._projects
        self._place_of(folder).mkdir(parents=True)
        entries = {path for path in self._ways if path.parent == folder != path}
        with suppress(OSError):
            entries.update(folder.iterdir())
        for path in entries:
            place = self._place_of(path)
            is_own = copies and os.access(path, os.R_OK) and not self._folder.is_relative_to(path)
            is_own = is_own and not path.is_symlink()
            if path in self._ways:
                self._fill(path, copies)
            elif is_own and _is_left_out(path):
                continue
            elif is_own and path.is_dir() and _has_source(path):
                self._fill(path, copies)
            elif is_own and path.is_file() and path.stat().st_size <= _LARGEST_COPY:
                self._placed.append(Path(shutil.copy2(path, place)))
            else:
                place.symlink_to(os.readlink(path) if os.path.islink(path) else path)
                self._placed.append(place)

    def _built_modules(self, site: Path) -> dict[str, dict[str, str]]:
        """The files by a module's last name, and by the folder of the source that it belongs in."""
        modules: dict[str, dict[str, str]] = {}
        for parent, folders, names in os.walk(self._folder):
            home = Path("/", os.path.relpath(parent, self._folder))
            if home in self._projects:
                folders[:] = [one for one in folders if one not in ("build", ".eggs")]
            for name in names:
                module = name.partition(".")[0]
                # A compiled copy of a Python file would hide the edits to that file.
                if name.endswith((".so", ".py")) and not (home / f"{module}.py").exists():
                    file = os.path.relpath(Path(parent, name), site.resolve())
                    modules.setdefault(module, {})[str(home)] = file
        return modules

    def finish(self, site: Path) -> None:
        for place in self._placed:
            place.unlink(missing_ok=True)
        for pattern in ("*.pth", "_*editable*.py", "*.egg-link", "*.dist-info/direct_url.json"):
            for path in site.glob(pattern):
                old = new = path.read_bytes()
                for prefix in (str(self._folder), quote(os.fsencode(self._folder))):
                    new = new.replace(os.fsencode(prefix), b"")
                if new != old:
                    path.unlink()  # it is a link into uv's cache
                    path.write_bytes(new)
        for path in site.glob("__pycache__/_*editable*"):
            path.unlink()
        if modules := self._built_modules(site):
            (site / "_irmatrix_built.json").write_text(json.dumps(modules))
            shutil.copy(Path(__file__).with_name("built_finder.py"), site / "_irmatrix_built.py")
            (site / "_irmatrix_built.pth").write_text(
                "import _irmatrix_built as it; it.install()\n"
            )
