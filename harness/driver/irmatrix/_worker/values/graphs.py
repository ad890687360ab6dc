"""Traces static graphs: fetches what each line built, and logs it as that line's result."""

from __future__ import annotations

import functools
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any, Callable, NamedTuple

import paddle
from paddle.jit.dy2static import program_translator

from ..._base.converted import never_converted
from .arrays import array_of
from .tracer import Call, Tracer, is_symbolic
from .value_log import Array

_MAX_BUILT = 20_000


class Built(NamedTuple):
    call: Call
    program: Any
    inputs: list[object]  # identities, since an op may be gone by the time that its graph runs
    results: list[object]


Plan = tuple[list[Built], dict[object, Any]]


def _identity(value: Any) -> object:
    if isinstance(value, str):
        return value
    return value.name if isinstance(value, paddle.static.Variable) else value.hash()


def _fetchable(program: Any) -> dict[object, Any]:
    """The dense results of the ops that are not within a loop or a branch."""
    block = program.global_block()
    if hasattr(block, "vars"):
        # A fetch gives a variable's last value, which is no line's result if it is written twice.
        final: dict[str, bool] = {}
        for op in block.ops:
            final.update(
                {name: name not in final or op.type == "while" for name in op.output_arg_names}
            )
        found = [
            one
            for name, one in block.vars.items()
            if final.get(name, one.is_data) and not one.persistable
        ]
        return {one.name: one for one in found if str(one.type).endswith("_TENSOR")}
    values = (one for op in block.ops for one in op.results())
    return {one.hash(): one for one in values if one.initialized() and one.is_dense_tensor_type()}


@contextmanager
def _untraced() -> Iterator[None]:
    profile = sys.getprofile()
    sys.setprofile(None)
    try:
        yield
    finally:
        sys.setprofile(profile)


class _Probe:
    """A converted function's graph, with what each line built as further outputs."""

    def __init__(self, function: Any, plan: Callable[[Any], Plan]) -> None:
        self.function, self._plan = function, plan
        self.plans: list[tuple[list[Built], list[object]]] = []  # one for each graph
        self.converted = paddle.jit.to_static(_call_and_probe, full_graph=True)

    @never_converted
    def built_so_far(self) -> tuple[int, list[Any]]:
        built, values = self._plan(paddle.static.default_main_program())
        self.plans.append((built, list(values)))
        return len(self.plans) - 1, list(values.values())


def _call_and_probe(probe: Any, args: Any, kwargs: Any) -> Any:
    """Paddle 2 cannot convert a closure, hence `probe`."""
    result = probe.function(*args, **kwargs)
    return result, probe.built_so_far()


