import ast
import re
from collections.abc import Iterator

from ...change import PIR, Change, Edit, Error, Spot, Undo, Use, joined, paddle


def edit(spot: Spot) -> Iterator[Edit]:
    edits = []
    for node in spot.nodes(ast.Attribute):
        owner, _, name = (spot.syntax.resolve(node) or "").rpartition(".")
        if owner.endswith(".VarType") and re.fullmatch(r"(FP|BF|U?INT|COMPLEX)\d+|BOOL", name):
            dtype = name.lower().replace("fp", "float").replace("bf1", "bfloat1")
            edits.append(spot.replace(node, f"{{paddle.{dtype}}}"))
    yield joined(*edits)


CHANGE = Change(
    PIR,
    summary="{under_pir}, a dtype is a DataType, which never equals a VarType.",
    cure="Use paddle.float32 and its like in place of the VarType constant.",
    error=Error(
        r"<DataType\.\w+: \d+> (!=|==) <VarType\.\w+: \d+>|<VarType\.\w+: \d+> (!=|==) <DataType\.|"
        r"must be one of paddle::DataType, but got paddle\.base\.libpaddle\.VarType",
        statement="VarType|dtype",
    ),
    use=Use(
        [f"paddle.*.VarType.{name}" for name in ("FP*", "BF16", "*INT*", "BOOL", "COMPLEX*")],
        role="compare",
        where=lambda code: "dtype" in code.text.lower(),
    ),
    undo=Undo(
        ["paddle.base.core.DataType.__eq__", "paddle.base.core.DataType.__ne__"],
        lambda new, own, other: new(own, paddle().pir.core.vartype_to_datatype[other]),
        when=lambda own, other: isinstance(other, paddle().base.core.VarDesc.VarType),
    ),
    edit=edit,
    is_edit_safe=True,
)
