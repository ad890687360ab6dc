import paddle

reward = paddle.to_tensor([4.0])
spread = reward.std()
assert spread.item() == 0
