from collections.abc import Iterator

from ...change import PIR, Change, Edit, Error, Spot


def edit(spot: Spot) -> Iterator[Edit]:
    for node in spot.attributes("name"):
        yield spot.replace(node, "{value}", value=node.value)


CHANGE = Change(
    PIR,
    summary="{under_pir}, only inputs and parameters have names.",
    cure="Use the value itself, as in fetch_list=[value].",
    error=Error("we can only get name of Value"),
    edit=edit,
)
