import paddle

half = (paddle.to_tensor(9).astype("float64") / paddle.to_tensor(2).astype("float64")).astype(
    "int64"
)
assert half.item() == 4
