"""Records a summary of each tensor that the predictor's ops make, through its hooks."""

from __future__ import annotations

import re
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import paddle

from .job import Arrays, Description
from .loaders import Setting, predictor
from .reference import as_numbers, largest_size
from .runs import NO_OPTIMISATION, Run, pack

_BLOCKS = 1024
_MAX_TENSORS = 30_000
# PIR runs these even without optimisation. They would hide the ops that read parameters.
_ALWAYS_ON = ("constant_folding_pass", "inplace_pass")


def _summarise(array: Any, unordered: bool) -> Any:
    """Up to _BLOCKS means. Sorting hides the layout in which oneDNN keeps a tensor."""
    flat = array.reshape(-1)
    flat = np.abs(flat) if flat.dtype.kind == "c" else flat
    flat = np.sort(flat) if unordered else flat
    if flat.size <= _BLOCKS:
        return flat.astype("float64")
    edges = np.arange(_BLOCKS + 1) * flat.size // _BLOCKS
    with np.errstate(all="ignore"):
        return np.add.reduceat(flat, edges[:-1], dtype="float64") / np.diff(edges)


def _numbers(tensor: Any) -> Any:
    if not tensor._is_initialized():
        return None
    return as_numbers(tensor.numpy(), str(tensor.dtype).rpartition(".")[2].lower())


def _variable_number(name: str) -> int | None:
    match = re.search(r"_inner_var_(\d+)$", name)
    return int(match[1]) if match else None


def _legacy_inputs(model: Description) -> dict[str, list[list[str]]]:
    """For each variable, the inputs of each op that writes it."""
    program = paddle.base.core.ProgramDesc(Path(model["path"]).read_bytes())
    writers = defaultdict(list)
    for block in map(program.block, range(program.num_blocks())):
        for op in map(block.op, range(block.op_size())):
            for name in op.output_arg_names():
                writers[name].append(op.input_arg_names())
    return writers


