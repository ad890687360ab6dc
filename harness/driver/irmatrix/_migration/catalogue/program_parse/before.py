import paddle

protobuf = b"\n\x04\x08\0\x10\0"
program = paddle.static.Program.parse_from_string(protobuf)  # site
assert program.num_blocks == 1
