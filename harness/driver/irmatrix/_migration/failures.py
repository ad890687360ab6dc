"""Finds the cause of one failure, from what its process noted and from the two Paddles."""

from __future__ import annotations

import ast
import functools
import re
from collections.abc import Iterator
from contextlib import suppress

from .._base.notebooks import NotebookError
from .._base.versions import release
from .._channel import Message
from .catalogue import Cause, Entry, entries_for
from .changes import PIR_CLASSES, Changes
from .scan import Unreadable, findings_in, read_source
from .walker import Finding

_ADVICE = re.compile(
    r"(?i)\b(please (?!check|confirm|make sure|report)|"
    r"you (can|should|may) |suggestions?:|use \S+ instead)"
)
_PIR_TYPES = {pir: kind for kind, pir in PIR_CLASSES.items()}
USE_LEGACY = (
    "Until it is ported, use legacy IR, under which the case passes: set FLAGS_enable_pir_api=0 "
    "before Python starts."
)


@functools.cache
def _lines(path: str) -> list[str]:
    with suppress(OSError, ValueError, SyntaxError, NotebookError):
        return read_source(path).split("\n")
    return []


@functools.cache
def _statements(path: str) -> list[tuple[int, int]]:
    """The first and last line of each statement that holds no other."""
    with suppress(SyntaxError, ValueError, RecursionError):
        nodes = ast.walk(ast.parse("\n".join(_lines(path))))
        simple = (
            node for node in nodes if isinstance(node, ast.stmt) and not hasattr(node, "body")
        )
        return [(node.lineno, node.end_lineno or node.lineno) for node in simple]
    return []


def source_line(path: str, line: int) -> str:
    return "".join(_lines(path)[line - 1 : line]).strip()


@functools.cache
def _findings(path: str, changes: Changes) -> list[Finding]:
    with suppress(Unreadable):
        return findings_in(path, changes)[0]
    return []


