import pytest
from project import Project


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project")


@pytest.fixture(scope="module")
def new_project(tmp_path_factory):
    """Makes a project for a module's fixture, whose one run serves several tests."""
    return lambda: Project(tmp_path_factory.mktemp("shared") / "project")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A module's tests that share runs go to one worker, so that each run is made once."""
    for item in items:
        if "new_project" in item.fixturenames and not item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.xdist_group(item.path.stem))
