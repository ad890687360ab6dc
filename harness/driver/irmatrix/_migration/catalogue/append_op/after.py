import paddle
from example_support import fetch, static_graph
from paddle.base.layer_helper import LayerHelper


def magnitude(x):
    if paddle.framework.in_dynamic_or_pir_mode():
        return paddle._C_ops.abs(x)
    helper = LayerHelper("own")
    result = helper.create_variable_for_type_inference("float32")
    helper.append_op(type="abs", inputs={"X": x}, outputs={"Out": result})
    return result


with static_graph() as (program, x):
    assert fetch(program, magnitude(x)) == [[1, 2]]
