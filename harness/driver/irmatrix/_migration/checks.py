"""What the scan asks of each name, call and text that it meets."""

from __future__ import annotations

import ast
import re
from contextlib import suppress

from .causes import PIR_CLASSES
from .change import Code, Role
from .changes import Changes
from .finding import Cause
from .inference import Inference, Known
from .modules import Module


class Checks:
    def __init__(self, changes: Changes, inference: Inference, module: Module) -> None:
        self._changes = changes
        self._inference = inference
        self._module = module
        self.function = slice(0)  # the lines of the one that is being walked
        source = module.source
        texts = ((change, change.text) for change in changes.since_old if change.text)
        self._texts = [pair for pair in texts if re.search(pair[1].pattern.strip("^$"), source)]

    def _code(self, node: ast.AST, name: str = "") -> Code:
        def argument(parameter: str) -> object:
            assert isinstance(node, ast.Call) and self._changes.old
            names = [one[0] for one in self._changes.old.describe(name).get("parameters", [])]
            given = dict(zip([one for one in names if one != "self"], node.args))
            given.update((keyword.arg, keyword.value) for keyword in node.keywords if keyword.arg)
            with suppress(ValueError, TypeError):
                return ast.literal_eval(given[parameter]) if parameter in given else None
            return ...

        lines = self._module.lines
        function, line = "\n".join(lines[self.function]), lines[getattr(node, "lineno", 1) - 1]
        return Code(ast.unparse(node), self._module.source, function, line, argument)

    def use(self, known: Known | None, role: Role, node: ast.AST) -> Cause | None:
        """`role` is what `node` does with the known thing."""
        if known is None:
            return None
        for change in self._changes.with_use(known.name, role):
            if change.use and change.use.where(self._code(node, known.name)):
                return change
        return None

    def text(self, node: ast.Constant) -> Cause | None:
        if not isinstance(node.value, str):
            return None
        for change, text in self._texts:
            if re.search(text.pattern, node.value) and text.where(self._code(node)):
                return change
        return None

    def flag(self, node: ast.expr | None) -> Cause | None:
        name = getattr(node, "value", None)
        return self._changes.missing_flag(name) if isinstance(name, str) else None

    def signature(self, callee: Known | None, node: ast.Call) -> Cause | None:
        if not callee or callee.form not in ("name", "member"):
            return None
        if callee.name.partition(".")[0] not in ("paddle", *PIR_CLASSES):
            return None
        starred = [isinstance(argument, ast.Starred) for argument in node.args]
        positional = [*starred, True].index(True) + (callee.form == "member")
        keywords = [keyword.arg for keyword in node.keywords if keyword.arg]
        is_whole = not any(starred) and len(keywords) == len(node.keywords)
        return self._changes.changed_call(callee.name, positional, keywords, is_whole)

    def assignment(self, base: Known, attribute: str, value: ast.expr) -> Cause | None:
        """Of an attribute of self, in a subclass of `base`."""
        known = self._inference.infer(value)
        callee = value.func if isinstance(value, ast.Call) else None
        called = getattr(callee, "id", None) or getattr(callee, "attr", "")
        is_layer = known.name.startswith("paddle.nn.") if known else called[:1].isupper()
        is_sublayer = (is_layer and "Dict" not in called) or called in (
            "LayerDict",
            "create_parameter",
        )
        return self._changes.clash(base.name, attribute, "sublayer" if is_sublayer else "field")
