"""What the scan asks of each name, call and text that it meets."""

from __future__ import annotations

import ast
import re
from contextlib import suppress
from typing import Any

from .catalogue import Cause, Entry
from .changes import PIR_CLASSES, Changes
from .inference import Inference, Known


class Checks:
    """For one file, whose whole text is `source`."""

    def __init__(self, changes: Changes, inference: Inference, source: str) -> None:
        self._changes = changes
        self._inference = inference
        self._source = source
        texts = (entry for entry in changes.entries if "text" in entry)
        self._texts = [entry for entry in texts if re.search(entry["text"].strip("^$"), source)]

    def _holds(self, entry: Entry, node: ast.expr, name: str = "") -> bool:
        def argument(parameter: str) -> Any:
            """Its value if it is a literal, None if it is not given, and otherwise `...`."""
            assert isinstance(node, ast.Call) and self._changes.old
            names = [one[0] for one in self._changes.old.describe(name).get("parameters", [])]
            given = dict(zip([one for one in names if one != "self"], node.args))
            given.update((keyword.arg, keyword.value) for keyword in node.keywords)
            with suppress(ValueError, TypeError):
                return ast.literal_eval(given[parameter]) if parameter in given else None
            return ...

        names = {"argument": argument, "code": ast.unparse(node), "source": self._source, "re": re}
        return bool(eval(entry.get("where", "True"), names))

    def pattern(self, known: Known | None, role: str, node: ast.expr) -> Cause | None:
        """`role` is what `node` does with the known thing: `call`, `compare` or `isinstance`."""
        for entry in self._changes.patterns_for(known.name, role) if known else ():
            if known and self._holds(entry, node, known.name):
                return entry.cause(self._changes.new)
        return None

    def text(self, node: ast.Constant) -> Cause | None:
        for entry in self._texts if isinstance(node.value, str) else ():
            if re.search(entry["text"], str(node.value)) and self._holds(entry, node):
                return entry.cause(self._changes.new)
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
