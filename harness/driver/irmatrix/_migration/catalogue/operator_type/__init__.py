from collections.abc import Iterator

from ...change import PIR, Change, Edit, Spot


def edit(spot: Spot) -> Iterator[Edit]:
    for node in spot.attributes("type"):
        template = '{op}.type if hasattr({op}, "type") else {op}.name().split(".")[-1]'
        yield spot.replace(node, template, op=node.value)


CHANGE = Change(
    PIR,
    cure='Call op.name(), whose result has a prefix, as in "pd_op.relu".',
    removed=["Operator.type"],
    edit=edit,
)
