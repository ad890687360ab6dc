from example_support import fetch, static_graph

with static_graph() as (program, x):
    result = program.global_block().create_var(dtype="float32")  # site
    program.global_block().append_op(type="abs", inputs={"X": x}, outputs={"Out": result})
    assert fetch(program, result) == [[1, 2]]
