from example_support import static_graph

with static_graph() as (program, _):
    text = program.to_string(True)  # site
assert "x" in text
