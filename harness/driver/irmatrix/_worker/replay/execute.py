"""Runs samples on this interpreter's Paddle, in a fork that is replaced if one of them kills it."""

from __future__ import annotations

import faulthandler
import mmap
import os
import signal
import warnings
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, Literal, NamedTuple

import numpy
import paddle

from ..._migration import shims
from ..forking import fork
from ..outcome import from_exception
from ..values.arrays import array_of
from . import inputs, recording
from .recording import Sample, Stored

_MAX_SECONDS = 60
_MAX_RESULTS, _MAX_BACKWARD = 64, 8


class Variant(NamedTuple):
    """How a sample is changed before it runs."""

    round: int = 0  # tells runs that are otherwise alike apart
    seed: int = 0
    in_float64: bool = False
    stand_in: Literal["smooth", "notable"] | None = None
    widened: tuple[int, ...] = ()  # the arrays that become int64
    lines: tuple[str, ...] | None = None  # in place of its own
    shim: str | None = None  # a change of Paddle's to undo, as in shims.Settings


class Aspect(NamedTuple):
    """One thing that a call leaves behind."""

    kind: Literal["result", "change", "gradient", "sharing"]
    subject: str  # in words
    expression: str
    dtype: str = ""
    array: Stored | None = None
    text: str = ""  # for what has no numbers


class Result(NamedTuple):
    aspects: dict[str, Aspect]
    backward: list[str]  # the lines that made the gradients
    error: str | None = None
    failed_line: int = -1
    facts: Any = None
    has_crashed: bool = False


def sources_of(sample: Sample, variant: Variant) -> list[str]:
    is_smooth = variant.stand_in == "smooth"
    return [inputs.stand_in(one.load(), i, is_smooth) for i, one in enumerate(sample["arrays"])]


def _arrays(sample: Sample, variant: Variant) -> list[Any]:
    if variant.stand_in:
        arrays = [eval(source, {"np": numpy}) for source in sources_of(sample, variant)]
    else:
        arrays = [one.load() for one in sample["arrays"]]
    for number, array in enumerate(arrays):
        if number in variant.widened:
            arrays[number] = array.astype("int64")
        elif variant.in_float64 and array.dtype.kind in "fc":
            arrays[number] = array.astype(numpy.promote_types(array.dtype, "float64"))
    return arrays


def _is_tensor(value: object) -> bool:
    return issubclass(type(value), paddle.Tensor)


def _leaves(value: Any, expression: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, paddle.nn.Layer):
        value, expression = value.state_dict(), f"{expression}.state_dict()"
        yield f"list({expression})", str(sorted(value))
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _leaves(item, f"{expression}[{key!r}]")
    elif isinstance(value, (list, tuple)):
        yield f"len({expression})", str(len(value))
        for index, item in enumerate(value):
            yield from _leaves(item, f"{expression}[{index}]")
    elif _is_tensor(value) or isinstance(value, (numpy.ndarray, int, float, complex)):
        yield expression, value


