import numpy as np
import paddle
import paddle.nn.functional as F
from paddle.base.layer_helper import LayerHelper
from support import ROW, export, fetch, start, static_graph


def test_value_desc():
    with static_graph() as (_, x):
        assert list(x.desc.shape()) == [1, 2]  # site


def test_value_desc_cured():
    with static_graph() as (_, x):
        assert list(x.shape) == [1, 2]


def test_value_op():
    with static_graph() as (_, x):
        assert F.relu(x).op is not None  # site


def test_value_op_cured():
    with static_graph() as (_, x):
        assert F.relu(x).get_defining_op().name() == "pd_op.relu"


def test_value_data():
    with static_graph():
        weight = paddle.static.create_parameter([1, 2], "float32")
        start()
        weight.set_value(ROW)  # site
        assert np.array(weight.get_value()).tolist() == [[1, -2]]


def test_value_data_cured():
    with static_graph():
        weight = paddle.static.create_parameter([1, 2], "float32")
        start()
        tensor = paddle.static.global_scope().find_var(weight.name).get_tensor()
        tensor.set(ROW, paddle.CPUPlace())
        assert np.array(tensor).tolist() == [[1, -2]]


def test_value_name():
    with static_graph() as (program, x):
        assert fetch(program, F.relu(x).name) == [[1, 0]]  # site


def test_value_name_cured():
    with static_graph() as (program, x):
        assert fetch(program, F.relu(x)) == [[1, 0]]


def test_value_equality():
    with static_graph() as (_, x):
        assert [F.relu(x), x].count(x) >= 1  # site


def test_value_equality_cured():
    with static_graph() as (_, x):
        assert sum(x.is_same(value) for value in [F.relu(x), x]) == 1


def test_value_is_no_variable():
    with static_graph() as (_, x):
        is_symbolic = isinstance(x, paddle.static.Variable)  # site
        assert is_symbolic


def test_value_is_no_variable_cured():
    with static_graph() as (_, x):
        assert isinstance(x, (paddle.static.Variable, paddle.pir.Value))


def test_program_desc():
    with static_graph() as (program, _):
        assert program.desc.serialize_to_string()  # site


def test_program_desc_cured():
    with paddle.pir_utils.OldIrGuard(), static_graph() as (program, _):
        assert program.desc.serialize_to_string()


def test_program_parse():
    assert paddle.static.Program.parse_from_string(b"\n\x04\x08\0\x10\0").num_blocks == 1  # site


def test_program_parse_cured():
    with paddle.pir_utils.OldIrGuard():
        assert paddle.static.Program.parse_from_string(b"\n\x04\x08\0\x10\0").num_blocks == 1


def test_program_block():
    assert not paddle.static.Program().block(0).ops  # site


def test_program_block_cured():
    program = paddle.static.Program()
    assert not program.global_block().ops and not program.blocks[0].ops


def test_graph_to_string():
    with static_graph() as (program, _):
        assert "x" in program.to_string(True)  # site


def test_graph_to_string_cured():
    with static_graph() as (program, _):
        assert "x" in str(program)


def test_program_clone_for_test():
    with static_graph() as (program, x):
        kept = F.dropout(x, 0.99)
        assert fetch(program.clone(for_test=True), kept) == [[1, -2]]  # site


def test_program_clone_for_test_cured():
    with static_graph() as (program, x):
        assert fetch(program, F.dropout(x, 0.99, training=False)) == [[1, -2]]


def test_block_var():
    with static_graph() as (program, _):
        paddle.static.create_parameter([3], "float32", "w")
        assert list(program.global_block().var("w").shape) == [3]  # site


def test_block_var_cured():
    with static_graph() as (program, _):
        paddle.static.create_parameter([3], "float32", "w")
        assert program.get_parameter_value_by_name("w").shape == [3]
        assert len(program.global_block().all_parameters()) == 1


def test_block_building():
    with static_graph() as (program, x):
        result = program.global_block().create_var(dtype="float32")  # site
        program.global_block().append_op(type="abs", inputs={"X": x}, outputs={"Out": result})
        assert fetch(program, result) == [[1, 2]]


def test_block_building_cured():
    with static_graph() as (program, x):
        assert fetch(program, paddle.abs(x)) == [[1, 2]]


def test_append_op():
    with static_graph() as (program, x):
        helper = LayerHelper("own")
        result = helper.create_variable_for_type_inference("float32")
        helper.append_op(type="abs", inputs={"X": x}, outputs={"Out": result})  # site
        assert fetch(program, result) == [[1, 2]]


def test_append_op_cured():
    with static_graph() as (program, x):
        assert fetch(program, paddle._C_ops.abs(x)) == [[1, 2]]


def last_op(program, x):
    F.leaky_relu(x, 0.5)
    return program.global_block().ops[-1]


def test_operator_type():
    with static_graph() as graph:
        assert last_op(*graph).type == "leaky_relu"  # site


def test_operator_type_cured():
    with static_graph() as graph:
        assert last_op(*graph).name() == "pd_op.leaky_relu"


def test_operator_arguments():
    with static_graph() as graph:
        assert last_op(*graph).input_arg_names == ["x"]  # site


def test_operator_arguments_cured():
    with static_graph() as graph:
        op = last_op(*graph)
        assert dict(zip(op.get_input_names(), op.operands_source()))["x"].is_same(graph[1])
        assert len(op.results()) == len(op.get_output_names())


