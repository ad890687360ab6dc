"""Clones of one predictor share its weights and nothing else, with a thread on every core."""

import os
from concurrent.futures import ThreadPoolExecutor

import paddle
from convnet import IMAGES, jit_save, trained_eagerly
from graphs import assert_close
from saved import SavingCase, create_predictor, predict

THREADS = max(2, os.cpu_count() or 1)


class Clones(SavingCase):
    def test_each_thread_gets_its_own_answer(self):
        jit_save(self.prefix)
        first, net = create_predictor(self.prefix), trained_eagerly()
        clones = [first.clone() for _ in range(THREADS)]
        batches = [IMAGES * (1 + number / THREADS) for number in range(THREADS)]
        with ThreadPoolExecutor(THREADS) as pool:
            for _ in range(20):
                for batch, logits in zip(batches, list(pool.map(predict, clones, batches))):
                    assert_close(logits, net(paddle.to_tensor(batch)))
