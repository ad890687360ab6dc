"""The cases that a file's source shows, for a file that cannot or must not be imported."""

import textwrap

import pytest
from irmatrix._worker.loaders.source import Source


@pytest.fixture
def source(tmp_path):
    def read(text):
        (tmp_path / "test_a.py").write_text(textwrap.dedent(text).lstrip())
        return Source(tmp_path / "test_a.py")

    return read


def test_inherited_methods_are_cases_and_helpers_are_not(source):
    text = """
        def test_helper(value): pass
        def test_function(): test_helper(1)
        class Mixin:
            def test_shared(self): pass
        class T(Mixin, unittest.TestCase):
            def test_own(self): pass
    """
    assert [(case["name"], case["line"]) for case in source(text).cases()] == [
        ("test_function", 2),
        ("T.test_shared", 4),
        ("T.test_own", 6),
    ]


@pytest.mark.parametrize(
    "text, found",
    [
        ("def test_a(): pass", "test_a"),
        ("if True:\n    def test_a(): pass", "test_a"),
        ("def test_a(): pass\nif __name__ == '__main__': test_a()", "test_a"),
        ("class TestPlain:\n    def test_a(self): pass", "TestPlain"),
        ("def test_a(): pass\ntest_a()", None),
        ("class TestIt(unittest.TestCase):\n    def test_a(self): pass", None),
        ("def test_a(:", None),
    ],
)
def test_a_case_that_unittest_would_pass_over_is_named(source, text, found):
    assert source(text).pytest_only_case() == found