class Tracer:
    def __init__(self, model: Description, arrays: Arrays, unordered: bool, keep: int) -> None:
        self.tensors: list[Description] = []
        self.summaries: list[bytes] = []
        self.kept: Any = None  # the whole of the tensor at the place `keep`
        self._model, self._arrays, self._unordered, self._keep = model, arrays, unordered, keep
        self._params = {param["name"]: param for param in model["params"]}
        self._latest: dict[str, int] = {}
        self._writers: dict[str, list[list[str]]] = {}
        self._number = 0
        self._op: Description = {"hook_name": None, "has_output": True}
        # PIR shows no list to a hook. These make one from tensors, or tensors from one.
        self._combined: list[int] = []
        self._splits: list[Description] = []
        self._last_variable = 0

    def attach(self, running: Any) -> None:
        if hasattr(running, "register_input_hook"):
            running.register_input_hook(self._on_input)
        else:
            self._writers = _legacy_inputs(self._model)
        running.register_output_hook(self._on_output)

    def _add(self, name: str, array: Any, **fields: object) -> None:
        if len(self.tensors) >= _MAX_TENSORS:
            raise RuntimeError(f"the model makes more than {_MAX_TENSORS} tensors in one run")
        summary = _summarise(array, self._unordered)
        if len(self.tensors) == self._keep:
            self.kept = pack(array)
        self._latest[name] = len(self.tensors)
        self.summaries.append(summary.tobytes())
        self.tensors.append(
            {
                "name": None if _variable_number(name) is not None else name,
                "count": array.size,
                "length": summary.size,
                "scale": largest_size(summary),
                "real": array.dtype.kind in "fc",
                **fields,
            }
        )

    def _add_result(self, op: Description, name: str, array: Any) -> None:
        fields = {key: op[key] for key in ("op", "number", "inputs")}
        self._add(name, array, **fields)

    def _place_of(self, name: str) -> int | None:
        """A parameter is read from its file, since passes change the copy in memory."""
        if name not in self._latest and name in self._arrays:
            self._add(name, self._arrays[name], role="input")
        elif name not in self._latest and "file" in self._params.get(name, {}):
            param = self._params[name]
            dtype = "uint16" if param["dtype"] == "bfloat16" else param["dtype"]
            if not dtype.startswith("float8"):
                count = param["bytes"] // np.dtype(dtype).itemsize
                stored = np.fromfile(param["file"], dtype, count, offset=param["offset"])
                self._add(name, as_numbers(stored, param["dtype"]), role="parameter")
        return self._latest.get(name)

    def _begin(self, hook_name: str) -> None:
        ended = self._op
        if not ended["has_output"] and "combine" in ended["op"]:
            self._combined += ended["inputs"]
        elif not ended["has_output"]:
            self._splits.append({**ended, "after": self._last_variable})
        self._number += 1
        op = hook_name.partition(":")[0]
        self._op = {"hook_name": hook_name, "op": op, "number": self._number, "has_output": False}
        self._op["inputs"] = []
        if "combine" not in op and not op.startswith("pd_op.full"):
            self._op["inputs"], self._combined = self._combined, []

    def _on_input(self, hook_name: str, name: str, tensor: Any) -> None:
        if hook_name != self._op["hook_name"] or self._op["has_output"]:
            self._begin(hook_name)
        variable = _variable_number(name)
        if name not in self._latest and variable is not None:
            splits = [op for op in self._splits if op["after"] < variable]
            array = _numbers(tensor)
            if splits and array is not None:
                self._add_result(splits[-1], name, array)
        place = self._place_of(name)
        if place is not None and place not in self._op["inputs"]:
            self._op["inputs"].append(place)

    def _declared_inputs(self, name: str, seen: set[str]) -> list[int]:
        """For Paddle 2, which has no hook for inputs. A name that was never made was fused away."""
        places = []
        writers = self._writers.get(name, [[]])
        for source in writers.pop(0) if len(writers) > 1 else writers[0]:
            place = self._place_of(source)
            if place is not None:
                places.append(place)
            elif source not in seen:
                seen.add(source)
                places += self._declared_inputs(source, seen)
        return list(dict.fromkeys(places))

    def _on_output(self, hook_name: str, name: str, tensor: Any) -> None:
        inputs = self._declared_inputs(name, {name}) if self._writers else self._op.get("inputs")
        if hook_name != self._op["hook_name"] or inputs != self._op["inputs"]:
            self._begin(hook_name)
        if self._writers:
            self._op["inputs"] = inputs
        self._op["has_output"] = True
        self._last_variable = max(self._last_variable, _variable_number(name) or 0)
        array = _numbers(tensor)
        if array is not None:
            self._add_result(self._op, name, array)

    def place_of_output(self, output: Any, name: str) -> int | None:
        summary = _summarise(output, self._unordered).tobytes()
        places = (at for at in reversed(range(len(self.tensors))) if self.summaries[at] == summary)
        return self._latest[name] if name in self._latest else next(places, None)


def trace(run: Run, output: int, unordered: bool, keep: int = -1) -> Description:
    """The `tensors`, their `summaries` and the place of that `output`; or the `kept` tensor."""
    paddle.seed(1)
    arrays = run.inputs.arrays(run.model)
    tracer = Tracer(run.model, arrays, unordered, keep)
    settings = run.settings
    if NO_OPTIMISATION in settings:
        settings += tuple(Setting("delete_pass", (name,)) for name in _ALWAYS_ON)
    outputs = predictor(run.model, arrays, settings, prepare=tracer.attach)
    if keep >= 0:
        return {"kept": tracer.kept}
    declared = run.model["outputs"][output]
    place = tracer.place_of_output(as_numbers(outputs[output], declared["dtype"]), declared["name"])
    return {"tensors": tracer.tensors, "summaries": tracer.summaries, "output": place}
