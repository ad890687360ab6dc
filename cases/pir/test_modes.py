"""Each case starts in its column's mode, whatever the case before it did."""

import unittest

import irmatrix
import paddle

API = "FLAGS_enable_pir_api"
EXECUTOR = "FLAGS_enable_pir_in_executor"
TRANSLATED = "FLAGS_enable_pir_with_pt_in_dy2st"

FLAGS = {
    "legacy": {API: False, EXECUTOR: False, TRANSLATED: False},
    "pt": {API: False, EXECUTOR: True, TRANSLATED: True},
    "pir": {API: True, EXECUTOR: True, TRANSLATED: True},
}


@irmatrix.modes("legacy", "pt", "pir")
class Modes(unittest.TestCase):
    def assert_in_own_mode(self):
        pir = irmatrix.mode() == "pir"
        program = paddle.pir.Program if pir else paddle.base.framework.Program
        self.assertEqual(paddle.get_flags([API, EXECUTOR, TRANSLATED]), FLAGS[irmatrix.mode()])
        self.assertEqual(paddle.framework.use_pir_api(), pir)
        self.assertIsInstance(paddle.static.Program(), program)
        self.assertIsInstance(paddle.static.default_main_program(), program)

    def test_1_starts_in_its_mode(self):
        self.assert_in_own_mode()

    def test_2_ir_guard_builds_pir_in_any_mode(self):
        with paddle.pir_utils.IrGuard():
            self.assertIsInstance(paddle.static.Program(), paddle.pir.Program)

    def test_3_is_back_in_its_mode_after_ir_guard(self):
        self.assert_in_own_mode()
