"""Wraps the functions through which values leave Paddle."""

from __future__ import annotations

import functools
import os
import sys
from collections.abc import Iterator
from types import FrameType
from typing import Any, Callable

import numpy
import paddle

from ..._base.converted import never_converted
from .arrays import DENSE_TENSOR, array_of
from .call_sites import CallSites
from .value_log import SMALL, Array, ValueLog

# From a function's result and arguments, the values that it has let out.
Reader = Callable[[Any, tuple[Any, ...]], Iterator[Any]]

_set_eval_frame = paddle.base.core.set_eval_frame


def _returned(result: Any, args: tuple[Any, ...]) -> Iterator[Array | None]:
    yield array_of(args[0], result)


def _tensor(result: Any, args: tuple[Any, ...]) -> Iterator[Array | None]:
    yield array_of(args[0])


def _number(result: Any, args: tuple[Any, ...]) -> Iterator[Array | None]:
    """With the tensor's dtype, which decides the tolerance."""
    dtype = str(args[0].dtype).rpartition(".")[2].lower()
    if isinstance(result, float) and dtype == "bfloat16":
        yield Array((numpy.array(result, "float32").view("uint32") >> 16).astype("uint16"), dtype)
    else:
        keeps = isinstance(result, (float, complex)) and dtype.startswith(("float", "complex"))
        yield array_of(numpy.array(result, dtype if keeps else None))


def _fetched(result: Any, args: tuple[Any, ...]) -> Iterator[Array | None]:
    for value in result if isinstance(result, (list, tuple)) else ():
        yield from map(array_of, value if isinstance(value, list) else [value])


def _copied(result: Any, args: tuple[Any, ...]) -> Iterator[Array | None]:
    yield array_of(result)


_PRINTING = ("__str__", "__repr__")
# The role `number` is for Python's numbers, which do not show the dtype that they came from.
_TENSOR_EXITS = (
    ("exit", _returned, "numpy"),
    ("exit", _tensor, "__array__ __str__ __repr__"),
    ("number", _tensor, "tolist __format__"),
    ("number", _number, "item __float__ __int__ __index__ __complex__ __bool__"),
)
_EXITS: list[tuple[Any, str, str, Reader]] = [
    *(
        (paddle.Tensor, name, role, read)
        for role, read, names in _TENSOR_EXITS
        for name in names.split()
    ),
    *((paddle.base.framework.EagerParamBase, name, "exit", _tensor) for name in _PRINTING),
    (paddle.Tensor, "gradient", "exit", _copied),
    (DENSE_TENSOR, "__array__", "exit", _copied),
    (paddle.static.Executor, "run", "exit", _fetched),
    (paddle.base.core.PaddleInferTensor, "copy_to_cpu", "exit", _copied),
]


def _original(owner: Any, name: str) -> Any:
    original = getattr(owner, name, None)
    return None if original is getattr(object, name, None) else original


class Exits:
    def __init__(self, sites: CallSites, log: ValueLog) -> None:
        self._sites, self._log = sites, log
        # A tracer knows which call made a value.
        self.producer_of: Callable[[tuple[Any, ...], int], int] | None = None

    def _note(
        self, frame: FrameType, call: tuple[int, int], role: str, values: Iterator[Any], args: Any
    ) -> None:
        callback = _set_eval_frame(None)  # or SOT would translate what follows
        tracer = self.producer_of and sys.getprofile()
        if tracer:
            sys.setprofile(None)
        try:
            site = self._sites.find_exit(frame, call)
            arrays = list(values) if site else []
            may_skip = call in self._sites.hot and all(
                one and one.numbers.size > SMALL for one in arrays
            )
            for position, array in enumerate(arrays):
                if array and self.producer_of:
                    array = array._replace(producer=self.producer_of(args, position))
                if site and array:
                    skipped = self._log.add_exit(site, f"{role} {position}", array, may_skip)
                    self._sites.to_skip[call] = skipped
        except Exception:  # a value that cannot be read is not compared, and the case goes on
            pass
        finally:
            _set_eval_frame(callback)
            if tracer:
                sys.setprofile(tracer)

    def _wrap(self, owner: Any, name: str, role: str, read: Reader) -> None:
        original = _original(owner, name)
        if original is None:
            return

        @functools.wraps(original)
        def watched(*args: Any, **kwargs: Any) -> Any:
            __tracebackhide__ = True
            result = original(*args, **kwargs)
            frame = sys._getframe(1)
            call = (id(frame.f_code), frame.f_lasti)
            if self._sites.to_skip.get(call):
                self._sites.to_skip[call] -= 1
            else:
                self._note(frame, call, role, read(result, args), args)
            return result

        setattr(owner, name, never_converted(watched))

    def install(self) -> None:
        paddle.base.core.eval_frame_skip_file_prefix((os.path.dirname(__file__),))
        for row in _EXITS:
            self._wrap(*row)
