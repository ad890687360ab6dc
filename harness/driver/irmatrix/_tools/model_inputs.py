"""Checks --shape and --input against some models, without Paddle or the arrays' elements."""

from __future__ import annotations

import importlib
import math
import os
import re
import zipfile
from collections.abc import Iterator
from typing import IO, Any, TypedDict

from .._model.job import Given, Tensor, input_named


class Question(TypedDict):
    shapes: list[str]
    files: list[str]
    inputs: list[list[Tensor]]  # of each model


class Refused(Exception):
    """Its text is for the user."""


def _shape(word: str) -> Given:
    name, _, text = word.rpartition("=")
    sizes = [size.strip() for size in re.split("[,x]", text)] if text else []
    for size in sizes:
        if not size.isdecimal() or int(size) >= 1 << 31:
            raise Refused(f"--shape {word}: '{size}' is not a size; write it as in x=1,3,48,192")
    return {"option": f"--shape {word}", "name": name, "shape": [*map(int, sizes)]}


def _header(stream: IO[bytes]) -> tuple[list[int], Any]:
    npy = importlib.import_module("numpy.lib.format")
    major, _ = npy.read_magic(stream)
    read_header = npy.read_array_header_1_0 if major == 1 else npy.read_array_header_2_0
    shape, _, dtype = read_header(stream)
    start = stream.tell()
    if not dtype.hasobject and stream.seek(0, 2) - start < dtype.itemsize * math.prod(shape):
        raise ValueError("it is cut short")
    return list(shape), dtype


def _headers(path: str) -> dict[str, tuple[list[int], Any]]:
    """By key; that of a .npy file is ""."""
    try:
        with open(path, "rb") as file:
            if file.read(2) != b"PK":
                file.seek(0)
                return {"": _header(file)}
            archive = zipfile.ZipFile(file)
            return {
                one.removesuffix(".npy"): _header(archive.open(one)) for one in archive.namelist()
            }
    except OSError as error:
        reason = error.strerror
    except (ValueError, EOFError, zipfile.BadZipFile) as error:
        reason = (
            f"it is no sound .npy or .npz file ({error}); write it with numpy.save or numpy.savez"
        )
    raise Refused(f"--input: cannot read {path}: {reason}")


def _arrays(word: str) -> Iterator[Given]:
    is_named = "=" in word and not os.path.exists(word)  # a path may hold an equals sign too
    name, path = word.split("=", 1) if is_named else ("", word)
    headers = _headers(path)
    if not headers:
        raise Refused(f"--input: cannot read {path}: it holds no array")
    if name and len(headers) > 1:
        if name not in headers:
            raise Refused(
                f"--input {word}: that file has several arrays, and none is called {name}"
            )
        headers = {name: headers[name]}
    goes_by_key = not name and [*headers] not in ([""], ["arr_0"])
    for key, (shape, dtype) in headers.items():
        option = f"the array {key} of --input {word}" if goes_by_key else f"--input {word}"
        if dtype.kind not in "biufc":
            cure = "save a numeric array"
            raise Refused(
                f"{option} holds {dtype.name}, not numbers, and is never unpickled; {cure}"
            )
        yield {
            "option": option,
            "name": key if goes_by_key else name,
            "shape": shape,
            "dtype": dtype.name,
            "source": {"file": os.path.abspath(path), "key": key},
        }


def _breadth(dtype: str) -> int:
    """An array is converted to the input's dtype, but never from fractions to integers."""
    return 2 if dtype.startswith(("complex", "unknown")) else int("float" in dtype)


def _check(given: Given, models: list[list[Tensor]]) -> None:
    tensors = [tensor for inputs in models if (tensor := input_named(inputs, given["name"]))]
    if not tensors:
        raise Refused(f"{given['option']} names no input; 'irmatrix model inspect' lists them")
    shape, dtype = given["shape"], given.get("dtype", "")
    for tensor in tensors:
        sizes = tensor["shape"]
        fits = len(sizes) == len(shape) and all(a < 0 or a == b for a, b in zip(sizes, shape))
        if not fits or _breadth(dtype) > _breadth(tensor["dtype"]):
            held = f", which is {dtype} {shape}," if dtype else ""
            wanted = f"the input {tensor['name']}, which is {tensor['dtype']} {sizes}"
            raise Refused(f"{given['option']}{held} does not fit {wanted}")


def check_inputs(question: Question) -> list[Given] | str:
    """What the options give, or why they are refused."""
    try:
        given = [*map(_shape, question["shapes"])]
        given += [array for word in question["files"] for array in _arrays(word)]
        for one in given:
            _check(one, question["inputs"])
    except Refused as refusal:
        return str(refusal)
    return given
