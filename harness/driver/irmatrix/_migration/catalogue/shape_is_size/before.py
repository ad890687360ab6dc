import paddle

label = f"input {paddle.eye(2).shape}"  # site
assert label == "input [2, 2]"
