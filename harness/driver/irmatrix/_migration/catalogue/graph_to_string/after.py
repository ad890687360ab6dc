from example_support import static_graph

with static_graph() as (program, _):
    text = str(program)
assert "x" in text
