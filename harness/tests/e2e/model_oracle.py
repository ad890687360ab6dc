"""The halves of test_model_paddle.py that need Paddle: `python model_oracle.py FUNCTION ARGS...`.

Each function prints its result as JSON. They run under legacy IR unless they say otherwise.
"""

import hashlib
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import paddle
from paddle.base import core
from paddle.base.proto import framework_pb2 as pb

VAR_TYPES = {
    "bool": 0, "int16": 1, "int32": 2, "int64": 3, "float16": 4, "float32": 5, "float64": 6,
    "uint8": 20, "int8": 21, "bfloat16": 22, "complex64": 23, "complex128": 24,
}  # fmt: skip
LIST_TYPES = {
    "bool_values": pb.INTS, "int8_values": pb.INTS, "int32_values": pb.INTS,
    "int64_values": pb.LONGS, "fp16_values": pb.FLOATS, "fp32_values": pb.FLOATS,
    "fp64_values": pb.FLOAT64S,
}  # fmt: skip
FIELDS = {pb.INTS: "ints", pb.LONGS: "longs", pb.FLOATS: "floats", pb.FLOAT64S: "float64s"}
LIST_VERSIONS = {"assign_value": 0, "set_value": 3, "set_value_grad": 0}


def random_values(random, dtype):
    if dtype == "bool":
        return [bool(bit) for bit in random.randint(0, 2, 5)]
    if "int" in dtype:
        limits = np.iinfo(dtype)
        return [limits.min, limits.max, *random.randint(limits.min, limits.max, 4, dtype).tolist()]
    if "complex" in dtype:
        return [complex(*random.randn(2))]
    width = "float16" if dtype == "bfloat16" else dtype
    return [np.nan, np.inf, -np.inf, -0.0, *random.randn(4).astype(width).tolist()]


def add_scalar(attribute, value):
    if isinstance(value, complex):
        attribute.scalars.add(type=pb.Scalar.COMPLEX128, c=pb.Complex(r=value.real, i=value.imag))
    elif isinstance(value, bool):
        attribute.scalars.add(type=pb.Scalar.BOOLEAN, b=value)
    elif isinstance(value, int):
        attribute.scalars.add(type=pb.Scalar.LONG, i=value)
    else:
        attribute.scalars.add(type=pb.Scalar.FLOAT64, r=value)


def generate(random, op_type, dtype, attribute_name):
    """A program with the op in a block, a sub-block and a sub-block of that."""
    program = pb.ProgramDesc()
    entry = program.op_version_map.pair.add(op_name=op_type)
    entry.op_version.version = LIST_VERSIONS[op_type] + (attribute_name == "values")
    for index in range(3):
        op = program.blocks.add(idx=index, parent_idx=index - 1).ops.add(type=op_type)
        op.attrs.add(name="dtype", type=pb.INT, i=VAR_TYPES[dtype])
        attribute = op.attrs.add(
            name=attribute_name, type=LIST_TYPES.get(attribute_name, pb.SCALARS)
        )
        for value in random_values(random, dtype):
            if attribute_name == "values":
                add_scalar(attribute, value)
            else:
                getattr(attribute, FIELDS[attribute.type]).append(
                    value + 0 if dtype == "bool" else value
                )
    return program.SerializeToString()


def constants(data):
    """For each op, its value attributes: {name: [type, elements as text]}."""

    def elements(attribute):
        if attribute.type == pb.SCALARS:
            return [
                repr((scalar.type, scalar.b, scalar.i, scalar.r)) for scalar in attribute.scalars
            ]
        return [repr(value) for value in getattr(attribute, FIELDS[attribute.type])]

    return [
        {one.name: [one.type, elements(one)] for one in op.attrs if one.name.endswith("values")}
        for block in pb.ProgramDesc.FromString(data).blocks
        for op in block.ops
    ]


