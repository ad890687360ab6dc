from example_support import fetch, static_graph
from paddle.base.layer_helper import LayerHelper

with static_graph() as (program, x):
    helper = LayerHelper("own")
    result = helper.create_variable_for_type_inference("float32")
    helper.append_op(type="abs", inputs={"X": x}, outputs={"Out": result})  # site
    assert fetch(program, result) == [[1, 2]]