class GraphTracer:
    def __init__(self, tracer: Tracer) -> None:
        self._tracer = tracer
        self._built: list[Built] = []
        self._fetch_producers: list[int] = []
        self._probes: dict[Any, _Probe] = {}
        tracer.on_build = self._note

    def _note(self, call: Call, results: list[Any]) -> None:
        inputs, outputs = (
            [_identity(one) for one in values if is_symbolic(one)]
            for values in (call.operands, results)
        )
        call.operands = call.inputs = []
        if len(self._built) < _MAX_BUILT:
            self._built.append(Built(call, paddle.static.default_main_program(), inputs, outputs))

    def producer_of(self, args: tuple[Any, ...], position: int) -> int:
        if isinstance(args[0], paddle.static.Executor):
            return sum(self._fetch_producers[position : position + 1])
        return self._tracer.producer(args[0])

    def _plan(self, program: Any) -> Plan:
        """The calls that built the program, and the values to fetch for them."""
        built = [one for one in self._built if one.program is program]
        if not built and hasattr(program, "desc"):  # a legacy clone keeps its names
            built = list({tuple(one.results): one for one in self._built}.values())
        values = _fetchable(program)
        return built, {key: values[key] for one in built for key in one.results if key in values}

    def _log(self, built: list[Built], fetched: dict[object, Any]) -> dict[object, int]:
        """Returns the number of the call that stands for each value."""
        # Under legacy IR a loop writes into its variables, and so it is what made them.
        loops = {key: one for one in built if one.call.variables for key in one.results}
        made: dict[object, tuple[str, Array]] = {}
        for one in built:
            call = self._tracer.next_call(one.call.site._replace(key=f"{one.call.site.key} run"))
            inputs = dict(made[key] for key in one.inputs if key in made)
            results = {}
            for name, key in zip(one.call.variables or count(), one.results):
                array = array_of(fetched.get(key))
                if array and key not in made and loops.get(key, one) is one:
                    results[name] = array
                    made[key] = f"{call.site.key} {name}", array._replace(producer=call.number)
            if results and self._tracer.is_logged(call):
                self._tracer.log(call, inputs.items(), results.items())
        return {key: array.producer for key, (_, array) in made.items()}

    def _run(
        self, run: Any, executor: Any, program: Any, feed: Any, fetch: Any, *rest: Any, **named: Any
    ) -> Any:
        self._fetch_producers = []
        wanted = (
            list(fetch) if isinstance(fetch, (list, tuple)) else [] if fetch is None else [fetch]
        )
        graph = getattr(program, "_program", program) or paddle.static.default_main_program()
        is_plain = all(is_symbolic(one) or isinstance(one, str) for one in wanted)
        if not wanted or not is_plain or not hasattr(graph, "global_block"):
            return run(executor, program, feed, fetch, *rest, **named)
        built, values = self._plan(graph)
        keys = list(map(_identity, wanted))
        more = [key for key in values if key not in keys]
        results = run(
            executor, program, feed, wanted + [values[key] for key in more], *rest, **named
        )
        producers = self._log(built, dict(zip(keys + more, results)))
        self._fetch_producers = [producers.get(key, 0) for key in keys]
        return results[: len(wanted)]

    def _call_converted(self, function: Any, *args: Any, **kwargs: Any) -> Any:
        owner = getattr(function, "class_instance", None) or getattr(
            function, "_class_instance", None
        )
        key = (function, getattr(owner, "training", None))
        if key not in self._probes:
            self._probes[key] = _Probe(function, self._plan)
        probe = self._probes[key]
        result, (number, values) = self._call_ast(probe.converted, probe, list(args), kwargs)
        with _untraced():
            built, keys = probe.plans[number]
            producers = self._log(built, dict(zip(keys, values)))
            self._adopt(result, dict(zip(keys, values)), producers)
        return result

    def _adopt(self, result: Any, fetched: dict[object, Any], producers: dict[object, int]) -> None:
        """An output of the function is the last value in the graph that has its numbers."""
        for output in paddle.utils.flatten(result):
            array = array_of(output) if isinstance(output, paddle.Tensor) else None
            for key in reversed(producers) if array else ():
                twin = array_of(fetched[key])
                if array and twin and twin.numbers.tobytes() == array.numbers.tobytes():
                    self._tracer.set_producer(output, producers[key])
                    break

    def install(self) -> None:
        run = paddle.static.Executor.run
        self._call_ast = program_translator.ASTStaticFunction._perform_call

        @functools.wraps(run)
        def traced_run(
            executor: Any,
            program: Any = None,
            feed: Any = None,
            fetch_list: Any = None,
            *rest: Any,
            **named: Any,
        ) -> Any:
            with _untraced():
                return self._run(run, executor, program, feed, fetch_list, *rest, **named)

        def call_converted(function: Any, *args: Any, **kwargs: Any) -> Any:
            return self._call_converted(function, *args, **kwargs)

        def call_eagerly(function: Any, *args: Any, **kwargs: Any) -> Any:
            return function._call_dygraph_function(*args, **kwargs)

        paddle.static.Executor.run = traced_run
        program_translator.ASTStaticFunction._perform_call = call_converted
        # SOT has no place for a line's result, so its functions are traced as they are written.
        program_translator.SymbolicStaticFunction._perform_call = call_eagerly
