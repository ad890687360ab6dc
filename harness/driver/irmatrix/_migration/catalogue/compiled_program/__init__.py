import ast
import re
from collections.abc import Iterator

from ...change import PIR, Change, Edit, Error, Spot, Use


def edit(spot: Spot) -> Iterator[Edit]:
    for call in spot.calls("CompiledProgram", spot.around(ast.Call)):
        if len(call.args) != 1 or call.keywords:
            continue
        statement = spot.syntax.parent(call)
        if list(map(ast.unparse, getattr(statement, "targets", ()))) == [ast.unparse(call.args[0])]:
            yield spot.delete(statement)
        else:
            yield spot.replace(call, "{program}", program=call.args[0])


CHANGE = Change(
    PIR,
    summary="CompiledProgram takes only legacy programs, and {paddle} uses PIR by default.",
    cure="Give the program itself to Executor.run.",
    error=Error(r"program_to_graph parameter is wrong.*pir\.Program"),
    use=Use(
        ["paddle.static.CompiledProgram", "paddle.base.CompiledProgram"],
        where=lambda code: not re.search(r"(?i)graph\b", code.text),
    ),
    edit=edit,
)
