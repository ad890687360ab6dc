import os
import tempfile
from typing import Any

from ...change import PIR, Change, Undo, Use


def old(new: Any, config: Any, graph: bytes, _: int, weights: bytes, __: int) -> None:
    folder = tempfile.mkdtemp()
    paths = [os.path.join(folder, name) for name in ("model.json", "model.pdiparams")]
    for path, content in zip(paths, (graph, weights)):
        with open(path, "wb") as file:
            file.write(content)
    config.set_model(*paths)


CHANGE = Change(
    PIR,
    summary="The predictor of {paddle} cannot read a PIR model from a buffer, and crashes.",
    cure="Give Config the paths of the two files.",
    use=Use(["paddle.inference.Config.set_model_buffer"]),
    undo=Undo(
        ["paddle.inference.Config.set_model_buffer"],
        old,
        when=lambda config, graph, *_: graph[:1] == b"{",
    ),
)
