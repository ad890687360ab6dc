"""Finds the cause of one failure, from what its process noted and from the two Paddles."""

from __future__ import annotations

import ast
import functools
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TypedDict

from .._base.versions import release
from . import causes, sites
from .causes import PIR_CLASSES
from .change import Change, Error
from .changes import Changes
from .facts import Facts, Position
from .finding import Cause, Finding
from .modules import Unreadable
from .scan import findings_in, lines_for_new_paddle
from .source import Span, lines_of, span_at

_ADVICE = re.compile(
    r"(?i)\b(please (?!check|confirm|make sure|report)|"
    r"you (can|should|may) |suggestions?:|use \S+ instead)"
)
_PIR_TYPES = {pir: kind for kind, pir in PIR_CLASSES.items()}
_DTYPES = {"f": "float", "bf": "bfloat", "i": "int", "u": "uint", "b": "bool"}
_OF_NAMES = (causes.RemovedName, causes.MovedName)
_OF_CALLS = (causes.MovedParameter, causes.RemovedParameter, causes.NewParameter)


class Failed(TypedDict):
    """A cell, as the runner describes it."""

    interpreter: int
    headline: str
    site: tuple[str, int] | None
    facts: Facts | None
    legacy_passes: bool
    ask: bool  # for its cause, and not only for its place
    is_unreached: bool  # it is a replayed call, to which the new Paddle never came


@functools.cache
def _statements(path: str) -> list[tuple[int, int]]:
    """The first and last line of each statement that holds no other."""
    with suppress(SyntaxError, ValueError, RecursionError):
        nodes = ast.walk(ast.parse("\n".join(lines_of(path))))
        simple = (
            node for node in nodes if isinstance(node, ast.stmt) and not hasattr(node, "body")
        )
        return [(node.lineno, node.end_lineno or node.lineno) for node in simple]
    return []


@functools.cache
def _findings(path: str, callers: tuple[str, ...], changes: Changes) -> list[Finding]:
    with suppress(Unreadable):
        return findings_in(path, callers, changes)
    return []


