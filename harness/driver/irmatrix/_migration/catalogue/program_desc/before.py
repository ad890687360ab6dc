import paddle

paddle.enable_static()
x = paddle.static.data("x", [1, 2])
program = paddle.static.default_main_program()
protobuf = program.desc.serialize_to_string()  # site
assert b"x" in protobuf
