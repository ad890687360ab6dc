"""Paddle's own program converter, on programs of one op.

Up to 2.4, assign_value and set_value kept their numbers in a list for each dtype, such as
fp32_values. Now they have one list of Scalars, `values`. Loading a program upgrades it, and
legacy_format=True downgrades it. The op's entry in the version map says which form it is in.
"""

import unittest

import irmatrix
from paddle.base import core
from paddle.base.proto import framework_pb2 as proto

LISTS = {
    "bool_values": (proto.INTS, "ints"),
    "int32_values": (proto.INTS, "ints"),
    "int64_values": (proto.LONGS, "longs"),
    "fp32_values": (proto.FLOATS, "floats"),
    "fp64_values": (proto.FLOAT64S, "float64s"),
}
SCALARS = {
    bool: (proto.Scalar.BOOLEAN, "b"),
    int: (proto.Scalar.LONG, "i"),
    float: (proto.Scalar.FLOAT64, "r"),
}


def program(op_type, dtype, version, **lists):
    """The bytes of a program. With `version` None, the op has no entry in the version map."""
    message = proto.ProgramDesc()
    op = message.blocks.add(idx=0, parent_idx=-1).ops.add(type=op_type)
    op.attrs.add(name="dtype", type=proto.INT, i=proto.VarType.Type.Value(dtype))
    for name, numbers in lists.items():
        if name == "values":
            kind, field = SCALARS[type(numbers[0])]
            scalars = [proto.Scalar(type=kind, **{field: number}) for number in numbers]
            op.attrs.add(name=name, type=proto.SCALARS, scalars=scalars)
        else:
            kind, field = LISTS[name]
            op.attrs.add(name=name, type=kind, **{field: numbers})
    if version is not None:
        message.op_version_map.pair.add(op_name=op_type).op_version.version = version
    return message.SerializeToString()


def filled_lists(data):
    """The op's lists of numbers, without the empty ones."""
    fields = dict(SCALARS.values())
    found = {}
    for attribute in proto.ProgramDesc.FromString(data).blocks[0].ops[0].attrs:
        if attribute.name == "values":
            found["values"] = [getattr(scalar, fields[scalar.type]) for scalar in attribute.scalars]
        elif attribute.name in LISTS:
            found[attribute.name] = list(getattr(attribute, LISTS[attribute.name][1]))
    return {name: numbers for name, numbers in found.items() if numbers}


def upgraded(data):
    return core.ProgramDesc(data).serialize_to_string()


def downgraded(data):
    return core.ProgramDesc(data).serialize_to_string(legacy_format=True)


class ConverterCase(unittest.TestCase):
    def assert_upgrades(self, dtype, name, numbers):
        data = program(self.op, dtype, self.old_version, **{name: numbers})
        self.assertEqual(filled_lists(upgraded(data)), {"values": numbers})

    def assert_downgrades(self, dtype, name, numbers):
        data = program(self.op, dtype, self.old_version + 1, values=numbers)
        self.assertEqual(filled_lists(downgraded(data)), {name: numbers})


class SetValue(ConverterCase):
    op, old_version = "set_value", 3

    def test_upgrade_int64(self):
        self.assert_upgrades("INT64", "int64_values", [2**62 + 1, -1])

    def test_upgrade_float32(self):
        self.assert_upgrades("FP32", "fp32_values", [8.5, -2.0])

    def test_downgrade_bool(self):
        self.assert_downgrades("BOOL", "bool_values", [True, False])

    def test_downgrade_int32(self):
        self.assert_downgrades("INT32", "int32_values", [3, -4])

    def test_downgrade_float32(self):
        self.assert_downgrades("FP32", "fp32_values", [8.5, -2.0])

    def test_downgrade_float64(self):
        self.assert_downgrades("FP64", "fp64_values", [0.1, 1e300])

    def test_bools_survive_a_round_trip(self):
        data = program("set_value", "BOOL", 3, bool_values=[1, 0])
        self.assertEqual(filled_lists(downgraded(data)), {"bool_values": [1, 0]})


@irmatrix.disable(paddle="<3.0", reason="assign_value has no Scalars before Paddle 3")
class AssignValue(ConverterCase):
    op, old_version = "assign_value", 0

    def test_upgrade_int32(self):
        self.assert_upgrades("INT32", "int32_values", [3, -4])

    def test_upgrade_float32(self):
        self.assert_upgrades("FP32", "fp32_values", [8.5, -2.0])

    def test_upgrade_float64(self):
        self.assert_upgrades("FP64", "fp64_values", [0.1, 1e300])

    def test_downgrade_int32(self):
        self.assert_downgrades("INT32", "int32_values", [3, -4])

    def test_downgrade_int64(self):
        self.assert_downgrades("INT64", "int64_values", [2**62 + 1, -1])

    def test_downgrade_float32(self):
        self.assert_downgrades("FP32", "fp32_values", [8.5, -2.0])

    def test_downgrade_float64(self):
        self.assert_downgrades("FP64", "fp64_values", [0.1, 1e300])

    def test_an_empty_constant_survives_a_round_trip(self):
        data = program("assign_value", "FP32", 0, fp32_values=[])
        self.assertEqual(filled_lists(downgraded(data)), {})


class VersionMap(unittest.TestCase):
    """Whatever the map says, loading must leave the numbers where the kernel reads them."""

    def assert_loads(self, op, version, **lists):
        data = program(op, "FP32", version, **lists)
        self.assertEqual(filled_lists(upgraded(data)), {"values": [8.5]})

    def test_scalars_under_a_current_entry(self):
        self.assert_loads("set_value", 4, values=[8.5])

    def test_scalars_under_an_old_entry(self):
        self.assert_loads("set_value", 3, values=[8.5])

    def test_scalars_under_no_entry(self):
        self.assert_loads("set_value", None, values=[8.5])

    def test_scalars_of_set_value_grad_which_never_has_an_entry(self):
        self.assert_loads("set_value_grad", None, values=[8.5])

    def test_typed_list_under_a_current_entry(self):
        self.assert_loads("set_value", 4, fp32_values=[8.5])

    def test_typed_list_under_no_entry(self):
        self.assert_loads("set_value", None, fp32_values=[8.5])
