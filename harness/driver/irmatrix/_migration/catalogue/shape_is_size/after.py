import paddle

label = f"input {list(paddle.eye(2).shape)}"
assert label == "input [2, 2]"
