"""The dtypes and ranks that Paddle's functions and operators give."""

from __future__ import annotations

import re
from dataclasses import replace

from .values import Items, Library, Number, Several, Tensor, Value, element_of


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_ELEMENTWISE_BOOL = _set("""equal not_equal less_than less_equal greater_than greater_equal isnan
    isinf isfinite isclose logical_and logical_or logical_xor logical_not""")
_ELEMENTWISE_FLOAT = _set("""exp log log2 log10 log1p sqrt rsqrt sin cos tan atan atan2 tanh sigmoid
    softmax log_softmax relu gelu silu softplus leaky_relu log_sigmoid reciprocal""")
_FLOAT = _set("""interpolate conv1d conv2d conv3d linear normalize one_hot label_smooth embedding
    grid_sample max_pool2d avg_pool2d adaptive_avg_pool2d layer_norm batch_norm""")
_LOSSES = _set("""cross_entropy binary_cross_entropy binary_cross_entropy_with_logits l1_loss
    mse_loss smooth_l1_loss kl_div nll_loss sigmoid_focal_loss""")
_SAME_SHAPE = _set("abs clone detach cpu cuda clip flip roll sign floor ceil round tril triu")
_SAME_DTYPE = _set("""reshape transpose t tile expand expand_as broadcast_to flatten unsqueeze pad
    repeat_interleave index_select masked_select take_along_axis gather gather_nd slice sort bmm""")
_PARTS = _set("split chunk meshgrid")
_REDUCTIONS = _set("sum mean max min amax amin prod any all argmax argmin")
# Those that make a tensor: the position of their dtype, and its default.
_MAKERS = {
    **dict.fromkeys(("zeros", "ones", "empty", "rand", "randn", "uniform"), (1, "float")),
    **dict.fromkeys(("full", "eye"), (2, "float")),
    "linspace": (3, "float"),
    "randint": (3, "int64"),
    "randperm": (1, "int64"),
}
_LIKES = {"zeros_like": 1, "ones_like": 1, "empty_like": 1, "full_like": 2}
# Their tensors must have one dtype on the old Paddle too.
STRICT = _set("""minimum maximum add subtract multiply equal not_equal less_than less_equal
    greater_than greater_equal concat stack where""")
# No array of NumPy and no string has these, so they show that their owner is a tensor.
ONLY_ON_TENSORS = _set("unsqueeze cast expand_as tile numel stop_gradient")
FLOAT_LAYERS = re.compile(r"paddle\.nn\.(Conv|Linear|\w+Norm|Embedding|Sigmoid|Softmax|ReLU|GELU)")


def dtype_named(value: Value) -> str | None:
    """From "int32", paddle.int32 or x.dtype."""
    text = value.name.rpartition(".")[2] if isinstance(value, Library) else value
    if isinstance(text, str) and re.fullmatch(r"bool|u?int\d+|b?float\d*", text):
        return "float" if "float" in text else text
    return None


def tensors_taken_by(name: str) -> int:
    """How many of a function's first arguments can only be tensors."""
    if name in _LOSSES:
        return 2
    return any(name in names for names in (_ELEMENTWISE_FLOAT, _FLOAT, _SAME_DTYPE, _REDUCTIONS))


def clash(left: Value, right: Value) -> bool:
    """Whether an operator refuses them. It takes any tensor that has no dimensions."""
    if not isinstance(left, Tensor) or not isinstance(right, Tensor) or left.is_numpy:
        return False
    is_known = left.dtype and right.dtype and 0 not in (left.rank, right.rank)
    return bool(is_known) and left.dtype != right.dtype


def _broadcast(left: Value, right: Value) -> int | None:
    ranks = [one.rank for one in (left, right) if isinstance(one, Tensor)]
    return max(rank or 0 for rank in ranks) or (None if None in ranks else 0)


def combined(left: Value, right: Value, gives: str | None = None) -> Value:
    """The result of an operator. `gives` is the dtype of one that always gives the same."""
    dtypes = [getattr(one, "dtype", None) for one in (left, right)]
    tensors = [one for one in (left, right) if isinstance(one, Tensor)]
    if not tensors:
        if not isinstance(left, Number) or not isinstance(right, Number):
            return None
        dtype = gives or ("float" if "float" in dtypes else "int64")
        return Number(dtype, left.is_open or right.is_open)
    first = tensors[0]
    if gives or (clash(left, right) and first.dtype != "float"):
        dtype_given = gives  # a mix is reported once, and not again with each use of its result
    elif "float" in dtypes:
        dtype_given = "float"
    elif len(tensors) == 2:
        dtype_given = first.dtype if dtypes[0] == dtypes[1] else None
    else:
        dtype_given = first.dtype if None not in dtypes and first.dtype != "bool" else None
    return Tensor(
        dtype_given,
        _broadcast(left, right),
        first.widened if dtype_given == "int64" and len(tensors) == 1 else None,
        all(one.is_numpy for one in tensors),
        first.open_axes if len(tensors) == 1 else (),
    )


