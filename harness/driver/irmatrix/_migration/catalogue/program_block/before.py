import paddle

program = paddle.static.Program()
first = program.block(0)  # site
current = program.current_block()
assert len(first.ops) == len(current.ops) == 0
