"""One call of an API, and its text in a case."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

import numpy

AS_GIVEN, FROM_A_TEMPLATE = "as given", "from a template"  # the labels of unvaried calls
_MAX_LISTED = 256
_INPUT = re.compile(r"(x\d+)(?:_leaf)? = paddle\.to_tensor\(_A\[(\d+)\]\)(\.as_strided.*)?")
# The case's own recording has these again.
_DROPPED = re.compile(r"x\d+(_leaf)?\.stop_gradient = |x\d+ = x\d+_leaf\.|layer\.set_state_dict\(")


class Call(NamedTuple):
    api: str
    inputs: dict[str, Any]  # the numbers of each tensor, by its name
    lines: tuple[str, ...]  # they leave the result in `y`
    label: str = AS_GIVEN
    is_strided: bool = False
    has_gradients: bool = True

    @property
    def is_in_place(self) -> bool:
        return bool(re.search(r"[a-z\d]_$|\.__setitem__$|\.set_value$", self.api))


def stem_of(api: str) -> str:
    """What a function, its method and their in-place forms have in common."""
    return api.rpartition(".")[2].rstrip("_")


def text_of(array: Any) -> str:
    """Source for the array. A large one is replaced by drawn numbers of the same range."""
    dtype = f'"{array.dtype.name}"'
    if array.size > _MAX_LISTED:
        low, high = (float(one) for one in (array.real.min(), array.real.max()))
        return f"drawn({list(array.shape)}, {low:.3g}, {high:.3g}, {dtype})"
    if not array.size:
        return f"np.zeros({list(array.shape)}, {dtype})"
    if array.dtype.kind in "fc" and 1e-3 < numpy.abs(array).max() < 1e6:
        array = array.astype(numpy.promote_types(array.dtype, "float64")).round(4)
    return f"np.array({array.tolist()}, {dtype})".replace("nanj", "nan * 1j")


def from_sample(sample: Any) -> Call | None:
    """None if it is no call that a case could make again."""
    arrays = [one.load() for one in sample["arrays"]]
    inputs, lines = {}, []
    for line in sample["lines"]:
        given = _INPUT.fullmatch(line)
        if given and given[3] or line.startswith("paddle.set_default_dtype"):
            return None
        if given:
            inputs[given[1]] = arrays[int(given[2])]
        elif not _DROPPED.match(line):
            line = re.sub(r"(?<=ParamAttr\()name='\w+',? ?", "", line)  # it could be used only once
            lines.append(re.sub(r"_A\[(\d+)\]", lambda one: text_of(arrays[int(one[1])]), line))
    is_member = "." not in sample["name"]
    return Call(sample["uses"][-1].name if is_member else sample["name"], inputs, tuple(lines))


def input_texts(call: Call) -> dict[str, str]:
    options = ", is_strided=True" * call.is_strided
    options += ", has_gradient=False" * (not call.has_gradients)
    return {name: f"Input({text_of(array)}{options})" for name, array in call.inputs.items()}


def eager_lines(call: Call) -> list[str]:
    lines = [f"{name} = {text}.tensor()" for name, text in input_texts(call).items()]
    if call.is_in_place and lines:
        lines[0] += ".clone()"  # a leaf cannot be changed in place
    return "\n".join([*lines, *call.lines]).splitlines()


def graph_lines(call: Call, name: str) -> list[str]:
    """A class for matrix_support's checks. Its `build` makes what `call` needs beside tensors."""
    *setup, last = call.lines
    made = "layer" if setup else "None"
    return [
        f"class {name}:",
        f"    inputs = [{', '.join(input_texts(call).values())}]",
        "    def build():",
        *(f"        {line}" for line in (*setup, f"return {made}")),
        f"    def call({', '.join(['layer', *call.inputs])}):",
        f"        return {last.removeprefix('y = ')}  # {call.label}",
    ]


def fits_a_graph(call: Call) -> bool:
    *setup, last = call.lines
    is_set_up = all(re.match(r"(layer|part\d+)\b", line) for line in setup)
    uses_inputs = any(re.search(r"\bx\d+\b", line) for line in setup)
    return is_set_up and not uses_inputs and not call.is_in_place and last.startswith("y = ")