def _from_data(data: Value, is_numpy: bool) -> Tensor:
    rank = 0
    while isinstance(data, (Items, Several)):
        data, rank = element_of(data), rank + 1
    if isinstance(data, Tensor) and not rank:
        return replace(data, is_numpy=is_numpy)
    return Tensor(getattr(data, "dtype", None), rank, is_numpy=is_numpy)


def _made(name: str, given: list[Value], named: dict[str, Value], is_numpy: bool) -> Value:
    def with_dtype(tensor: Tensor, position: int) -> Tensor:
        chosen = [named["dtype"]] if "dtype" in named else given[position : position + 1]
        return replace(tensor, dtype=dtype_named(chosen[0]), widened=None) if chosen else tensor

    first = given[0] if given else named.get("x", named.get("data", named.get("shape")))
    if name in ("to_tensor", "array", "asarray"):
        return with_dtype(_from_data(first, is_numpy), 1)
    if name in ("astype", "cast"):
        return with_dtype(first if isinstance(first, Tensor) else Tensor(), 1)
    if name in _LIKES:
        like = first if isinstance(first, Tensor) else Tensor()
        return with_dtype(replace(like, is_numpy=is_numpy), _LIKES[name])
    if name == "arange":
        bounds = [*given[:3], *(named[key] for key in ("start", "end", "step") if key in named)]
        is_whole = all(getattr(one, "dtype", None) == "int64" for one in bounds)
        return with_dtype(Tensor("int64" if is_whole else None, 1, is_numpy=is_numpy), 3)
    if name in _MAKERS and not (is_numpy and name not in ("zeros", "ones")):
        position, default = _MAKERS[name]
        rank = len(first.elements) if isinstance(first, Several) else None
        return with_dtype(Tensor(default, rank, is_numpy=is_numpy), position)
    return None


def _reduced(name: str, x: Tensor, given: list[Value], named: dict[str, Value]) -> Tensor:
    dtype = x.dtype
    if name in ("any", "all", "argmax", "argmin"):
        dtype = "int64" if name.startswith("arg") else "bool"
    elif name in ("sum", "mean", "prod") and dtype != "float":
        dtype = None
    if "dtype" in named:
        dtype = dtype_named(named["dtype"])
    has_axis = len(given) > 1 or "axis" in named
    keeps = "keepdim" in named and has_axis
    rank = x.rank if keeps else max((x.rank or 1) - 1, 0) if has_axis else 0
    return Tensor(dtype, rank, is_numpy=x.is_numpy)


def result_of(name: str, given: list[Value], named: dict[str, Value], is_numpy: bool) -> Value:
    """Of a function, by the last part of its name, or of a method with its owner first."""
    made = _made(name, given, named, is_numpy)
    if made or is_numpy:
        return made
    first = given[0] if given else named.get("x", named.get("input"))
    x = replace(first, is_numpy=False) if isinstance(first, Tensor) else Tensor()
    if name in _ELEMENTWISE_BOOL or name in _ELEMENTWISE_FLOAT:
        return Tensor("bool" if name in _ELEMENTWISE_BOOL else "float", x.rank)
    if name in _FLOAT or name in _LOSSES:
        return Tensor("float", None if name in _FLOAT or named.get("reduction") == "none" else 0)
    if name in _REDUCTIONS:
        return _reduced(name, x, given, named)
    if name in _SAME_SHAPE:
        return x if x.dtype == "float" or name not in ("clip", "floor", "ceil") else Tensor()
    if name in _SAME_DTYPE or name in _PARTS:
        rank = (x.rank or 0) + 1 if name == "unsqueeze" else None
        kept = Tensor(x.dtype, rank, x.widened)
        return Items(kept) if name in _PARTS else kept
    if name in ("concat", "stack"):
        return Tensor(getattr(element_of(first), "dtype", None), 1)
    if name in ("minimum", "maximum", "add", "subtract", "multiply", "matmul", "pow") and given:
        return combined(x, given[-1])
    if name == "where" and len(given) == 3:
        return combined(given[1], given[2]) if isinstance(given[1], Tensor) else Tensor()
    if name == "squeeze":
        return Tensor(x.dtype, max(x.rank - 1, 0) if x.rank is not None else None)
    if name in ("nonzero", "argsort") and len(given) == 1 and "as_tuple" not in named:
        return Tensor("int64", 2 if name == "nonzero" else x.rank)
    if name == "topk":
        return Several((Tensor(x.dtype), Tensor("int64")))
    if name == "numpy":
        return Tensor(x.dtype, x.rank, is_numpy=True)
    return None
