"""What the cases of the API matrix import. It is copied beside them."""

from __future__ import annotations

import unittest
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Callable, NamedTuple

import numpy
import paddle

Results = dict[str, Any]  # arrays, by what they are


def drawn(shape: list[int], low: float, high: float, dtype: str) -> Any:
    return numpy.random.RandomState(sum(shape)).uniform(low, high, shape).astype(dtype)


class Input(NamedTuple):
    array: Any
    is_strided: bool = False
    has_gradient: bool = True

    @property
    def needs_gradient(self) -> bool:
        return self.has_gradient and self.array.dtype.kind in "fc"

    def tensor(self) -> Any:
        if self.is_strided and self.array.ndim:
            made = paddle.Tensor(numpy.repeat(self.array, 2, axis=-1))[..., ::2]
        else:
            made = paddle.Tensor(self.array)
        made.stop_gradient = not self.needs_gradient
        return made


def leaves(value: Any) -> list[Any]:
    if isinstance(value, (list, tuple)):
        return [leaf for item in value for leaf in leaves(item)]
    return [] if value is None else [value]


def _loss(results: list[Any]) -> Any:
    """Unequal weights, since the gradient of a plain sum is often zero or constant."""
    ends = [one for one in results if not one.stop_gradient and "FP" in _dtype_name(one)]
    # These functions can be put in a legacy program on every release.
    return paddle.add_n([paddle.mean(paddle.cumsum(one)) for one in ends]) if ends else None


def _dtype_name(value: Any) -> str:
    return str(value.dtype.name).replace("FLOAT", "FP")


def _wants_gradients(example: Any) -> bool:
    return any(one.needs_gradient for one in example.inputs)


def _called(function: Any, example: Any, layer: Any, seed: int = 0) -> Results:
    paddle.seed(seed)
    tensors = [one.tensor() for one in example.inputs]
    results = leaves(function(layer, *tensors))
    found = {f"result {number}": one.numpy() for number, one in enumerate(results)}
    loss = _loss(results) if _wants_gradients(example) else None
    if loss is not None:
        loss.backward()
        for number, tensor in enumerate(tensors):
            if tensor.grad is not None:
                found[f"the gradient of x{number}"] = tensor.grad.numpy()
    return found


def _state_of(layer: Any) -> dict[str, Any]:
    return layer.state_dict() if layer else {}


def _built(example: Any) -> Any:
    paddle.seed(0)
    return example.build()


@contextmanager
def _static_graph() -> Iterator[tuple[Any, Any]]:
    paddle.enable_static()
    try:
        main, startup = paddle.static.Program(), paddle.static.Program()
        with paddle.static.scope_guard(paddle.static.Scope()):
            with paddle.static.program_guard(main, startup):
                yield main, startup
    finally:
        paddle.disable_static()


def as_static_graph(example: Any) -> Results:
    state = {key: one.numpy() for key, one in _state_of(_built(example)).items()}
    with _static_graph() as (main, startup):
        layer, feed, values = example.build(), {}, []
        for number, given in enumerate(example.inputs):
            feed[f"x{number}"] = given.array
            values.append(
                paddle.static.data(f"x{number}", given.array.shape, given.array.dtype.name)
            )
            values[-1].stop_gradient = not given.needs_gradient
        results = leaves(example.call(layer, *values))
        wanted = {f"result {number}": one for number, one in enumerate(results)}
        loss = _loss(results) if _wants_gradients(example) else None
        if loss is not None:
            trained = {name: one for name, one in zip(feed, values) if not one.stop_gradient}
            gradients = paddle.static.gradients([loss], list(trained.values()))
            for name, gradient in zip(trained, gradients):
                if gradient is not None:
                    wanted[f"the gradient of {name}"] = gradient
        executor = paddle.static.Executor(paddle.CPUPlace())
        executor.run(startup)
        for key, numbers in state.items():
            tensor = paddle.static.global_scope().var(_state_of(layer)[key].name).get_tensor()
            tensor.set(numbers, paddle.CPUPlace())
        fetched = executor.run(main, feed, list(wanted.values()))
        return {name: one for name, one in zip(wanted, fetched) if one is not None}


def under_to_static(example: Any) -> Results:
    # Paddle 3.3 now and then crashes in a conversion once an earlier one has been freed.
    example.converted = paddle.jit.to_static(example.call, full_graph=True)
    try:
        return _called(example.converted, example, _built(example))
    finally:
        paddle.disable_static()


def _are_close(first: Any, second: Any) -> bool:
    return bool(numpy.allclose(first, second, rtol=1e-3, atol=1e-4, equal_nan=True))


def _described(array: Any) -> str:
    return "missing" if array is None else f"{array.dtype} {list(array.shape)}"


def _mismatch(found: Results, expected: Results, is_random: bool = False) -> str | None:
    for name, eager in expected.items():
        graph = found.get(name)
        if graph is None and name.startswith("the gradient") and not eager.any():
            continue
        if _described(graph) != _described(eager):
            return f"{name} is {_described(graph)} in the graph, and {_described(eager)} eagerly"
        if not is_random and not _are_close(graph, eager):
            return f"{name} has other values in the graph than eagerly\n{graph}\n{eager}"
    return None


def mismatch_with_eager_mode(found: Results, example: Any) -> str | None:
    expected, reseeded = (_called(example.call, example, _built(example), seed) for seed in (0, 1))
    return _mismatch(found, expected, is_random=bool(_mismatch(reseeded, expected)))


def check(run: Callable[[Any], Results], example: Any, stored: str) -> None:
    """It passes with the reference's results. A change of eager mode is left to the eager case."""
    try:
        found = run(example)
    except Exception:
        try:
            _called(example.call, example, _built(example))
        except Exception as error:
            raise unittest.SkipTest("eager mode refuses the call too") from error
        raise
    if _mismatch(found, dict(numpy.load(Path(__file__).parent / stored))):
        mismatch = mismatch_with_eager_mode(found, example)
        assert not mismatch, mismatch
