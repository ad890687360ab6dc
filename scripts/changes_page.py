"""Prints docs/changes.md, which is made from the catalogue."""

from __future__ import annotations

import re
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "harness/driver"))
from irmatrix._base.versions import release
from irmatrix._migration import catalogue
from irmatrix._migration.change import Change

HEAD = """# What changed in each release

These are the changes since Paddle 2.6.2 that irmatrix's catalogue knows, by the first release that
has them. They cover all that the [API matrix](api-matrix.md) shows.
[`upgrade`](upgrading.md) finds them in your code, together with
the names and parameters that are gone or have moved.
"""


def heading(change: Change) -> str:
    if not change.since.paddle:
        return "NumPy"
    return f"Paddle {change.since.paddle}" + {
        "pir": ", under PIR",
        "legacy": ", under legacy IR",
    }.get(change.since.ir or "", "")


def text(sentences: str) -> str:
    """Outside of code spans, what Markdown would take for its own is escaped."""
    parts = sentences.split("`")
    parts[::2] = [re.sub(r"[*<]|(?<!\w)_|\](?=\()", r"\\\g<0>", part) for part in parts[::2]]
    return "`".join(parts).replace("|", r"\|")


def summary(change: Change) -> str:
    if not change.summary:
        return "Gone: " + ", ".join(f"`{name}`" for name in change.removed) + "."
    paddle = f"Paddle {change.since.paddle}" if change.since.paddle else "Paddle"
    numpy = f"NumPy {change.since.numpy}"
    ended = f" Paddle {change.since.until} no longer has this." * bool(change.since.until)
    return change.summary.format(paddle=paddle, under_pir="Under PIR", numpy=numpy) + ended


def page() -> str:
    lines, last = [HEAD.rstrip()], None
    changes = sorted(catalogue.changes(), key=lambda one: (heading(one), one.id))
    for change in sorted(changes, key=lambda one: release(one.since.paddle or "999.0")):
        if heading(change) != last:
            last = heading(change)
            lines += ["", f"## {last}", "", "| Id | Change | Cure |", "| --- | --- | --- |"]
        lines.append(
            f"| `{change.id}` | {text(summary(change))} | {text(change.cure or 'None is known.')} |"
        )
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    print(page(), end="")
