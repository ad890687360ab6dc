"""Both ends of irmatrix.run_in. The pickles pass only between two processes of one case."""

from __future__ import annotations

import os
import sys
from typing import Any, Callable, TypeVar

Result = TypeVar("Result")

_PROTOCOL = 4


class CallFailed(Exception):
    """The call's process did not get as far as a result or an exception."""


def run_in(
    function: Callable[..., Result],
    *args: object,
    mode: str | None = None,
    paddle: str | None = None,
    **kwargs: object,
) -> Result:
    """Calls a module-level function in a fresh process of another column, and returns its result.

    `mode` and `paddle` default to the cell's own. The case skips if that Paddle is not in the run.
    """
    try:
        return call_in_column(function, args, kwargs, mode, paddle)
    except CallFailed as failure:
        raise RuntimeError(f"run_in({function.__name__}): {failure}") from None


def call_in_column(
    function: Callable[..., Result],
    args: object,
    kwargs: object,
    mode: str | None,
    paddle: str | None,
) -> Result:
    import pickle
    import unittest

    from ._channel import active_channel

    module = sys.modules.get(getattr(function, "__module__", ""))
    if module is None or getattr(module, getattr(function, "__name__", ""), None) is not function:
        raise TypeError("irmatrix.run_in needs a function defined at the top level of a module")
    channel = active_channel("irmatrix.run_in")
    if channel is None:
        raise unittest.SkipTest("irmatrix.run_in needs the irmatrix runner")
    with open(channel.files + ".call", "wb") as call:
        pickle.dump((function, args, kwargs), call, _PROTOCOL)
    answer = channel.ask("run_in", mode=mode, paddle=paddle, cwd=os.getcwd())
    if "skip" in answer:
        raise unittest.SkipTest(answer["skip"])
    if "error" in answer:
        raise CallFailed(answer["error"])
    with open(channel.files + ".return", "rb") as returned:
        value, error, trace = pickle.load(returned)
    if error is not None:
        raise error from RuntimeError(f"in {answer['column']}:\n{trace}")
    result: Result = value
    return result


def _portable(error: BaseException) -> BaseException:
    """The caller may be on another Paddle, so only the standard library's errors cross as such."""
    import pickle

    if type(error).__module__ in ("builtins", "unittest.case") and isinstance(error, Exception):
        try:
            copy: BaseException = pickle.loads(pickle.dumps(error, _PROTOCOL))
            return copy
        except Exception:
            pass
    return RuntimeError(f"{type(error).__name__}: {error}")


def serve_call(files: str, load_test_file: Callable[[], Any]) -> None:
    import pickle
    import traceback

    try:
        load_test_file()
        with open(files + ".call", "rb") as call:
            function, args, kwargs = pickle.load(call)
        packed = pickle.dumps((function(*args, **kwargs), None, ""), _PROTOCOL)
    except BaseException as error:
        packed = pickle.dumps((None, _portable(error), traceback.format_exc()), _PROTOCOL)
    with open(files + ".return", "wb") as returned:
        returned.write(packed)
