import re

from ...change import PIR, Change, Code, Error, Undo, Use, paddle


def may_get_a_value(code: Code) -> bool:
    builds_graphs = r"enable_static|static\.data|program_guard|to_static|\.block\b"
    knows_values = "Value" in code.text or "pir.Value" in code.file
    return not knows_values and bool(re.search(builds_graphs, code.file))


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
)