def test_operator_attributes():
    with static_graph() as graph:
        assert last_op(*graph).attr("alpha") == 0.5  # site


def test_operator_attributes_cured():
    with static_graph() as graph:
        assert last_op(*graph).attrs()["negative_slope"] == 0.5


def test_static_nn_layer():
    with static_graph() as (_, x):
        assert paddle.static.nn.conv2d(x.reshape([1, 1, 1, 2]), 3, 1).shape[1] == 3  # site


def test_static_nn_layer_cured():
    with static_graph() as (_, x):
        assert paddle.nn.Conv2D(1, 3, 1)(x.reshape([1, 1, 1, 2])).shape[1] == 3


def test_compiled_program():
    with static_graph() as (program, x):
        result = F.relu(x)
        assert fetch(paddle.static.CompiledProgram(program), result) == [[1, 0]]  # site


def test_compiled_program_cured():
    with static_graph() as (program, x):
        assert fetch(program, F.relu(x)) == [[1, 0]]


def test_static_ema():
    with static_graph() as (_, x):
        paddle.optimizer.SGD().minimize(paddle.nn.Linear(2, 1)(x).mean())
        paddle.static.ExponentialMovingAverage(0.5).update()  # site


def test_static_ema_cured():
    parameter, average = paddle.nn.Linear(2, 1).bias + 4, 0
    average = 0.5 * average + (1 - 0.5) * parameter.detach()
    assert average.item() == 2


def test_dtype_is_no_vartype():
    is_index = paddle.arange(2).dtype == paddle.base.core.VarDesc.VarType.INT64  # site
    assert is_index


def test_dtype_is_no_vartype_cured():
    assert paddle.arange(2).dtype == paddle.int64


class Square(paddle.nn.Layer):
    def forward(self, x):
        return paddle.matmul(x, x)  # site


def test_needs_pir_value(tmp_path):
    export(tmp_path, Square(), [2, 2])


def test_needs_pir_value_cured(tmp_path):
    export(tmp_path, Square(), [2, 2])
    assert paddle.framework.use_pir_api() and (tmp_path / "net.json").exists()


def double(x):
    return x + x


def test_sot_needs_pir():
    assert paddle.jit.to_static(double)(paddle.ones([1])).item() == 2  # site


def test_sot_needs_pir_cured():
    with paddle.pir_utils.OldIrGuard():
        paddle.disable_static()
        assert paddle.jit.to_static(double, full_graph=True)(paddle.ones([1])).item() == 2


def test_to_static_branch_dtypes():
    def clamp(x):
        if x.mean() > 1:  # site
            x = x.astype("int32")
        else:
            x = x + 1
        return x

    assert paddle.jit.to_static(clamp, full_graph=True)(paddle.full([1], 2.5)).item() == 2


def test_to_static_branch_dtypes_cured():
    def clamp(x):
        if x.mean() > 1:
            x = x.astype("int32").astype("float32")
        else:
            x = x + 1
        return x

    assert paddle.jit.to_static(clamp, full_graph=True)(paddle.full([1], 2.5)).item() == 2


def test_to_static_hook():
    def reverse_gradient(x):
        result = x + 1
        result.register_hook(lambda gradient: -gradient)  # site
        return result

    x = paddle.to_tensor([1.0], stop_gradient=False)
    paddle.jit.to_static(reverse_gradient, full_graph=True)(x).backward()
    assert x.grad.item() == -1


def test_to_static_hook_cured():
    x = paddle.to_tensor([1.0], stop_gradient=False)
    result = paddle.jit.to_static(double, full_graph=True)(x)
    result.register_hook(lambda gradient: -gradient)
    result.backward()
    assert x.grad.item() == -2


def test_legacy_only_function():
    with static_graph() as (_, x):
        assert paddle.static.nn.row_conv(x.reshape([1, 1, 2]), 1).shape[-1] == 2  # site


def test_legacy_only_function_cured():
    with paddle.pir_utils.OldIrGuard(), static_graph() as (_, x):
        assert paddle.static.nn.row_conv(x.reshape([1, 1, 2]), 1).shape[-1] == 2


def test_global_variable():
    with static_graph() as (program, x):
        offset = paddle.static.create_global_var([1], 3.0, "float32", persistable=True)  # site
        start()
        assert fetch(program, x + offset) == [[4, 1]]


def test_global_variable_cured():
    with static_graph() as (program, x):
        three = paddle.nn.initializer.Constant(3.0)
        offset = paddle.static.create_parameter([1], "float32", default_initializer=three)
        start()
        assert fetch(program, x + offset - paddle.full([1], 1.0)) == [[3, 0]]


def test_value_rename():
    with static_graph() as (_, x):
        F.relu(x).name = "scores"  # site


def test_value_rename_cured():
    with static_graph() as (program, x):
        assert fetch(program, F.relu(x)) == [[1, 0]]


def test_fetch_by_name():
    with static_graph() as (program, x):
        F.relu(x)
        assert paddle.static.Executor().run(program, {"x": ROW}, ["x"])[0].size == 2  # site


def test_fetch_by_name_cured():
    with static_graph() as (program, x):
        assert fetch(program, x) == [[1, -2]]


def test_dtype_name():
    name = paddle.ones([1]).dtype.name  # site
    assert name.startswith("FP")


def test_dtype_name_cured():
    assert paddle.ones([1]).dtype == paddle.float32
