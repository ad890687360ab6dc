"""Calls that Paddle's examples lack. A comment names the API whose calls are kept of each."""

from __future__ import annotations

from collections.abc import Iterator

from irmatrix._migration.targets import OPERATORS

_TENSORS = """
x = paddle.to_tensor(np.linspace(-2.25, 3.5, 24, dtype="float32").reshape(2, 3, 4))
a = paddle.to_tensor([[1.25, -2.5, 3.0], [0.5, 4.0, -1.5]])
b = paddle.to_tensor([[2.0, 2.0, -4.0], [0.5, 1.0, 3.0]])
i, j = paddle.to_tensor([[7, -7, 3], [1, 0, 4]]), paddle.to_tensor([[2, 2, -3], [1, 5, 2]])
rows, twice = paddle.to_tensor([1, 0]), paddle.to_tensor([1, 1])
mask = paddle.to_tensor([True, False, True])
labels = paddle.to_tensor([2, 0])
box, one_box = paddle.to_tensor([[0.0, 0.0, 2.0, 1.5]]), paddle.to_tensor([1], "int32")
"""
_OPERANDS = [
    *(("a", "b"), ("a", "2"), ("a", "-0.5"), ("a", "b[0, 0]"), ("a[0, 0]", "2"), ("a", "b[0]")),
    *(("a", "j"), ("i", "j"), ("i", "2"), ("i", "0.5"), ("i", "b"), ("i", "b[0, 0]")),
    *(("a", "b.astype('float64')"), ("a", "b.numpy().astype('float64')"), ("mask", "~mask")),
    *(("i.astype('int32')", "j"), ("mask", "a"), ("mask", "1"), ("a", "True")),
]
_REFLECTED = [("2", "a"), ("0.5", "a"), ("7", "j"), ("0.5", "j"), ("1", "mask")]
_INDICES = [
    *("0", "-1", "1, 2, 3", ":, 1:", "..., ::2", "::-1", ":, 2:0:-1", "None, 1", "..., None"),
    *(":, 5:", "[1, 0]", "rows", "twice", "rows, :, rows", "rows, rows", ":, rows, 1:3"),
    *("rows[0]", "rows[1]:rows[0]", "x > 0", ":, mask", "0, mask", "..., mask, :", "True"),
    *("[True, False]", "::-1, [0, 2]", "np.array([1, 0])", "rows[:0]", "rows[:, None], rows"),
]
_OPTIMIZERS = {
    "SGD": ["", "weight_decay=0.1", "grad_clip=paddle.nn.ClipGradByGlobalNorm(0.1)"],
    "Momentum": ["", "use_nesterov=True", "weight_decay=paddle.regularizer.L1Decay(0.1)"],
    "Adam": ["", "weight_decay=0.1", "lazy_mode=True", "grad_clip=paddle.nn.ClipGradByNorm(0.1)"],
    "AdamW": ["", "weight_decay=0.5", "grad_clip=paddle.nn.ClipGradByValue(0.1)"],
    "Adamax": ["", "weight_decay=0.1"],
    "Adagrad": ["", "initial_accumulator_value=0.5"],
    "Adadelta": ["", "rho=0.5"],
    "RMSProp": ["", "momentum=0.5, centered=True"],
    "Lamb": ["", "lamb_weight_decay=0.5"],
}
_INITIALIZERS = {
    "Constant": ["0.5"],
    "Normal": ["", "1.0, 0.02"],
    "TruncatedNormal": ["", "std=0.02", "3.0, 2.0"],
    "Uniform": ["", "0.0, 0.1"],
    "XavierNormal": ["", "3, 5"],
    "XavierUniform": ["", "3, 5"],
    "KaimingNormal": ["", "3", "negative_slope=0.2, nonlinearity='leaky_relu'"],
    "KaimingUniform": ["", "3", "negative_slope=0.2, nonlinearity='leaky_relu'"],
    "Orthogonal": ["", "2.0"],
    "Dirac": [""],
    "Bilinear": [""],
    "Assign": ["np.full([4, 3, 2, 2], 0.5)"],
}
_LOSSES = {
    "cross_entropy": ["a, labels", "a, labels, b[1]", "a, labels, ignore_index=0"],
    "nll_loss": ["a, labels", "a, labels, b[1]", "a, labels, ignore_index=0"],
    "binary_cross_entropy_with_logits": ["a, b.abs() / 4", "a, b.abs() / 4, pos_weight=b[1]"],
    "kl_div": ["a, b.abs() / 4"],
    "l1_loss": ["a, b"],
    "mse_loss": ["a, b"],
    "smooth_l1_loss": ["a, b", "a, b, delta=0.5"],
}
# Their examples need a GPU, are too large, or call something else.
_OTHERS = {
    "Tensor.__matmul__": "a @ b.t().clone()",
    "Tensor.copy_": "a.copy_(b, True)",
    "Tensor.floor_mod": "a.floor_mod(b)",
    "Tensor.mod": "a.mod(b)",
    "Tensor.sigmoid": "a.sigmoid()",
    "diagonal_scatter": "(a, b[:, 0].clone())",
    "fft.ihfftn": "(x)",
    "geometric.send_u_recv": "(a, rows, twice, 'sum')",
    "geometric.send_ue_recv": "(a, b, rows, twice, 'mul', 'mean')",
    "geometric.send_uv": "(a, b, rows, twice, 'add')",
    "incubate.graph_send_recv": "(a, rows, twice, 'max')",
    "index_add": "(a, rows, 0, b)",
    "linalg.lu_unpack": "(*paddle.linalg.lu(a))",
    "nanmedian": "(a, 1)",
    "nn.functional.avg_pool1d": "(x, 3, 2, 1)",
    "nn.functional.dice_loss": "(a.abs(), labels[:, None])",
    "nn.functional.unfold": "(x[None], 2)",
    "nn.functional.upsample": "(x[None], [5, 6], mode='bilinear')",
    "shape": "(x)",
    "signal.istft": "(paddle.signal.stft(x.flatten(), 8), 8)",
    "signal.stft": "(x.flatten(), 8)",
    "square_": "(a)",
    "vision.ops.psroi_pool": "(x.reshape([1, 4, 2, 3]), box, one_box, 2)",
    "vision.ops.roi_align": "(x[None], box, one_box, 2)",
    "vision.ops.roi_pool": "(x[None], box, one_box, 2)",
}


