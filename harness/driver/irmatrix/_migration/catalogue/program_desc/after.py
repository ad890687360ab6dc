import paddle
from example_support import static_graph

with paddle.pir_utils.OldIrGuard(), static_graph() as (program, _):
    protobuf = program.desc.serialize_to_string()
assert b"x" in protobuf
