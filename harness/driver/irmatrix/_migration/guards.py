"""Decides which way a test for Paddle's version or IR goes on the new Paddle."""

from __future__ import annotations

import ast
import enum
import operator
import re
from typing import Any

from .api import Api
from .inference import Inference

_MENTIONS = re.compile(r"(?i)(?<![a-z])(version|pir)(?![a-z])|paddle_?v?\d|is_?paddle")
_CLUES = re.compile(r"(?i)version|pir|paddle_?v?\d|is_?paddle|attr\(|isinstance|TYPE_CH|FLAGS_")
_OTHER_VERSION = re.compile(r"\b(sys|torch|tf|np|numpy|platform|cv2)\.")
_ASKS_FOR_PIR = ("use_pir_api", "in_pir_mode", "in_dynamic_or_pir_mode")
_COMPARISONS: dict[type, Any] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}


class Truth(enum.Enum):
    TRUE = enum.auto()
    FALSE = enum.auto()
    UNCLEAR = enum.auto()  # it is a guard, so neither of its branches is reported
    NO_GUARD = enum.auto()

    @staticmethod
    def of(value: object) -> Truth:
        return Truth.TRUE if value else Truth.FALSE

    def negated(self) -> Truth:
        return {Truth.TRUE: Truth.FALSE, Truth.FALSE: Truth.TRUE}.get(self, self)

    def may_hold(self) -> bool:
        return self in (Truth.TRUE, Truth.NO_GUARD)


def _literal_version(node: ast.expr) -> tuple[int, ...]:
    """From "3.0", (3, 0), 3 or Version("3.0"); empty for anything else."""
    node = node.args[0] if isinstance(node, ast.Call) and len(node.args) == 1 else node
    is_literal = isinstance(node, (ast.Constant, ast.Tuple, ast.List))
    return tuple(map(int, re.findall(r"\d+", ast.unparse(node)))) if is_literal else ()


class Guards:
    def __init__(self, new: Api, inference: Inference, source: str) -> None:
        self._lines = source.split("\n")
        self._new = new
        self._inference = inference
        self._assigned: dict[str, ast.expr] = {}

    def _has_clue(self, node: ast.expr) -> bool:
        """Rules out most expressions by their text, which is far quicker than walking them."""
        text = " ".join(self._lines[getattr(node, "lineno", 1) - 1 : node.end_lineno or 0])
        return bool(_CLUES.search(text)) or any(name in text for name in self._assigned)

    def note_assignment(self, name: str, value: ast.expr) -> None:
        if self.truth(value) != Truth.NO_GUARD and name not in ast.unparse(value):
            self._assigned[name] = value
        else:
            self._assigned.pop(name, None)

    def _is_about_paddle(self, node: ast.expr) -> bool:
        for inner in ast.walk(node):
            if isinstance(inner, ast.Name) and inner.id in self._assigned:
                return True
            if isinstance(inner, ast.Attribute) and "version" in inner.attr:
                known = self._inference.infer(inner)
                if known and known.name.startswith("paddle."):
                    return True
        return False

    def _compare(self, node: ast.Compare) -> Truth:
        left, right = node.left, node.comparators[0]
        compare = _COMPARISONS.get(type(node.ops[0]))
        literal = _literal_version(right) or _literal_version(left)
        if len(node.ops) > 1 or not compare or not literal or literal[0] > 9:
            return Truth.UNCLEAR
        if re.search(r"minor|patch|\[[12]\]|cuda|cudnn", ast.unparse(node)):
            return Truth.UNCLEAR
        own = self._new.release[: len(literal)]
        # As text, "3.3.1" is above "3", although its first number is not.
        other = right if _literal_version(right) else left
        if isinstance(getattr(other, "value", None), str) and "major" not in ast.unparse(node):
            own = own if "[0]" in ast.unparse(node) else self._new.release
        return Truth.of(compare(own, literal) if other is right else compare(literal, own))

    def _call(self, node: ast.Call) -> Truth | None:
        name = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
        last = getattr(node.args[-1], "value", None) if node.args else None
        if name in _ASKS_FOR_PIR:
            return Truth.of(self._new.query("uses_pir"))
        if name == "startswith" and isinstance(last, str) and self._is_about_paddle(node.func):
            return Truth.of(self._new.version.startswith(last))
        if name in ("hasattr", "getattr") and len(node.args) > 1:
            owner = self._inference.infer(node.args[0])
            attribute = getattr(node.args[1], "value", None)
            if owner and owner.form != "module" and isinstance(attribute, str):
                return Truth.of(self._new.has(f"{owner.name}.{attribute}"))
        if name == "isinstance" and node.args and self._inference.infer(node.args[0]):
            return Truth.UNCLEAR
        return None

    def truth(self, node: ast.expr, depth: int = 0) -> Truth:
        if not self._has_clue(node):
            return Truth.NO_GUARD
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            return self.truth(node.operand, depth).negated()
        if isinstance(node, ast.BoolOp):
            truths = {self.truth(value, depth) for value in node.values}
            decisive = Truth.of(isinstance(node.op, ast.Or))
            order = (decisive, Truth.UNCLEAR, Truth.NO_GUARD, decisive.negated())
            return next(truth for truth in order if truth in truths)
        if isinstance(node, ast.Name) and node.id in self._assigned and depth < 10:
            return self.truth(self._assigned[node.id], depth + 1)
        answer = self._call(node) if isinstance(node, ast.Call) else None
        if answer:
            return answer
        if self._is_about_paddle(node):
            return self._compare(node) if isinstance(node, ast.Compare) else Truth.UNCLEAR
        words = " ".join(
            getattr(inner, "id", "") + getattr(inner, "attr", "") + "." for inner in ast.walk(node)
        )
        if "TYPE_CHECKING" in words:
            return Truth.FALSE
        is_flag_test = isinstance(node, ast.Compare) and "FLAGS_" in ast.unparse(node)
        is_guard = is_flag_test or (_MENTIONS.search(words) and not _OTHER_VERSION.search(words))
        return Truth.UNCLEAR if is_guard else Truth.NO_GUARD