def _template(api: str, *lines: str) -> str:
    """Each line runs even if the one before it is refused."""
    tried = (f"try:\n    {line}\nexcept Exception:\n    pass" for line in lines)
    return "\n".join([f"# {api}", _TENSORS, *tried])


def _operators() -> Iterator[str]:
    for name, sign in OPERATORS.items():
        for side, pairs in (("", _OPERANDS), ("r", _REFLECTED)):
            lines = (f"{left} {sign} {right}" for left, right in pairs)
            yield _template(f"paddle.Tensor.__{side}{name}__", *lines)
    for name, form in (("neg", "-{}"), ("invert", "~{}"), ("abs", "abs({})")):
        yield _template(f"paddle.Tensor.__{name}__", *map(form.format, ("a", "i", "mask")))


def _indexing() -> Iterator[str]:
    yield _template("paddle.Tensor.__getitem__", *(f"x[{index}]" for index in _INDICES))
    for value in ("9.0", "x[{}] * 2", "a[0, 0]"):
        lines = (f"x.clone()[{index}] = {value.format(index)}" for index in _INDICES)
        yield _template("paddle.Tensor.__setitem__", *lines)


def _training() -> Iterator[str]:
    for name, choices in _OPTIMIZERS.items():
        api = f"paddle.optimizer.{name}"
        net = "net = paddle.nn.Linear(3, 2); net(a).square().sum().backward()"
        steps = (f"{net}; {api}(0.1, parameters=net.parameters(), {one}).step()" for one in choices)
        yield _template(api, *steps)
    for name, choices in _INITIALIZERS.items():
        api = f"paddle.nn.initializer.{name}"
        shapes = ([6, 4], [4, 3, 2, 2])
        lines = (f"{api}({one})(paddle.zeros({shape}))" for one in choices for shape in shapes)
        yield _template(api, *lines)
    for name, choices in _LOSSES.items():
        api = f"paddle.nn.functional.{name}"
        reductions = ("mean", "sum", "none")
        lines = (f"{api}({one}, reduction={how!r})" for one in choices for how in reductions)
        yield _template(api, *lines)


def _others() -> Iterator[str]:
    losses = (f"paddle.nn.CrossEntropyLoss({one})(a, labels)" for one in ("", "b[1]"))
    yield _template("paddle.nn.CrossEntropyLoss", *losses)
    for name, text in _OTHERS.items():
        yield _template(f"paddle.{name}", f"paddle.{name}{text}" if text[0] == "(" else text)


def sources() -> list[str]:
    return [*_operators(), *_indexing(), *_training(), *_others()]