class Failure:
    """`failure` has the cell's `message` and `site`, the driver's `facts`, and `legacy_passes`."""

    def __init__(self, failure: Message, changes: Changes) -> None:
        self.site: Message | None = failure.get("site")
        self._changes = changes
        self._facts: Message = failure.get("facts") or {}
        self._errors: list[str] = self._facts.get("errors") or [failure["message"]]
        self._text = "\n".join(self._errors)
        self._legacy_passes = failure.get("legacy_passes")

    def _statement(self) -> str:
        if not self.site:
            return ""
        path, line = self.site["file"], self.site["line"]
        spans = (span for span in _statements(path) if span[0] <= line <= span[1])
        first, last = next(spans, (line, line))
        return "\n".join(_lines(path)[first - 1 : last])

    def _fits(self, entry: Entry) -> bool:
        ir = "pir" if self._facts.get("pir") else "legacy"
        return (
            bool(re.search(entry["error"], self._text))
            and entry.get("ir", ir) == ir
            and release(entry.get("numpy", "0.1")) <= release(self._facts.get("numpy", "0.1"))
            and bool(re.search(entry.get("inside", ""), " ".join(self._facts.get("inside", []))))
            and ("statement" not in entry or bool(re.search(entry["statement"], self._statement())))
        )

    def _listed(self, is_broad: bool) -> Cause | None:
        for entry in entries_for(self._changes.new):
            if "error" in entry and ("broad" in entry) == is_broad and self._fits(entry):
                cause = entry.cause(self._changes.new)
                numpy = self._facts.get("numpy", "")
                return cause._replace(summary=cause.summary.replace("{numpy}", f"NumPy {numpy}"))
        return None

    def _missing_names(self) -> Iterator[str]:
        """What the errors say could not be found."""
        owner = self._facts.get("owner")
        for kind, name in re.findall(
            r"'([\w.]+)'(?: object)? has no attribute '(\w+)'", self._text
        ):
            pir_class = kind.rpartition("libpaddle.pir.")[2] if "libpaddle.pir." in kind else None
            if pir_class in _PIR_TYPES:
                yield f"{_PIR_TYPES[pir_class]}.{name}"
            elif f"module '{kind}'" in self._text:
                yield f"{kind}.{name}"
            elif owner or kind.startswith("paddle."):
                public = self._changes.new.query("public_name", owner or kind)
                yield f"{public or owner or kind}.{name}"
        for name, module in re.findall(r"cannot import name '(\w+)' from '([\w.]+)'", self._text):
            yield f"{module}.{name}"
        yield from re.findall(r"No module named '([\w.]+)'", self._text)
        yield from (f"numpy.{name}" for name in re.findall(r"`np\.(\w+)` was removed", self._text))

    def _at_site(self) -> list[Finding]:
        if not self.site or not self._changes.old:
            return []
        findings = _findings(self.site["file"], self._changes)
        return [one for one in findings if one.line <= self.site["line"] <= one.last_line]

    def _missing(self) -> Cause | None:
        for name in self._missing_names():
            if name.partition(".")[0] not in ("paddle", *PIR_CLASSES) and not self._changes.old:
                continue
            cause = self._changes.missing_name(name)
            if cause:
                # Only the source names what was wanted from a module that is gone.
                same = (one.cause for one in self._at_site() if one.cause.summary == cause.summary)
                return cause if cause.cure else next(same, cause)
        flag = re.search(r"Flag (FLAGS_\w+) cannot [gs]et", self._text)
        return self._changes.missing_flag(flag[1]) if flag else None

    def _call(self) -> Cause | None:
        """Only if the error came out of that very call."""
        inside = " ".join(self._facts.get("inside", []))
        is_refusal = re.search(r"TypeError: [\w.]+\(\) (takes|got|missing)", self._text)
        for finding in self._at_site() if inside or is_refusal else ():
            last = finding.subject.rpartition(".")[2]
            is_named = re.search(rf"\b{last}\b|__init__", f"{inside} {self._text}")
            if finding.cause.id.endswith("-parameter") and is_named:
                return finding.cause
        return self._call_by_message() if is_refusal else None

    def _call_by_message(self) -> Cause | None:
        """For a call that the source does not show, such as one through a table or a wrapper."""
        refusal = re.search(
            r"(\w+)(\.__init__)?\(\) (?:takes"
            r" .* but (\d+) .*given|got an unexpected keyword argument '(\w+)')",
            self._text,
        )
        if not refusal or not (self._changes.old or self._facts.get("inside")):
            return None
        callee, is_class, count, keyword = refusal.groups()
        if callee not in self._statement() and not self._facts.get("inside"):
            return None
        for name in self._changes.new.query("find", callee, False) or []:
            positional = int(count) - bool(is_class) if count else 0
            cause = self._changes.changed_call(
                name, positional, [keyword] if keyword else [], False
            )
            if cause:
                return cause
        return None

    def _clash(self) -> Cause | None:
        if (
            not self.site
            or not self._changes.old
            or not re.search(
                r"'method'|'function'|bound method|Layer\.\w+\(\)|has no setter|can't set",
                self._text,
            )
        ):
            return None
        for finding in _findings(self.site["file"], self._changes):
            if finding.cause.id == "subclass-clash" and f".{finding.subject}" in self._statement():
                self.site = {**self.site, "line": finding.line}
                return finding.cause
        return None

    def _only_under_pir(self) -> Cause | None:
        in_paddle = self._facts.get("inside") or re.search(
            r"libpaddle|\(at \S+\.\w+:\d+\)", self._text
        )
        if not self._legacy_passes or not in_paddle:
            return None
        version = self._changes.new.version
        return Cause(
            "pir-only", f"Paddle {version} refuses this under PIR, and not under legacy IR."
        )

    def cause(self) -> Cause | None:
        cause = (
            self._listed(is_broad=False)
            or self._missing()
            or self._call()
            or self._clash()
            or self._listed(is_broad=True)
            or self._only_under_pir()
        )
        if cause and not cause.cure and self._legacy_passes:
            cause = cause._replace(cure=USE_LEGACY)
        package = self._facts.get("package")
        if cause and package and package != "numpy":
            where = f"The code at fault is in the installed package {package}, not in the project."
            cause = cause._replace(summary=f"{cause.summary} {where}")
        return cause

    def advice(self) -> str | None:
        """What Paddle or NumPy suggests, beyond the first line of its error."""
        in_library = self._facts.get("inside") or "was removed" in self._text
        rest = self._errors[0].partition("\n")[2] if in_library else ""
        paragraphs = [*re.split(r"\n\s*\n", rest), *self._facts.get("warnings", [])]
        found = (" ".join(text.split()) for text in paragraphs if _ADVICE.search(text))
        return next((text[:500] for text in found if 'File "' not in text), None)
