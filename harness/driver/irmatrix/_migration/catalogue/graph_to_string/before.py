import paddle

paddle.enable_static()
x = paddle.static.data("x", [1, 2])
program = paddle.static.default_main_program()
text = program.to_string(True)  # site
assert "x" in text