class _Execution:
    def __init__(self, sample: Sample, variant: Variant) -> None:
        self._sample, self._variant = sample, variant
        self._names: dict[str, Any] = {"np": numpy, "paddle": paddle}
        self.aspects: list[Aspect] = []
        self.arrays: list[Any] = []
        self.backward: list[str] = []
        self.line = -1

    def _run(self, line: str) -> None:
        if self._variant.in_float64:
            line = line.replace("float32", "float64").replace("float16", "float64")
        exec(compile(line, "<replay>", "exec"), self._names)

    def _find(self, expression: str) -> Any:
        with suppress(Exception):  # a subclass of the project's has state that its base lacks
            return eval(expression, self._names)
        return None

    def _add(self, aspect: Aspect, value: Any) -> None:
        array = None if isinstance(value, str) else array_of(value)
        if array:
            self.aspects.append(aspect._replace(dtype=array.dtype, text=str(len(self.arrays))))
            self.arrays.append(array.numbers)
        else:
            self.aspects.append(aspect._replace(text=value if isinstance(value, str) else "None"))

    def _state(self, expression: str) -> object:
        array = array_of(self._find(expression))
        return array and (array.dtype, array.numbers.shape, array.numbers.tobytes())

    def _add_sharing(self, results: list[tuple[str, Any]]) -> None:
        for label, name, _ in self._sample["watched"]:
            given = self._names.get(name)
            for expression, made in results[:1] if _is_tensor(given) else ():
                with suppress(Exception):
                    if made is given or made._is_shared_buffer_with(given):
                        test = f"{expression}.data_ptr() == {name}.data_ptr()"
                        self._add(Aspect("sharing", label, test), "True")

    def _add_gradients(self, results: list[tuple[str, Any]]) -> None:
        leaves = [(label, leaf) for label, _, leaf in self._sample["watched"] if leaf]
        ends = [
            (expression, made)
            for expression, made in results
            if _is_tensor(made) and not made.stop_gradient and "int" not in str(made.dtype)
        ][: _MAX_BACKWARD * bool(leaves)]
        for expression, made in ends:
            # Unequal weights, since the gradient of a plain sum is often zero or constant.
            shape, count = list(made.shape), int(numpy.prod(made.shape))
            weights = f"np.arange({count}) % 11 + 1" if count > 11 else f"np.arange(1, {count + 1})"
            shaped = f".reshape({shape})" * (len(shape) > 1)
            given = [f"paddle.to_tensor({weights}, {made.dtype}){shaped}"] * (count > 1)
            given += ["retain_graph=True"] * (len(ends) > 1)
            whole = expression if made.is_dense() else f"{expression}.to_dense()"
            self.backward.append(f"{whole}.backward({', '.join(given)})")
        try:
            for line in self.backward:
                self._run(line)
        except Exception as error:
            headline = from_exception("fail", error).causes[0]
            self._add(Aspect("gradient", "the backward pass", '"done"'), f"an error, {headline}")
            return
        self._add(Aspect("gradient", "the backward pass", '"done"'), "done")
        for label, leaf in leaves:
            if self._find(leaf) is not None:
                gradient = Aspect("gradient", f"the gradient of {label}", f"{leaf}.grad")
                self._add(gradient, self._find(f"{leaf}.grad"))

    def run(self) -> None:
        sample = self._sample
        paddle.set_default_dtype("float64" if self._variant.in_float64 else "float32")
        paddle.seed(self._variant.seed)
        numpy.random.seed(self._variant.seed)
        self._names["_A"] = _arrays(sample, self._variant)
        lines = self._variant.lines or sample["lines"]
        call = len(lines) - 1 - (lines[-1] == "y = x0")
        before = {}
        for self.line, line in enumerate(lines):
            if self.line == call:
                before = {name: self._state(name) for _, name, _ in sample["watched"]}
            self._run(line)
        results = list(islice(_leaves(self._names.get("y"), "y"), _MAX_RESULTS))
        for expression, value in results:
            self._add(Aspect("result", expression, expression), value)
        for label, name, _ in sample["watched"]:
            if self._state(name) != before[name] and self._find(name) is not self._names.get("y"):
                self._add(Aspect("change", f"{label} after the call", name), self._find(name))
        self._add_sharing(results)
        self._add_gradients(results)


def _execute(sample: Sample, variant: Variant, number: int, writer: recording.Writer) -> None:
    execution = _Execution(sample, variant)
    try:
        with paddle.utils.unique_name.guard():  # a ParamAttr's name may come again
            execution.run()
    except Exception as error:
        outcome = from_exception("fail", error)
        failure = {"error": outcome.causes[0], "line": execution.line, "facts": outcome.facts}
        writer.add({"number": number, **failure})
    else:
        found = {"aspects": execution.aspects, "backward": execution.backward}
        writer.add({"number": number, **found}, execution.arrays)


def _work(runs: list[tuple[Sample, Variant]], first: int, path: str, progress: Any) -> None:
    """It ends after a run with a shim, since that has changed Paddle."""
    faulthandler.disable()
    warnings.simplefilter("ignore")
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    paddle.disable_signal_handler()
    paddle.disable_static()
    paddle.set_device("cpu")
    writer = recording.Writer(path)
    for number, (sample, variant) in islice(enumerate(runs), first, None):
        progress[:] = number.to_bytes(8, "little")
        signal.alarm(_MAX_SECONDS)
        undo = variant.shim and shims.cause_of(variant.shim).undo
        if undo:
            shims.patch(undo, lambda when: bool(when()))
        _execute(sample, variant, number, writer)
        if undo:
            return


def execute_all(runs: list[tuple[Sample, Variant]], path: str) -> None:
    progress, first = mmap.mmap(-1, 8), 0
    while first < len(runs):
        progress[:] = first.to_bytes(8, "little")
        child = fork()
        if child == 0:
            try:
                _work(runs, first, path, progress)
            finally:
                os._exit(0)
        status = os.waitpid(child, 0)[1]
        last = int.from_bytes(progress[:], "little")
        if os.WIFSIGNALED(status):
            cause = signal.Signals(os.WTERMSIG(status))
            hung = f"it did not end within {_MAX_SECONDS} s"
            error = hung if cause == signal.SIGALRM else f"the process was killed by {cause.name}"
            writer = recording.Writer(path)
            writer.add({"number": last, "error": error, "has_crashed": True})
            writer.close()
        first = last + 1


def read_results(path: str) -> dict[int, Result]:
    """By the number of the run."""
    results = {}
    for record in recording.read(path):
        aspects = {}
        for aspect in (Aspect(*fields) for fields in record.get("aspects", ())):
            if aspect.dtype:
                aspect = aspect._replace(array=record["arrays"][int(aspect.text)], text="")
            aspects[f"{aspect.kind} {aspect.expression}"] = aspect
        results[record["number"]] = Result(
            aspects,
            record.get("backward", []),
            record.get("error"),
            record.get("line", -1),
            record.get("facts"),
            record.get("has_crashed", False),
        )
    return results