class Failure:
    def __init__(self, failed: Failed, changes: Changes) -> None:
        self._failed = failed
        self._changes = changes
        self._facts = failed["facts"] or Facts()
        self._errors = self._facts.get("errors") or [failed["headline"]]
        self._text = "\n".join(self._errors)
        self._inside = " ".join(self._facts.get("inside", []))
        self._span = self._span_of(*failed["site"]) if failed["site"] else None
        self.versions = changes.versions._replace(numpy=self._facts.get("numpy", "0.1"))

    def _span_of(self, path: str, line: int) -> Span:
        position: Position = (line, line, None, None)
        for file, noted in self._facts.get("positions", []):
            if (file, noted[0]) == (path, line):
                position = noted
        return span_at(path, position)

    def _statement(self) -> str:
        if not self._span:
            return ""
        path, line = self._span.file, self._span.line
        spans = (span for span in _statements(path) if span[0] <= line <= span[1])
        first, last = next(spans, (line, line))
        return "\n".join(lines_of(path)[first - 1 : last])

    def _fits(self, change: Change, error: Error) -> bool:
        return bool(
            re.search(error.message, self._text)
            and change.since.ir in (None, "pir" if self._facts.get("pir") else "legacy")
            and release(change.since.numpy or "0.1") <= release(self.versions.numpy)
            and re.search(error.inside, self._inside)
            and (not error.statement or re.search(error.statement, self._statement()))
        )

    def _listed(self, is_broad: bool) -> Change | None:
        for change in self._changes.in_new:
            error = change.error
            if error and error.is_broad == is_broad and self._fits(change, error):
                return change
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

    def _in_file(self) -> list[Finding]:
        """With those in the functions that the file calls."""
        if not self._span or not self._changes.old:
            return []
        callers = tuple(sorted({file for file, _ in self._facts.get("positions", [])}))
        return _findings(self._span.file, callers, self._changes)

    def _at_site(self) -> list[Cause]:
        """What the scan says of the expression that raised, and then of the rest of its line."""
        path, line = self._span[:2] if self._span else ("", 0)
        near = [
            one
            for one in self._in_file()
            if one.span and one.span.file == path and one.span.line <= line <= one.span.end_line
        ]
        near.sort(key=lambda one: one.span != self._span)
        return [one.cause for one in near if one.cause]

    def _missing(self) -> Cause | None:
        for name in self._missing_names():
            if name.partition(".")[0] not in ("paddle", *PIR_CLASSES) and not self._changes.old:
                continue
            cause = self._changes.missing_name(name)
            if isinstance(cause, causes.RemovedName):
                # Only the source names what was wanted from a module that is gone.
                for seen in self._at_site():
                    gone = seen.gone if isinstance(seen, causes.Listed) else seen
                    if isinstance(gone, _OF_NAMES) and gone.name == cause.name:
                        return seen
            if cause:
                return cause
        flag = re.search(r"Flag (FLAGS_\w+) cannot [gs]et", self._text)
        return self._changes.missing_flag(flag[1]) if flag else None

    def _call(self) -> Cause | None:
        """Only if the error came out of that very call."""
        is_refusal = re.search(r"TypeError: [\w.]+\(\) (takes|got|missing)", self._text)
        if not self._inside and not is_refusal:
            return None
        for cause in self._at_site():
            if isinstance(cause, _OF_CALLS):
                last = cause.name.rpartition(".")[2]
                if re.search(rf"\b{last}\b|__init__", f"{self._inside} {self._text}"):
                    return cause
        return self._call_by_message() if is_refusal else None

    def _call_by_message(self) -> Cause | None:
        """For a call that the source does not show, such as one through a table or a wrapper."""
        refusal = re.search(
            r"(\w+)(\.__init__)?\(\) (?:takes"
            r" .* but (\d+) .*given|got an unexpected keyword argument '(\w+)')",
            self._text,
        )
        if not refusal or not (self._changes.old or self._inside):
            return None
        callee, is_class, count, keyword = refusal.groups()
        if callee not in self._statement() and not self._inside:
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
        """It moves the span to where the subclass takes the name."""
        signs = r"'method'|'function'|bound method|Layer\.\w+\(\)|has no setter|can't set"
        if not re.search(signs, self._text):
            return None
        for finding in self._in_file():
            cause = finding.cause
            if (
                isinstance(cause, causes.SubclassClash)
                and f".{cause.attribute}" in self._statement()
            ):
                self._span = finding.span
                return cause
        return None

    def _new_argument(self) -> Cause | None:
        if "overrider" not in self._facts:
            return None
        name, path, line = self._facts["overrider"]
        keyword = re.search(r"keyword argument '(\w+)'", self._text)
        self._span = span_at(path, (line, line, None, None))
        return causes.NewArgument(name.rpartition("<locals>.")[2], keyword[1] if keyword else None)

    def _captured_name(self) -> Cause | None:
        guard = "OldIrGuard" if self._facts.get("pir") else "IrGuard"
        for name, span in sites.names_under(guard, self._span) if self._span else ():
            if self._inside and self._changes.new.query("is_replaced_by_guards", name):
                self._span = span
                return causes.CapturedName(name, guard)
        return None

    def _lost_check(self) -> Cause | None:
        is_missed = re.match(r"AssertionError: \w+ not raised|Failed: DID NOT RAISE", self._text)
        return causes.LostCheck() if is_missed and self._failed["legacy_passes"] else None

    def _branch_forms(self) -> causes.BranchForms | None:
        """Paddle gives the variable's number only for dtypes, and the false branch first."""
        names = self._facts.get("outputs", [])
        dtypes = re.search(
            r"output\[(\d+)\] of true_block[\s\S]*l_type.dtype\(\):(\w+) != r_type.dtype\(\):(\w+)",
            self._text,
        )
        if dtypes and int(dtypes[1]) < len(names):
            if_false, if_true = (
                re.sub("^[a-z]+", lambda kind: _DTYPES.get(kind[0], kind[0]), short)
                for short in dtypes.groups()[1:]
            )
            return causes.BranchForms(names[int(dtypes[1])], if_true, if_false)
        ranks = re.search(r"rank inconsistency: rank1=(\d+), rank2=(\d+)", self._text)
        if ranks and len(names) == 1:
            return causes.BranchForms(names[0], f"of rank {ranks[2]}", f"of rank {ranks[1]}")
        return None

    def _where_it_is_made(self, change: Change | None) -> Cause | None:
        """Moves the span from where a fault shows to the line that must change."""
        if not change or not self._span:
            return change
        forms = self._branch_forms()
        if forms:
            self._span = sites.assignment_in_branch(forms, self._span) or self._span
            return causes.Listed(forms, change)
        if change.is_made_earlier:
            made = [one.span for one in self._in_file() if one.cause == change and one.span]
            self._span = sites.source_of(self._span, made)
        return change

    def _is_refused_only_under_pir(self) -> bool:
        in_paddle = self._inside or re.search(r"libpaddle|\(at \S+\.\w+:\d+\)", self._text)
        return bool(in_paddle) and self._failed["legacy_passes"]

    def _cause(self) -> Cause | None:
        if not self._failed["ask"] or "known" in self._facts:
            return None
        return (
            self._where_it_is_made(self._listed(is_broad=False))
            or self._missing()
            or self._call()
            or self._clash()
            or self._new_argument()
            or self._captured_name()
            or self._listed(is_broad=True)
            or self._lost_check()
        )

    def is_for_old_paddle(self) -> bool:
        if not self._failed["is_unreached"] or not self._span or not self._changes.old:
            return False
        lines = lines_for_new_paddle(self._span.file, self._changes)
        return lines is not None and self._span.line not in lines

    def finding(self) -> Finding:
        cause, package = self._cause(), self._facts.get("package")
        is_refused = self._failed["ask"] and self._is_refused_only_under_pir()
        return Finding(
            cause,
            self._span,
            "error",
            passes_under_legacy=self._failed["legacy_passes"] if cause else is_refused,
            package=None if package == "numpy" else package,
            advice=self._advice(),
        )

    def _advice(self) -> str | None:
        """What Paddle or NumPy suggests, beyond the first line of its error."""
        in_library = self._inside or "was removed" in self._text
        rest = self._errors[0].partition("\n")[2] if in_library else ""
        paragraphs = [*re.split(r"\n\s*\n", rest), *self._facts.get("warnings", [])]
        found = (" ".join(text.split()) for text in paragraphs if _ADVICE.search(text))
        return next((text[:500] for text in found if 'File "' not in text), None)
