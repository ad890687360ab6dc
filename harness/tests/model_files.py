"""Saved models for the tests and the benchmark of `irmatrix model`."""

import json
import math
import resource
import struct
import subprocess
from functools import lru_cache
from pathlib import Path

from project import CHECKOUT, environment, paddle_python

MODELS = CHECKOUT / "cases/models"
SHARED_MODELS = CHECKOUT.parent / "shared/models"

# VarType number, PIR element type, struct letter
DTYPES = {"float16": (4, "f16", "e"), "float32": (5, "f32", "f"), "int64": (3, "i64", "q")}


def varint(number):
    low, rest = number & 127, number >> 7
    return bytes([low | 128]) + varint(rest) if rest else bytes([low])


def record_header(dtype, shape):
    layout = bytes([8, DTYPES[dtype][0]]) + b"".join(b"\x10" + varint(size) for size in shape)
    return bytes(16) + struct.pack("<i", len(layout)) + layout


def write_pir_model(prefix, params):
    """`params` is {name: (dtype, shape, values)}. Further elements are a hole of zeros."""
    ops = [
        {
            "#": "p",
            "A": [0, 1, 1, name],
            "O": {"TT": {"#": "0.t_dtensor", "D": [{"#": f"0.t_{DTYPES[dtype][1]}"}, shape]}},
        }
        for name, (dtype, shape, _) in params.items()
    ]
    program = {"regions": [{"blocks": [{"ops": ops}]}]}
    graph = {"base_code": {"magic": "pir", "version": 1}, "program": program}
    prefix.with_suffix(".json").write_text(json.dumps(graph))
    with prefix.with_suffix(".pdiparams").open("wb") as file:
        for _, (dtype, shape, values) in sorted(params.items()):
            letter = DTYPES[dtype][2]
            file.write(
                record_header(dtype, shape) + struct.pack(f"<{len(values)}{letter}", *values)
            )
            file.seek((math.prod(shape) - len(values)) * struct.calcsize(letter), 1)
        file.truncate()


def capped(kind, megabytes):
    """Options that start a process under this resource limit."""
    limit = int(megabytes * (1 << 20))
    return {"preexec_fn": lambda: resource.setrlimit(kind, (limit, limit))}


def inspect(project, *arguments, status=0):
    return json.loads(project.irmatrix("model", "inspect", "--json", *arguments, status=status).out)


def finding(description, wanted):
    """The message and cure of each finding with this id, as one text."""
    return " ".join(
        f"{one['message']} {one['cure']}" for one in description["findings"] if one["id"] == wanted
    )


def scale_weight(description, name, factor):
    """Multiplies a float32 parameter in the files that this output of `inspect` describes."""
    separate = description["params_storage"] == "separate"
    path = (
        Path(description["path"]).with_name(name) if separate else Path(description["params_path"])
    )
    stored, end = bytearray(path.read_bytes()), 0
    for param in description["params"]:
        if separate and param["name"] != name:
            continue
        start = end + 20 + struct.unpack_from("<i", stored, end + 16)[0]
        count = math.prod(param["shape"])
        end = start + 4 * count
        if param["name"] == name:
            values = struct.unpack_from(f"<{count}f", stored, start)
            struct.pack_into(f"<{count}f", stored, start, *(factor * value for value in values))
    path.write_bytes(stored)


@lru_cache(maxsize=3)  # a server ends when its input is closed
def script_server(version, pir):
    flags = ["enable_pir_api", "enable_pir_in_executor", "enable_pir_with_pt_in_dy2st"]
    return subprocess.Popen(
        [paddle_python(version), Path(__file__).with_name("script_server.py")],
        env=environment(**{f"FLAGS_{flag}": pir for flag in flags}),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def run_script(script, folder, version, *arguments, pir="0"):
    """Runs a script of this folder under a Paddle, and returns the JSON that it prints last."""
    server = script_server(version, pir)
    words = [folder, Path(__file__).parent / script, *arguments]
    print(json.dumps([*map(str, words)]), file=server.stdin, flush=True)
    status, out, err = json.loads(server.stdout.readline())
    assert status == 0, err
    return json.loads(out.splitlines()[-1])


def save_graphs(folder, version, kind, names):
    """Saves these of model_graphs.py in the folder `legacy` or `pir`."""
    paths = [f"{kind}/{name}" for name in names.split()]
    pir = str(int(kind == "pir"))
    assert run_script("model_graphs.py", folder, version, "save", *paths, pir=pir) == paths
