import paddle
from example_support import new_prefix


def late_steps(x):
    kept = []
    step = paddle.zeros([1], "int32")
    while step < 3:
        if step > 0:
            kept.append(x * 2)  # site
        step += 1
    return paddle.concat(kept)


prefix = new_prefix()
graph = paddle.jit.to_static(late_steps, full_graph=True)
paddle.jit.save(graph, prefix, [paddle.static.InputSpec([1])])
assert paddle.jit.load(prefix)(paddle.ones([1])).tolist() == [2, 2]
