"""One case switches Paddle's global mode and does not switch back. Run in dynamic mode."""

import unittest

try:
    import paddle
except ImportError:
    raise unittest.SkipTest("needs PaddlePaddle") from None


class PaddleModeLeak(unittest.TestCase):
    def test_a_goes_static(self):
        paddle.enable_static()
        self.assertFalse(paddle.in_dynamic_mode())

    def test_b_expects_dynamic(self):
        self.assertTrue(paddle.in_dynamic_mode())
        ones = paddle.ones([128, 128])
        self.assertEqual(float(paddle.matmul(ones, ones)[0, 0]), 128.0)
