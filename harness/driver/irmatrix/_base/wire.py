"""How the driver's processes are started, and how they read and write the runner's texts."""

from __future__ import annotations

from json import JSONEncoder

ANSWER_MARK = b"\x1e"  # before a tool's answer, since a sitecustomize may have printed something

_encode = JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def python_command(program: str, module: str) -> list[str]:
    """Calls the module's main(). The working folder is off the path, or it could shadow Paddle."""
    start = "import sys; sys.path[:] = filter(None, sys.path)"
    return [program, "-uc", f"{start}; from irmatrix.{module} import main; main()"]


def variables_of(assignments: list[str]) -> dict[str, str]:
    return dict(one.partition("=")[::2] for one in assignments)


def carriable(text: str) -> str:
    """Spells out NUL and lone surrogates, since the runner's strings hold neither."""
    return text.replace("\0", "\\x00").encode("utf-8", "backslashreplace").decode()


def _clean(value: object) -> object:
    if isinstance(value, str):
        return carriable(value)
    if isinstance(value, dict):
        return {key: _clean(item) for key, item in value.items()}
    return [_clean(item) for item in value] if isinstance(value, (list, tuple)) else value


def encode_line(value: object) -> bytes:
    return (_encode(_clean(value)) + "\n").encode()
