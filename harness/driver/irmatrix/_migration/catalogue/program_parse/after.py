import paddle

protobuf = b"\n\x04\x08\0\x10\0"
with paddle.pir_utils.OldIrGuard():
    program = paddle.static.Program.parse_from_string(protobuf)
assert program.num_blocks == 1
