from collections.abc import Iterator

from ...change import PIR, Change, Edit, Error, Spot


def edit(spot: Spot) -> Iterator[Edit]:
    for call in spot.calls("load"):
        if len(call.args) == 1 and not call.keywords:
            yield spot.replace(call, "{paddle.jit.load}({path}).state_dict()", path=call.args[0])


CHANGE = Change(
    PIR,
    summary="In {paddle}, paddle.load finds an exported model only by its .pdmodel, which a PIR "
    "export lacks.",
    cure="If the path is that of an export, call paddle.jit.load(path).state_dict().",
    error=Error("to load model not exists", inside=r"^framework/io\.py:load"),
    edit=edit,
)
