"""A small convolutional net that starts from the same weights in every column."""

import numpy as np
import paddle
import paddle.nn.functional as F
from graphs import sample

IMAGES = sample(4, 1, 6, 6)
LABELS = np.array([[0], [1], [2], [1]], "int64")
STEPS = 3


def starting_at(*shape):
    return paddle.ParamAttr(initializer=paddle.nn.initializer.Assign(sample(*shape, seed=1)))


class ConvNet(paddle.nn.Layer):
    def __init__(self):
        super().__init__()
        with paddle.utils.unique_name.guard():
            self.conv = paddle.nn.Conv2D(1, 2, 3, weight_attr=starting_at(2, 1, 3, 3))
            self.fc = paddle.nn.Linear(8, 3, weight_attr=starting_at(8, 3))

    def forward(self, images):
        return self.fc(F.max_pool2d(F.relu(self.conv(images)), 2).reshape([-1, 8]))


def trained_eagerly():
    net = ConvNet()
    optimizer = paddle.optimizer.SGD(0.1, net.parameters())
    for _ in range(STEPS):
        F.cross_entropy(net(paddle.to_tensor(IMAGES)), paddle.to_tensor(LABELS)).backward()
        optimizer.step()
        optimizer.clear_grad()
    net.eval()
    return net


def expected_logits():
    return trained_eagerly()(paddle.to_tensor(IMAGES)).numpy()


def train_statically(executor):
    """Inside static_graph(), does what trained_eagerly does. Gives net, input and logits."""
    images = paddle.static.data("images", [-1, 1, 6, 6], "float32")
    net = ConvNet()
    logits = net(images)
    loss = F.cross_entropy(logits, paddle.static.data("labels", [-1, 1], "int64"))
    paddle.optimizer.SGD(0.1).minimize(loss)
    executor.run(paddle.static.default_startup_program())
    for _ in range(STEPS):
        executor.run(feed={"images": IMAGES, "labels": LABELS}, fetch_list=[loss])
    return net, images, logits


def jit_save(prefix):
    spec = paddle.static.InputSpec([None, 1, 6, 6], "float32", "images")
    paddle.jit.save(paddle.jit.to_static(trained_eagerly(), [spec], full_graph=True), prefix)
