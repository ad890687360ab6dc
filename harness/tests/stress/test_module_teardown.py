import unittest


def tearDownModule():
    raise RuntimeError("MARK module teardown broke")


class ModuleTeardown(unittest.TestCase):
    def test_passes(self):
        pass
