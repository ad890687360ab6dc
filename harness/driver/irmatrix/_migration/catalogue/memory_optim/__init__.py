import ast
from collections.abc import Iterator

from ...change import PIR, Change, Edit, Spot, Undo


def edit(spot: Spot) -> Iterator[Edit]:
    for call in spot.calls("enable_memory_optim"):
        if isinstance(spot.syntax.parent(call), ast.Expr):
            yield spot.nest(call, "if not {paddle.framework.use_pir_api}():")


CHANGE = Change(
    PIR,
    summary="The predictor of {paddle} cannot open a PIR model after enable_memory_optim.",
    cure="Call enable_memory_optim only for a legacy model.",
    undo=Undo(["paddle.inference.Config.enable_memory_optim"], lambda *given, **named: None),
    edit=edit,
)
