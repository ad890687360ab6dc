"""What recording and replaying the calls of a training run cost, and how the recording grows."""

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from project import IRMATRIX, NEW, OLD, Project
from timing import timed

TRAINING = """
    import json, os
    import numpy as np, paddle
    from paddle import nn

    class Tagger(nn.Layer):
        def __init__(self):
            super().__init__()
            self.embed = nn.Embedding(1000, 64)
            self.lstm = nn.LSTM(64, 64)
            self.attend = nn.MultiHeadAttention(64, 4)
            self.out = nn.Linear(64, 10)

        def forward(self, words):
            hidden, _ = self.lstm(self.embed(words))
            return self.out((hidden + self.attend(hidden)).mean(1))

    random = np.random.default_rng()
    net, draw = {network}
    optimizer = paddle.optimizer.Adam(parameters=net.parameters())
    for step in range(int(os.environ["STEPS"])):
        labels = paddle.to_tensor(random.integers(0, 10, 16))
        loss = nn.functional.cross_entropy(net(paddle.to_tensor(draw())), labels)
        loss.backward()
        optimizer.step()
        optimizer.clear_grad()
    if "IRMATRIX_RECORDING" in os.environ:
        print(os.path.getsize(json.loads(os.environ["IRMATRIX_RECORDING"])[-1]))
"""
NETWORKS = {
    "ResNet-18": (
        "paddle.vision.models.resnet18(num_classes=10), "
        "lambda: random.standard_normal((16, 3, 32, 32), 'float32')",
        20,
    ),
    "an LSTM with attention": ("Tagger(), lambda: random.integers(0, 1000, (16, 32))", 300),
}


def upgrade(project, steps, *options):
    """The seconds of the whole, and of the training on the old Paddle."""
    command = [IRMATRIX, "upgrade", "train.py", "--from", OLD, "--to", NEW, *options]
    return timed(command, project.root, (0,), STEPS=str(steps)), project.cell(paddle=OLD)["seconds"]


def recorded_mib(project, steps):
    upgrade(project, steps)
    return int(project.log(project.cell(paddle=OLD)).split()[-1]) / (1 << 20)


for title, (network, steps) in NETWORKS.items():
    with tempfile.TemporaryDirectory() as folder:
        project = Project(folder)
        project.write("train.py", TRAINING.format(network=network))
        times = {(): [], ("--no-compare-values",): []}
        for option in [*times] * 3:
            times[option].append(upgrade(project, steps, *option))
        (whole, training), (plain_whole, plain_training) = (
            map(min, zip(*runs)) for runs in times.values()
        )
        print(
            f"calls: {title}, {steps} steps: training takes {training / plain_training:.2f} times "
            f"its {plain_training:.1f} s, and the upgrade {whole / plain_whole:.2f} times its "
            f"{plain_whole:.1f} s"
        )
        few, many = (recorded_mib(project, count) for count in (steps // 4, steps // 4 * 10))
        print(
            f"calls: {title}: {few:.1f} MiB are recorded in {steps // 4} steps, and "
            f"{many / few:.2f} times that in ten times as many",
            flush=True,
        )
