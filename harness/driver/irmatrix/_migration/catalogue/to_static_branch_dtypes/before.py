import paddle


def clamp(x):
    if x.mean() > 1:
        x = x.astype("int32")  # site
    else:
        x = x + 1
    return x


assert paddle.jit.to_static(clamp, full_graph=True)(paddle.full([1], 2.5)).item() == 2
