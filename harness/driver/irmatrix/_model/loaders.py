"""Paddle's four ways to load a model, called as a user would. Each returns what columns compare."""

from __future__ import annotations

import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Callable, NamedTuple

import numpy as np
import paddle

from .job import Arrays, Description

_SUFFIXES = {"legacy": ".pdmodel", "pir": ".json"}


def _is_inside(name: str) -> bool:
    return not os.path.isabs(name) and ".." not in name.split("/")


@contextmanager
def _linked(files: dict[str, str]) -> Iterator[str]:
    """A folder that holds these files, under these names, and nothing else."""
    with tempfile.TemporaryDirectory() as folder:
        for name, path in files.items():
            link = os.path.join(folder, name)
            os.makedirs(os.path.dirname(link), exist_ok=True)
            os.symlink(path, link)
        yield folder


@contextmanager
def _address(model: Description) -> Iterator[tuple[str, dict[str, str]]]:
    """The path and keywords that lead Paddle's Python loaders to these files and no others."""
    graph = model["path"]
    if model["params_storage"] == "separate":
        names = [param["name"] for param in model["params"]]
        variables = {name: os.path.join(os.path.dirname(graph), name) for name in names}
        present = {name: path for name, path in variables.items() if _is_inside(name)}
        with _linked({**present, "__model__": graph}) as folder:
            yield folder, {"model_filename": "__model__"}
        return
    prefix = os.path.splitext(graph)[0]
    files = {
        _SUFFIXES[model["format"]]: graph,
        ".pdiparams": model["params_path"],
        ".pdiparams.info": model["info_path"],
    }
    found = {
        suffix: prefix + suffix
        for suffix in ("", *_SUFFIXES.values(), *files)
        if os.path.exists(prefix + suffix)
    }
    files = {suffix: path for suffix, path in files.items() if path}
    if found == files:
        yield prefix, {}
        return
    # The files have other names, or the prefix also leads to something else.
    with _linked({"model" + suffix: path for suffix, path in files.items()}) as folder:
        yield os.path.join(folder, "model"), {}


def _arrays(outputs: Any) -> list[Any]:
    return [np.array(one) for one in (outputs if isinstance(outputs, (list, tuple)) else [outputs])]


def paddle_load(model: Description, inputs: Arrays) -> Any:
    """Digests, which spare copying the parameters; sorted, as the names depend on the mode."""
    paddle.disable_static()
    with _address(model) as (path, keywords):
        state = paddle.load(path, **keywords)
    if len(state) != len(model["params"]):
        raise AssertionError(f"paddle.load gave {len(state)} of {len(model['params'])} parameters")
    return sorted(hashlib.sha256(np.array(value).tobytes()).hexdigest() for value in state.values())


def jit_load(model: Description, inputs: Arrays) -> Any:
    paddle.disable_static()
    with _address(model) as (path, keywords):
        layer = paddle.jit.load(path, **keywords)
    layer.eval()
    return _arrays(layer(*map(paddle.to_tensor, inputs.values())))


@contextmanager
def static_model(model: Description) -> Iterator[tuple[Any, Any, Any]]:
    """An executor, the program and its outputs, in a scope of their own."""
    paddle.enable_static()
    executor = paddle.static.Executor(paddle.CPUPlace())
    with paddle.static.scope_guard(paddle.static.Scope()), _address(model) as (path, keywords):
        program, _, outputs = paddle.static.load_inference_model(path, executor, **keywords)
        yield executor, program, outputs


def load_inference_model(model: Description, inputs: Arrays) -> Any:
    with static_model(model) as (executor, program, outputs):
        return _arrays(executor.run(program, feed=inputs, fetch_list=outputs))


class Setting(NamedTuple):
    """A call on the predictor's Config."""

    method: str
    arguments: tuple[object, ...] = ()

    def code(self) -> str:
        return f"config.{self.method}({', '.join(map(repr, self.arguments))})"


def predictor(
    model: Description,
    inputs: Arrays,
    settings: tuple[Setting, ...] = (),
    prepare: Callable[[Any], None] | None = None,
    quiet: bool = True,
) -> Any:
    from paddle import inference

    paddle.disable_static()
    with _address(model) as (path, _):
        combined = (model["path"], model["params_path"] or "")
        config = inference.Config(*([path] if model["params_storage"] == "separate" else combined))
        if quiet:
            config.disable_glog_info()
        for setting in settings:
            getattr(config, setting.method)(*setting.arguments)
        running = inference.create_predictor(config)
    if prepare:
        prepare(running)
    for name, array in inputs.items():
        running.get_input_handle(name).copy_from_cpu(array)
    running.run()
    return [running.get_output_handle(name).copy_to_cpu() for name in running.get_output_names()]


LOADERS: dict[str, Callable[[Description, Arrays], Any]] = {
    "paddle.load": paddle_load,
    "jit.load": jit_load,
    "load_inference_model": load_inference_model,
    "predictor": predictor,
}
