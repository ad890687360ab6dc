"""One run for several tests of a module, since each run imports Paddle for each column."""

import pytest

RED = {"fail", "error", "crash", "timeout", "xpass", "notrun"}


class SharedRun:
    """Takes the arguments of `Project.run`. It runs all its parts, whichever tests are chosen."""

    def __init__(self, *arguments, **options):
        self._arguments, self._options = arguments, options
        self._statuses = {}
        self._views = {}

    def part(self, status):
        """Turns a function that writes files into a fixture: the project after the run, with only
        the cells of those files. `status` is the exit status that these cells call for."""

        def decorate(write):
            self._statuses[write] = status

            @pytest.fixture(scope="module", name=write.__name__)
            def fixture(new_project):
                self._views = self._views or self._run(new_project())
                view = self._views[write]
                red = [cell for cell in view.cells() if cell["verdict"] in RED]
                assert view.cells() and bool(red) == bool(status), red
                return view

            return fixture

        return decorate

    def _run(self, project):
        files = {}
        for write in self._statuses:
            earlier, project.written = project.written, []
            write(project)
            assert not set(earlier) & set(project.written), "two parts write the same file"
            files[write] = project.written
            project.written = earlier + project.written
        status = max(self._statuses.values())
        project.outcome = project.run(*self._arguments, status=status, **self._options)
        return {write: project.only(*names) for write, names in files.items()}
