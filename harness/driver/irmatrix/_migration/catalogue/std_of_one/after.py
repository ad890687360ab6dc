import paddle

reward = paddle.to_tensor([4.0])
spread = reward.std(unbiased=reward.size > 1)
assert spread.item() == 0
