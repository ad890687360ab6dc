import ast
import os
import re
from collections.abc import Iterator

from ...change import PIR, Change, Code, Edit, Error, Spot, Text, Undo, Verbatim, joined


def may_name_a_new_export(code: Code) -> bool:
    """The file exports, or a function makes the path of whichever model it is asked for."""
    near = code.function or code.file
    if re.search(r"""\.json['"]""", near) or re.search(r"\s|://", code.text):
        return False
    exports = "jit.save(" in code.file or "save_inference_model(" in code.file
    is_made = re.search(r"""join\(|[+%/] |\.format\(|\bf['"]|^\s*\S+\)$""", code.line)
    return exports or bool(is_made and ".pdiparams" in code.function)


def with_either_suffix(spot: Spot, text: ast.expr) -> Edit:
    written = spot.syntax.text(text)
    if written.count(".pdmodel") != 1 or "\n" in written:
        return None
    twin = written.replace(".pdmodel", ".json")
    template = "({twin} if {paddle.framework.use_pir_api}() else {it})"
    is_argument = isinstance(spot.syntax.parent(text), (ast.Call, ast.Assign, ast.keyword))
    return spot.replace(text, template[1:-1] if is_argument else template, twin=Verbatim(twin))


def edit(spot: Spot) -> Iterator[Edit]:
    """The name is often made some lines before it is opened."""
    texts = [
        parent if isinstance(parent := spot.syntax.parent(node), ast.JoinedStr) else node
        for node in spot.around(ast.Constant)
        if isinstance(node.value, str) and node.value.endswith(".pdmodel")
    ]
    edits = [with_either_suffix(spot, text) for text in texts]
    yield from edits[:2]
    yield joined(*edits)


CHANGE = Change(
    PIR,
    summary="{under_pir}, an export writes its graph to a .json, and there is no .pdmodel.",
    cure="If this Paddle exported the model, open the .json.",
    error=Error(r"(Cannot open file|No such file or directory:?) '?\S*\.pdmodel"),
    text=Text(r"\.pdmodel$", where=may_name_a_new_export),
    undo=Undo(
        ["os.path.exists", "os.path.isfile"],
        lambda new, path: new(str(path).removesuffix(".pdmodel") + ".json"),
        when=lambda path: str(path).endswith(".pdmodel") and not os.path.lexists(path),
    ),
    edit=edit,
    is_made_earlier=True,
)
