"""Turns a legacy model into PIR with Paddle's translator, and checks it in a PIR process."""

from __future__ import annotations

import os
import re
import tempfile
from typing import Any

import paddle

from .._base.versions import release
from .check import RANDOM, predictor_fault, reference_for
from .first_op import first_op
from .inputs import Inputs
from .job import Description, Job, KnownFailure
from .loaders import static_model
from .reference import Reference
from .runner import answer_command
from .runs import Run, RunFailed, call, outputs_of


def _replace_feeds(program: Any) -> None:
    """The translator keeps legacy feed ops, where PIR's loaders expect data ops."""
    block = program.global_block()
    feeds = [op for op in block.ops if op.name() == "pd_op.feed"]
    for feed in sorted(feeds, key=lambda op: op.attrs()["col"]):
        fed = feed.result(0)
        with paddle.static.program_guard(program):
            value = paddle.static.data(feed.attrs()["name"], fed.shape, fed.dtype)
        value.get_defining_op().move_before(feed)
        fed.replace_all_uses_with(value)
        block.remove_op(feed)


def _serialize(program: Any, path: str) -> None:
    """save_inference_model would rename the outputs. Paddle 3.0 takes the version first."""
    version = [1] if release(paddle.__version__)[:2] == (3, 0) else []
    paddle.base.core.serialize_pir_program(program, path, *version, True, False, True)


def _translate(run: Run, prefix: str) -> None:
    with static_model(run.model) as (executor, legacy, _), paddle.pir_utils.IrGuard():
        program = paddle.pir.translate_to_pir(legacy.desc)
        _replace_feeds(program)
        folder, name = os.path.split(prefix)
        os.makedirs(folder, exist_ok=True)
        _serialize(program, prefix + ".json")
        paddle.static.save_vars(executor, folder, program, filename=name + ".pdiparams")


def _op_text(legacy: Any, number: int, op: Any) -> str:
    reads = ", ".join(op.input_arg_names) or "no tensor"
    text = f"{op.type}, op {number}, which reads {reads} and makes {', '.join(op.output_arg_names)}"
    if not op.has_attr("sub_block"):
        return text
    inner = dict.fromkeys(one.type for one in legacy.block(op._block_attr_id("sub_block")).ops)
    return f"{text}. The fault may be in its block, which holds {', '.join(inner)}"


def _list_ops(run: Run) -> list[str]:
    with static_model(run.model) as (_, legacy, _):
        return [_op_text(legacy, *one) for one in enumerate(legacy.global_block().ops, 1)]


def _translate_start(run: Run, count: int) -> None:
    """Translates the first ops, and reads the result back."""
    with static_model(run.model) as (_, legacy, _), paddle.pir_utils.IrGuard():
        block = legacy.desc.block(0)
        if count < block.op_size():
            block._remove_op(count, block.op_size())
        with tempfile.TemporaryDirectory() as folder:
            path = os.path.join(folder, "start.json")
            _serialize(paddle.pir.translate_to_pir(legacy.desc), path)
            paddle.base.core.deserialize_pir_program(path, paddle.static.Program())


def _failing_op(legacy: Run, failure: RunFailed) -> str:
    def error_with(count: int) -> str | None:
        try:
            call(_translate_start, legacy, count)
        except RunFailed as error:
            return str(error)
        return None

    ops: list[str] = call(_list_ops, legacy)
    whole = error_with(len(ops))
    if not whole:
        named = re.search(r"\[operator < (\S+) > error\]", str(failure.__cause__))
        where = f"in the op {named[1]}" if named else "and Paddle does not name the op"
        return f"The graph translates, but the result fails as it runs, {where}."
    # A cut through control flow fails too, but with another error.
    good, bad = 0, len(ops)
    while bad - good > 1:
        middle = (good + bad) // 2
        good, bad = (good, middle) if error_with(middle) == whole else (middle, bad)
    return f"Paddle {paddle.__version__} cannot translate, save and read back {ops[bad - 1]}."


def _refusal(reference: Reference, text: str, summary: str, details: Any = None) -> KnownFailure:
    """The ways on are tried, since a predictor under PIR may go through the same translator."""
    cure = "Keep the legacy model, and load it with FLAGS_enable_pir_api=0, as was done here."
    if reference.agrees_with(reference.run.as_users_get_it()._replace(mode="pir")):
        cure = (
            "Keep the legacy model. Even under PIR, this Paddle's predictor gave the right outputs "
            "from Config(model_file, params_file)."
        )
    cause = {"id": "translation-fails", "summary": summary, "cure": cure}
    return KnownFailure([text, summary, f"Cure: {cure}"], cause, details)


def _translated(model: Description, prefix: str) -> Description:
    return {
        **model,
        "format": "pir",
        "path": prefix + ".json",
        "params_storage": "combined",
        "params_path": prefix + ".pdiparams" if model["params"] else None,
        "info_path": None,
    }


def _verify(reference: Reference, prefix: str) -> Description:
    """Raises if the result is wrong, or says whether it was `compared`, with any `warning`."""
    model = _translated(reference.run.model, prefix)
    run = Run(
        "the PIR model", model, reference.run.inputs, loader="load_inference_model", mode="pir"
    )
    try:
        # Each in a process of its own: the translation leaves this one's mode, and the check must
        # not find the parameters in memory.
        call(_translate, reference.run, prefix)
        mismatches = reference.compare(run, outputs_of(run))
    except RunFailed as failure:
        summary = _failing_op(reference.run, failure)
        raise _refusal(reference, str(failure), summary) from failure.__cause__
    if mismatches and reference.is_random():
        return {"uncompared": RANDOM}
    if mismatches:
        found = first_op(reference, run, mismatches[0])
        raise _refusal(
            reference, mismatches[0].text, found.text or mismatches[0].text, found.details
        )
    answer: Description = {"uncompared": reference.why_blank() if reference.is_blank() else None}
    fault = predictor_fault(reference, run)
    if fault:
        answer["warning"] = {**(fault.cause or {}), "found": fault.found}
    return answer


def run_case(job: Job, _: str) -> None:
    if release(paddle.__version__) < (3, 0):
        raise AssertionError(f"Paddle {paddle.__version__} cannot write PIR; use Paddle 3")
    model = job.models[0]
    reference = reference_for(
        job, Run("the legacy model", model, Inputs(model["inputs"], job.seed))
    )
    answer_command(**_verify(reference, str(job.folder / "pir/model")))
