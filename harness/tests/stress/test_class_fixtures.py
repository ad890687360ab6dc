"""unittest reports class fixture results against a placeholder, not against a case."""

import unittest


def broken():
    raise RuntimeError("fixture broke")


class ASetupBreaks(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        broken()

    def test_one(self):
        pass

    def test_two(self):
        pass


class BSetupSkips(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        raise unittest.SkipTest("no such device")

    def test_one(self):
        self.fail("must not run")


class CTeardownBreaks(unittest.TestCase):
    @classmethod
    def tearDownClass(cls):
        broken()

    def test_one(self):
        pass


class DCleanupBreaks(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.addClassCleanup(broken)

    def test_one(self):
        pass


class ETeardownNeedsBoth(unittest.TestCase):
    """Healthy as a class; its teardown checks what the cases did together."""

    seen = set()

    @classmethod
    def tearDownClass(cls):
        if cls.seen != {"forward", "backward"}:
            broken()

    def test_backward(self):
        self.seen.add("backward")

    def test_forward(self):
        self.seen.add("forward")
