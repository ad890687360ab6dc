"""Saves random checkpoints with real Paddle, and prints the entries that each one must have."""

import collections
import hashlib
import json
import random
import sys

import numpy
import paddle
from paddle.framework import io_utils

DTYPES = "bool uint8 int8 int16 int32 int64 float16 bfloat16 float32 float64 complex64 complex128"
choices = random.Random(26)


def slice_small_arrays():
    """Paddle's own function, with 200 bytes for its limit of 1 GiB."""
    code = io_utils._unpack_saved_dict.__code__
    assert 2**30 - 1 in code.co_consts
    constants = tuple(200 if one == 2**30 - 1 else one for one in code.co_consts)
    io_utils._unpack_saved_dict.__code__ = code.replace(co_consts=constants)


def entry(array, dtype=None):
    little = array.astype(array.dtype.newbyteorder("<"))
    digest = hashlib.sha256(little.tobytes(order="C")).hexdigest()
    return [dtype or array.dtype.name, list(array.shape), digest]


def array_of(dtype, least_rank=0):
    shape = [choices.choice([0, 1, 2, 3, 3, 7, 7]) for _ in range(choices.randint(least_rank, 3))]
    numbers = numpy.random.RandomState(choices.getrandbits(32)).uniform(0, 100, shape)
    return numpy.asarray(numbers).astype(dtype)


def tensor(name, entries):
    dtype = choices.choice(DTYPES.split())
    made = paddle.to_tensor(array_of("uint16" if dtype == "bfloat16" else dtype))
    entries[name] = entry(made.numpy(), dtype)
    return made


def array(name, entries):
    made = array_of(choices.choice(["<f4", ">f8", ">c8", "u4", "i8"]))
    made = made.T if choices.random() < 0.5 else made
    entries[name] = entry(made)
    return made


def plain(name, entries):
    numbers = [True, 7, -70000, 2**40, -(2**63), 0.1, [1, 2.5], (3, -4), numpy.float32(1.5)]
    made = choices.choice([*numbers, None, "naïve"])
    is_text = made is None or isinstance(made, str)
    entries[name] = repr(made) if is_text else entry(numpy.array(made))
    return made


def state_dict(name, entries, value=tensor):
    keys = choices.sample(["fc.weight", "fc.bias", "层", "bn._mean"], choices.randint(1, 4))
    kind = choices.choice([dict, collections.OrderedDict])
    return kind((key, value(f"{name}/{key}".lstrip("/"), entries)) for key in keys)


def nested(name, entries):
    kind = choices.choice([tensor, array, plain] + [dict, list, tuple] * (len(name) < 20))
    if kind is dict:
        return state_dict(name, entries, nested)
    if kind in (list, tuple):
        return kind([tensor(f"{name}[0]", entries), nested(f"{name}[1]", entries)])
    return kind(name, entries)


def checkpoints():
    for number in range(60):
        entries = {}
        value = (nested if number % 2 else state_dict)("", entries)
        paddle.save(value, f"{number}.pdparams", protocol=2 + number % 3)
        yield f"{number}.pdparams", entries
    for name, save in [
        ("binary.pdtensor", lambda one, path: paddle.save(one, path, use_binary_format=True)),
        ("dense.pdtensor", lambda one, path: paddle.save(one.value().get_tensor(), path)),
    ]:
        whole = paddle.rand([2, 3])
        save(whole, name)
        yield name, {"": entry(whole.numpy())}
    for number in range(6):
        entries = {}
        numpy.save(f"{number}.npy", array("", entries))
        yield f"{number}.npy", entries
    entries = {}
    numpy.savez("all.npz", **state_dict("", entries, array))
    yield "all.npz", entries
    if not paddle.__version__.startswith("2."):
        state = paddle.nn.Linear(3, 2).state_dict()
        paddle.save(dict(state), "net.safetensors", safetensors=True)
        yield "net.safetensors", {key: entry(one.numpy()) for key, one in state.items()}


def trained():
    """The same numbers on each Paddle."""
    net = paddle.nn.Linear(3, 2)
    net.weight.set_value(numpy.arange(6, dtype="float32").reshape(3, 2))
    rate = paddle.optimizer.lr.StepDecay(0.5, 10)
    optimizer = paddle.optimizer.Adam(rate, parameters=net.parameters())
    net(paddle.ones([1, 3])).sum().backward()
    optimizer.step()
    paddle.save(net.state_dict(), "net.pdparams")
    paddle.save(optimizer.state_dict(), "net.pdopt")
    paddle.jit.save(net, "export/net", [paddle.static.InputSpec([None, 3])])


if __name__ == "__main__":
    trained()
    slice_small_arrays()
    json.dump(dict(checkpoints()), sys.stdout)
