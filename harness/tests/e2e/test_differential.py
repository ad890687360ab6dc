"""The default run, --changed and watch give the verdicts of --no-trace. SEEDS=500 draws more."""

import os

import pytest
from differential import DrawnProject


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", "4"))))
def test_a_drawn_project(project, seed):
    """Most leave Paddle out, which makes them five times as quick."""
    DrawnProject(project, seed, with_paddle=seed % 25 == 1, in_trees=seed % 10 == 3).check()
