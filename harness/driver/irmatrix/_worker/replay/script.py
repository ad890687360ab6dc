"""Writes one call as a few lines of plain Paddle. Only numbers, texts and Paddle's names get in."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any, Callable

import numpy
import paddle

from ..._migration.targets import OPERATORS, Kind, Target
from ..values.arrays import array_of
from .recipes import Recipe, recipe_of
from .recording import Place, Use, Watched

MAX_BYTES = 64 << 20
_CROPPED_FROM, _CROPPED_ROWS = 1 << 22, 2  # elements, and what is kept of such a batch
_MAX_VALUES, _MAX_ARRAYS, _MAX_LISTED = 10_000, 500, 64
_MAX_PARAMETERS, _MAX_PARAMETER_ELEMENTS = 3, 48
_SCHEDULER_STEPS = 50


class Unrecordable(Exception):
    """An argument is an object of the project's, or the inputs are too large."""


def _number(value: float) -> str:
    return repr(float(value)) if math.isfinite(value) else f'float("{value}")'


def _is_tensor(value: object) -> bool:
    return issubclass(type(value), paddle.Tensor)


def _spread(parameters: Sequence[Any]) -> list[Any]:
    """The first, the last and one between them, of those that are being trained."""
    trained = [one for one in parameters if not one.stop_gradient] or list(parameters)
    places = (0, len(trained) // 2, len(trained) - 1) if trained else ()
    return [trained[place] for place in dict.fromkeys(places)]


class Script:
    def __init__(self, tag_of: Callable[[Any], str | None]) -> None:
        self.lines: list[str] = []
        self.arrays: list[Any] = []
        self.watched: list[Watched] = []
        self.uses: list[Use] = []
        self.tags: dict[int, str] = {}
        self.tensors: list[Any] = []  # the arguments, in the order of `watched`
        self.size = 0
        self._tag_of = tag_of
        self._names: dict[int, str] = {}
        self._values = 0
        self._label = ""
        self._changed: Any = None  # the tensor that the call works on in place
        self._batch: int | None = None
        self._wants_gradients = paddle.is_grad_enabled()
        self._trained: list[tuple[str, str, Any]] = []  # a name, its first values, the real one
        if paddle.get_default_dtype() != "float32":
            self.lines.append(f"paddle.set_default_dtype({paddle.get_default_dtype()!r})")

    def _array(self, numbers: Any) -> str:
        self.size += numbers.nbytes
        is_plain = numbers.dtype.kind in "biufc" and numbers.dtype.isnative
        if self.size > MAX_BYTES or len(self.arrays) == _MAX_ARRAYS or not is_plain:
            raise Unrecordable
        self.arrays.append(numbers)
        return f"_A[{len(self.arrays) - 1}]"

    def _numbers(self, tensor: Any) -> Any:
        array = array_of(tensor) if math.prod(tensor.shape) <= MAX_BYTES else None
        if not array or array.dtype.startswith("float8"):
            raise Unrecordable
        return array.numbers

    def _sparse(self, tensor: Any) -> str:
        form = "coo" if tensor.is_sparse_coo() else "csr"
        parts = [tensor.indices()] if form == "coo" else [tensor.crows(), tensor.cols()]
        arrays = ", ".join(self._array(self._numbers(one)) for one in (*parts, tensor.values()))
        return f"paddle.sparse.sparse_{form}_tensor({arrays}, {list(tensor.shape)})"

    def _dense(self, tensor: Any) -> str:
        shape = list(tensor.shape)
        if shape[:1] == [self._batch]:
            return (
                f"paddle.to_tensor({self._array(self._numbers(tensor.detach()[:_CROPPED_ROWS]))})"
            )
        strides = None if tensor.is_contiguous() or 0 in shape else list(tensor.strides)
        numbers = self._numbers(tensor)
        extent = 1 + sum((size - 1) * step for size, step in zip(shape, strides or ()))
        if not strides or min(strides) < 0 or extent > 16 * numbers.size + 1024:
            return f"paddle.to_tensor({self._array(numbers)})"
        memory = numpy.zeros(extent, numbers.dtype)
        steps = [step * memory.itemsize for step in strides]
        numpy.lib.stride_tricks.as_strided(memory, shape, steps)[...] = numbers
        return f"paddle.to_tensor({self._array(memory)}).as_strided({shape}, {strides})"

    def _tensor(self, tensor: Any) -> str:
        name = self._names[id(tensor)] = f"x{len(self.tensors)}"
        source = self._sparse(tensor) if tensor.is_sparse() else self._dense(tensor)
        tag = self._tag_of(tensor)
        if tag:
            self.tags[len(self.arrays) - 1] = tag
        needs_gradient = self._wants_gradients and not tensor.stop_gradient and tensor.is_dense()
        leaf = f"{name}_leaf" if needs_gradient and tensor is self._changed else name
        self.lines.append(f"{leaf} = {source}")
        if needs_gradient:
            self.lines.append(f"{leaf}.stop_gradient = False")
        if leaf != name:
            self.lines.append(f"{name} = {leaf}.clone()")
        self.tensors.append(tensor)
        self.watched.append(Watched(self._label, name, leaf if needs_gradient else None))
        return name

    def _sequence(self, items: Sequence[Any]) -> str:
        if type(items) is list and len(items) > _MAX_LISTED:
            first = items[0]
            while type(first) is list and first:
                first = first[0]
            if type(first) in (bool, int, float):
                return f"{self._array(numpy.array(items))}.tolist()"
        inner = ", ".join(map(self._value, items))
        return f"[{inner}]" if isinstance(items, list) else f"({inner}{',' * (len(items) == 1)})"

    def _type(self, value: Any) -> str:
        if value in (bool, int, float, complex):
            return str(value.__name__)
        if not issubclass(value, numpy.generic):
            raise Unrecordable
        return f"np.dtype({numpy.dtype(value).name!r}).type"

    def _paddles(self, value: Any) -> str:
        kind = type(value)
        if kind.__module__.startswith("paddle") and kind.__name__ in ("VarType", "DataType"):
            return str(value)
        if kind.__module__.startswith("paddle") and kind.__name__.endswith("Place"):
            return "paddle.CPUPlace()"
        recipe = recipe_of(value)
        if not recipe or kind is not recipe.target.owner:
            raise Unrecordable
        return self._build(value, recipe, f"part{len(self._names)}")

    def _value(self, value: Any) -> str:
        self._values += 1
        if self._values > _MAX_VALUES:
            raise Unrecordable
        if id(value) in self._names:
            return self._names[id(value)]
        if _is_tensor(value):
            return self._tensor(value)
        if value is None or type(value) in (bool, str, range):
            return repr(value)
        if value is ...:
            return "..."
        if type(value) is numpy.ndarray:
            return self._array(value.copy())
        if isinstance(value, numpy.generic):
            return f"{self._array(numpy.array(value))}[()]"
        if isinstance(value, (int, float)):
            return repr(int(value)) if isinstance(value, int) else _number(value)
        if type(value) is complex:
            return f"complex({_number(value.real)}, {_number(value.imag)})"
        if isinstance(value, list) or type(value) is tuple:
            return self._sequence(value)
        if type(value) is dict:
            pairs = (f"{self._value(key)}: {self._value(item)}" for key, item in value.items())
            return "{" + ", ".join(pairs) + "}"
        if type(value) is slice:
            return f"slice{self._sequence((value.start, value.stop, value.step))}"
        if isinstance(value, numpy.dtype):
            return f"np.dtype({value.name!r})"
        return self._type(value) if isinstance(value, type) else self._paddles(value)

    def _index(self, index: Any) -> str:
        if type(index) is tuple and len(index) > 1 and tuple not in map(type, index):
            return ", ".join(map(self._index, index))
        if type(index) is not slice:
            return self._value(index)
        parts = (index.start, index.stop, index.step)
        return ":".join("" if one is None else self._value(one) for one in parts).removesuffix(":")

    def _arguments(
        self, names: Sequence[str], args: Sequence[Any], kwargs: Mapping[str, Any], first: int = 1
    ) -> list[str]:
        texts = []
        for position, value in enumerate(args):
            self._label = names[position] if position < len(names) else f"{position + first}"
            self._label = "the tensor" if self._label == "self" else f"its argument {self._label}"
            texts.append(self._value(value))
        for name, value in kwargs.items():
            if not name.isidentifier():
                raise Unrecordable
            self._label = f"its argument {name}"
            texts.append(f"{name}={self._value(value)}")
        return texts

    def _use(
        self,
        line: str,
        target: Target,
        given: dict[str, Any],
        kwargs: Mapping[str, Any],
        place: Place,
    ) -> None:
        arguments = {**given, **kwargs}
        defaults = {name: text for name, text in target.defaults.items() if name not in arguments}
        dtypes = {
            f"{name}.dtype": str(value.dtype).rpartition(".")[2]
            for name, value in arguments.items()
            if _is_tensor(value) or isinstance(value, (numpy.ndarray, numpy.generic))
        }
        is_class = target.kind is Kind.CONSTRUCTOR
        self.uses.append(
            Use(len(self.lines), target.name, is_class, list(given), defaults, dtypes, place)
        )
        self.lines.append(line)

    def _parameter(self, parameter: Any) -> str:
        """An optimizer treats the elements alike, so a few stand for all."""
        name = f"w{len(self._trained)}"
        numbers = self._numbers(parameter).reshape(-1)[:_MAX_PARAMETER_ELEMENTS].copy()
        self.lines += [
            f"{name}_start = {self._array(numbers)}",
            f"{name} = paddle.create_parameter([{numbers.size}], {name}_start.dtype)",
            f"{name}.set_value({name}_start)",
        ]
        self._trained.append((name, f"{name}_start", parameter))
        return name

    def _parameters(self, optimizer: Any) -> str:
        groups = optimizer._param_groups or []
        if not groups or not isinstance(groups[0], dict):
            return f"[{', '.join(map(self._parameter, _spread(groups)))}]"
        texts = []
        for group in groups[:_MAX_PARAMETERS]:
            given = {key: one for key, one in group.items() if key != "params" and one is not None}
            names = ", ".join(map(self._parameter, _spread(group["params"])[:1]))
            texts.append(f"{{'params': [{names}], **{self._value(given)}}}")
        return f"[{', '.join(texts)}]"

    def _optimizer_arguments(self, optimizer: Any, recipe: Recipe) -> None:
        """Gives names to those that cannot be written as they are."""
        given = {**dict(zip(recipe.target.positional, recipe.args)), **recipe.kwargs}
        for name, value in given.items():
            if name == "parameters" and value is not None:
                self._names[id(value)] = self._parameters(optimizer)
            elif isinstance(value, paddle.optimizer.lr.LRScheduler):
                self._names[id(value)] = _number(value.last_lr)
            elif callable(value) and not recipe_of(value):
                self._names[id(value)] = "lambda _: False"  # the project's own is never run

    def _build(self, built: Any, recipe: Recipe, name: str) -> str:
        if isinstance(built, paddle.optimizer.Optimizer):
            self._optimizer_arguments(built, recipe)
        target, label = recipe.target, self._label
        arguments = ", ".join(self._arguments(target.positional, recipe.args, recipe.kwargs))
        self._use(
            f"{name} = {target.name}({arguments})",
            target,
            dict(zip(target.positional, recipe.args)),
            recipe.kwargs,
            recipe.place,
        )
        self._names[id(built)], self._label = name, label
        return name

    def _layer(self, layer: Any, recipe: Recipe) -> None:
        self._build(layer, recipe, "layer")
        self.lines += [f"layer.{key} = {value!r}" for key, value in recipe.changes(layer).items()]
        base = paddle.nn.Layer
        state = dict([*base.named_parameters(layer), *base.named_buffers(layer)])
        numbers = {key: self._numbers(tensor) for key, tensor in state.items()}
        dtypes = {str(one.dtype).rpartition(".")[2] for one in base.parameters(layer)}
        if len(dtypes) == 1 and dtypes != {paddle.get_default_dtype()}:
            self.lines.append(f"layer.to(dtype={dtypes.pop()!r})")
        if state:
            pairs = ", ".join(f"{key!r}: {self._array(one)}" for key, one in numbers.items())
            self.lines.append(f"layer.set_state_dict({{{pairs}}})")
        if not layer.training:
            self.lines.append("layer.eval()")
        for key, tensor in state.items():
            is_name = all(map(str.isidentifier, key.split(".")))
            path = f"layer.{key}" if is_name else f"layer.state_dict()[{key!r}]"
            needs_gradient = self._wants_gradients and not tensor.stop_gradient
            self.watched.append(
                Watched(f"the layer's {key}", path, path if needs_gradient else None)
            )

    def _operator(self, target: Target, args: Sequence[Any], at: Place) -> None:
        name = target.last.strip("_")
        if name in ("getitem", "setitem"):
            self._label = "the indexed tensor"
            indexed = self._value(args[0])
            self._label = "the index"
            place = f"{indexed}[{self._index(args[1])}]"
            self._label = "the assigned value"
            is_read = name == "getitem"
            self.lines += (
                [f"y = {place}"] if is_read else [f"{place} = {self._value(args[2])}", "y = x0"]
            )
        elif len(args) == 1:
            self._label = "its operand"
            form = {"neg": "-{}", "invert": "~{}", "abs": "abs({})"}[name]
            self.lines.append(f"y = {form.format(self._value(args[0]))}")
        else:
            texts, sides = (
                [],
                dict(zip(("left", "right"), args if name in OPERATORS else args[::-1])),
            )
            for side, value in sides.items():
                self._label = f"its {side} operand"
                text = self._value(value)
                texts.append(f"({text})" if text.startswith("-") else text)
            sign = OPERATORS.get(name) or OPERATORS[name[1:]]
            self._use(f"y = {texts[0]} {sign} {texts[1]}", target, sides, {}, at)

    def _step(self, optimizer: Any, recipe: Recipe) -> None:
        """Three steps from a fresh state, since Paddles name an optimizer's state differently."""
        self._build(optimizer, recipe, "optimizer")
        terms = []
        for name, _, parameter in self._trained:
            if parameter.grad is not None and parameter.grad.is_dense():
                numbers = self._numbers(parameter.grad).reshape(-1)[:_MAX_PARAMETER_ELEMENTS].copy()
                terms.append(f"({name} * paddle.to_tensor({self._array(numbers)})).sum()")
        rate = optimizer.get_lr()
        if not terms or not rate:
            return
        moves = ", ".join(f"{name}.numpy() - {start}" for name, start, _ in self._trained)
        self.lines += [
            f"for scale in (1, -0.5, 2):\n    (scale * ({' + '.join(terms)})).backward()\n"
            "    optimizer.step()\n    optimizer.clear_grad()",
            f"y = np.concatenate([{moves}]) / {rate!r}  # each move, in learning rates",
        ]

    def _member(self, target: Target, args: Sequence[Any], kwargs: Mapping[str, Any]) -> None:
        recipe = recipe_of(args[0])
        assert recipe
        if isinstance(args[0], paddle.nn.Layer):
            self._layer(args[0], recipe)
            callee = "layer" if target.last == "forward" else f"layer.{target.last}"
        else:
            self._wants_gradients = False
            callee, args = self._build(args[0], recipe, "initializer"), args[:2]
            # Its first values do not matter, and a new parameter has none.
            self._names[id(args[1])] = "y"
            dtype = str(args[1].dtype)
            self.lines += [f"y = paddle.zeros({list(args[1].shape)}, {dtype})", f"{callee}(y)"]
            self.size += 4 * math.prod(args[1].shape)
            return
        arguments = ", ".join(self._arguments(target.positional[1:], args[1:], kwargs))
        self.lines.append(f"y = {callee}({arguments})")

    def _crop(self, target: Target, args: Sequence[Any]) -> None:
        """A large batch is cut to its first rows. If the call then fails, it is not replayed."""
        first = next(filter(_is_tensor, args), None)
        if first is not None and first.is_dense() and not target.last.endswith("item__"):
            is_large = math.prod(first.shape) > _CROPPED_FROM and len(first.shape) > 1
            self._batch = first.shape[0] if is_large else None

    def add_call(
        self, target: Target, args: Sequence[Any], kwargs: Mapping[str, Any], place: Place
    ) -> None:
        """Before the call; for a constructor, after it."""
        self._crop(target, args)
        self._changed = args[0] if target.is_in_place and args else None
        self._wants_gradients &= target.last not in ("set_value", "copy_")
        if target.kind is Kind.MEMBER:
            self._member(target, args, kwargs)
        elif target.kind in (Kind.CONSTRUCTOR, Kind.STEP):
            recipe = recipe_of(args[0])
            if not recipe or (target.last == "step" and len(args) > 1):
                raise Unrecordable
            if target.kind is Kind.STEP:
                return self._step(args[0], recipe)
            is_scheduler = isinstance(args[0], paddle.optimizer.lr.LRScheduler)
            self._build(args[0], recipe, "scheduler" if is_scheduler else "y")
            if is_scheduler and "Plateau" not in target.name:
                rates = f"scheduler.step() or scheduler() for _ in range({_SCHEDULER_STEPS})"
                self.lines.append(f"y = np.array([{rates}]) / (scheduler.base_lr or 1)")
        elif target.last.endswith("__"):
            self._operator(target, args, place)
        else:
            texts = self._arguments(target.positional, args, kwargs)
            is_method = target.kind is Kind.METHOD
            callee = f"{texts.pop(0)}.{target.last}" if is_method else target.name
            self._use(
                f"y = {callee}({', '.join(texts)})",
                target,
                dict(zip(target.positional, args)),
                kwargs,
                place,
            )
