import paddle

program = paddle.static.Program()
first = program.blocks[0]
current = program.global_block()
assert len(first.ops) == len(current.ops) == 0