def both_converters(irmatrix, data, target):
    Path("in.pdmodel").write_bytes(data)
    command = [irmatrix, "model", "convert", "in", "--to", target, "-o", "out"]
    refused = subprocess.run(command, capture_output=True).returncode == 2
    if refused:
        subprocess.run([*command, "--allow-lossy"], capture_output=True, check=True)
    try:
        theirs = constants(core.ProgramDesc(data).serialize_to_string(target == "no-scalar"))
    except RuntimeError:
        theirs = None
    return {
        "ours": constants(Path("out.pdmodel").read_bytes()),
        "theirs": theirs,
        "refused": refused,
    }


def convert_generated(irmatrix):
    random = np.random.RandomState(3)
    results = []
    for op_type in LIST_VERSIONS:
        for dtype in VAR_TYPES:
            own_list = dtype.replace("float", "fp") + "_values"
            trials = [("no-scalar", "values")]
            absent = "fp16_values" if op_type == "assign_value" else "int8_values"
            if own_list in LIST_TYPES and own_list != absent:
                trials.append(("scalar", own_list))
            for target, source in trials:
                outcome = both_converters(
                    irmatrix, generate(random, op_type, dtype, source), target
                )
                results.append({"op": op_type, "dtype": dtype, "to": target, **outcome})
    return results


def save_constants(*dtypes):
    """Saves DTYPE.pdmodel, which adds [3, 5] to its input and then sets element 0 to 7."""
    paddle.enable_static()
    for dtype in dtypes:
        program = paddle.static.Program()
        with paddle.static.program_guard(program):
            x = paddle.static.data("x", [2], dtype)
            constant = program.global_block().create_var(name="constant", shape=[2], dtype=dtype)
            paddle.nn.initializer.Assign(np.array([3, 5], dtype))(constant, constant.block)
            y = paddle.static.setitem(x + constant, 0, 7)
        executor = paddle.static.Executor(paddle.CPUPlace())
        paddle.static.save_inference_model(f"./{dtype}", [x], [y], executor, program=program)


def run(*prefixes):
    """Each model's output for an input of ones, or "fails"."""
    paddle.enable_static()
    executor = paddle.static.Executor(paddle.CPUPlace())
    outputs = {}
    for prefix in prefixes:
        program, _, fetched = paddle.static.load_inference_model(f"./{prefix}", executor)
        ones = np.ones(2, Path(prefix).name)
        try:
            outputs[prefix] = executor.run(program, {"x": ones}, fetched)[0].tolist()
        except (RuntimeError, ValueError):
            outputs[prefix] = "fails"
    return outputs


def loaded_parameters(*graphs):
    """For each graph, what Paddle's load puts into the scope. Runs under either IR."""
    paddle.enable_static()
    executor = paddle.static.Executor(paddle.CPUPlace())
    models = []
    for graph in map(Path, graphs):
        old = graph.name == "__model__"
        scope = paddle.static.Scope()
        with paddle.static.scope_guard(scope):
            program, _, _ = paddle.static.load_inference_model(
                str(graph.parent if old else graph.with_suffix("")),
                executor,
                **({"model_filename": graph.name} if old else {}),
            )
        if graph.suffix == ".json":
            names = [value.name for value in program.global_block().all_parameters()]
        else:
            names = [v.name for v in program.list_vars() if paddle.static.io.is_persistable(v)]
        arrays = {name: np.array(scope.find_var(name).get_tensor()) for name in names}
        models.append(
            {
                name: [array.dtype.name, array.shape, hashlib.sha256(array.tobytes()).hexdigest()]
                for name, array in arrays.items()
            }
        )
    return models


def same_messages(*paths):
    """Whether pairs of files parse to one message, but for the versions."""
    programs = [pb.ProgramDesc.FromString(Path(path).read_bytes()) for path in paths]
    for program in programs:
        program.ClearField("version")
        program.ClearField("op_version_map")
    written = [program.SerializeToString() for program in programs]
    return [first == second for first, second in zip(written[::2], written[1::2])]


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
