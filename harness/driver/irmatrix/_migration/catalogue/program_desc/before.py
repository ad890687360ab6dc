from example_support import static_graph

with static_graph() as (program, _):
    protobuf = program.desc.serialize_to_string()  # site
assert b"x" in protobuf
