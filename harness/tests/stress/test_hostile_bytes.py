"""Output and messages that XML, JSON or a C string cannot carry as they are."""

import os
import unittest


class HostileBytes(unittest.TestCase):
    def test_a_raw_output(self):
        os.write(1, bytes(range(256)) + b"\x1b[35mtint\x1b[0m ]]> \xc0\xaf \xe4\xb8")
        self.fail("see the output")

    def test_b_message(self):
        self.fail('nul\x00 MARK esc\x1b[1m <a b="&"> ]]> \uffff %s%d')

    def test_c_lone_surrogate(self):
        raise ValueError("half a pair: \udc9f \ud83d")

    def test_d_skip_reason(self):
        self.skipTest("tab\t line\n bell\x07 \"'<&")

    def test_e_output_looks_like_a_verdict(self):
        os.write(2, b"\nRan 9 tests in 0.1s\n\nFAILED (failures=9)\nnot ok 1\n")
