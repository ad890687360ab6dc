from collections.abc import Iterator

from ...change import Change, Edit, Since, Spot, sets_a_constant

FIELDS = ["enable_sequential_execution", "fix_op_run_order", "remove_unnecessary_lock"]
FIELDS += ["gradient_scale_strategy", "GradientScaleStrategy", "is_distribution"]


def edit(spot: Spot) -> Iterator[Edit]:
    for node in spot.attributes(*FIELDS):
        if sets_a_constant(spot.syntax.statement_of(node)):
            yield spot.nest(node, f"if {spot.is_old}:")


CHANGE = Change(
    Since("3.0"),
    summary="In {paddle}, BuildStrategy has lost the fields of the parallel executor.",
    cure="Set the field only on the old Paddle, or delete the line.",
    removed=[f"*.BuildStrategy.{name}" for name in FIELDS],
    edit=edit,
    is_edit_safe=True,
)
