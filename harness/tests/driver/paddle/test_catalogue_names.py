"""An experiment passes over a name that its Paddle lacks, so a misspelt one would go unnoticed."""

import functools
import importlib

import pytest
from irmatrix._migration import catalogue

UNDONE = [(one.id, name) for one in catalogue.changes() if one.undo for name in one.undo.names]


@pytest.mark.parametrize("id, name", UNDONE)
def test_the_newest_paddle_has_each_name_that_is_undone(id, name):
    package, *parts = name.split(".")
    assert functools.reduce(getattr, parts, importlib.import_module(package)) is not None
