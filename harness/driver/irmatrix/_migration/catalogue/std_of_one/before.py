import paddle

reward = paddle.to_tensor([4.0])
spread = reward.std()  # site
assert spread.item() == 0
