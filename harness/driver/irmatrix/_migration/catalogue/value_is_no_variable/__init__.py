import re
from collections.abc import Iterator

from ...change import PIR, Change, Code, Edit, Error, Spot, Undo, Use, paddle


def may_get_a_value(code: Code) -> bool:
    return not re.search(r"\b(Value|OpResult)\b", code.function or code.line + code.text)


def edit(spot: Spot) -> Iterator[Edit]:
    for call in (*spot.calls("isinstance"), *spot.calls("assertIsInstance")):
        kinds = [kind for given in call.args[1:2] for kind in getattr(given, "elts", [given])]
        for kind in kinds:
            if (spot.syntax.resolve(kind) or "").endswith(".Variable"):
                if kind in call.args:
                    yield spot.replace(kind, "({it}, {paddle.pir.Value})")
                else:
                    yield spot.append(kind, ", {paddle.pir.Value}")


CHANGE = Change(
    PIR,
    summary="{under_pir}, the values of a static graph are not instances of Variable.",
    cure="Test for (paddle.static.Variable, paddle.pir.Value).",
    error=Error(
        r"^AssertionError: Value\(.* is not an instance of <class 'paddle.base.framework.Variable'>"
    ),
    use=Use(["paddle.*.Variable"], role="isinstance", where=may_get_a_value),
    undo=Undo(
        ["paddle.base.framework.VariableMetaClass.__instancecheck__"],
        lambda *_: True,
        when=lambda _, value: isinstance(value, paddle().pir.Value),
    ),
    edit=edit,
    is_edit_safe=True,
)
