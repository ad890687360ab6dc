"""A few lines of plain Paddle that show a difference."""

from __future__ import annotations

import re

from . import inputs
from .contrast import Difference
from .execute import Result, Variant, sources_of
from .recording import Sample

MAX_REAL_ELEMENTS = 2000


def is_small(sample: Sample) -> bool:
    return all(one.size <= inputs.MAX_LISTED for one in sample["arrays"])


def _sources(sample: Sample, variant: Variant) -> list[str]:
    if variant.stand_in:
        return sources_of(sample, variant)
    sources = [inputs.literal(one.load()) for one in sample["arrays"]]
    return [
        f"{source}.astype('int64')" if number in variant.widened else source
        for number, source in enumerate(sources)
    ]


def write(
    sample: Sample, variant: Variant, results: tuple[Result, Result], shown: Difference, seeds: bool
) -> str:
    sources = _sources(sample, variant)
    lines = list(variant.lines or sample["lines"])
    if shown.kind == "error" and results[1].failed_line >= 0:
        lines = lines[: results[1].failed_line + 1]
    text = ["import numpy as np", "import paddle", "", *["paddle.seed(0)"] * seeds]
    text += (re.sub(r"\b_A\[(\d+)\]", lambda one: sources[int(one[1])], line) for line in lines)
    aspect = results[0].aspects.get(shown.key) or results[1].aspects.get(shown.key)
    if aspect and aspect.kind == "gradient":
        text += results[0].backward or results[1].backward
    if aspect:
        text.append(f"print({aspect.expression})")
    sides = [side["text"] for side in shown.detail["sides"]] if shown.detail else []
    remark = shown.text[0].upper() + shown.text[1:]
    return "\n".join([*text, *(f"# {' '.join(line.split())}" for line in sides or [remark])])
