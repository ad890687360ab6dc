"""Runs uv."""

from __future__ import annotations

import os
import re
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from . import pip_settings
from .refusal import Refusal

_PROGRESS = re.compile(r"\s*(Building|Downloading|Updating) ")


def say(text: str) -> None:
    print(f"irmatrix: {text}", file=sys.stderr, flush=True)


def clean_variables() -> dict[str, str]:
    """An environment must not see the driver or the user's packages while it is being made."""
    dropped = ("PYTHONPATH", "PYTHONHOME", "PYTHONDONTWRITEBYTECODE", "UV_SYSTEM_PYTHON")
    return {name: value for name, value in os.environ.items() if name not in dropped}


class Reply(NamedTuple):
    failed: bool
    text: str

    @property
    def has_no_solution(self) -> bool:
        """uv has seen the indexes, and they have nothing that fits."""
        return self.failed and "No solution found" in self.text


class Uv:
    def __init__(
        self, program: str | None, cache: Path, stated: Mapping[str, str] | None = None
    ) -> None:
        self._program, self._cache, self._stated = program, cache, stated or {}

    def with_settings(self, stated: Mapping[str, str]) -> Uv:
        """These are added to pip's own."""
        return Uv(self._program, self._cache, stated)

    def run(
        self,
        *words: str | Path,
        cwd: str | Path = "/",
        shows: Literal["nothing", "progress", "all"] = "nothing",
    ) -> Reply:
        """In /, no project's settings apply. The reply has what the user was not shown."""
        if not self._program:
            raise Refusal(
                "irmatrix makes its environments with uv, and finds none. Install irmatrix again "
                "with a network, or set IRMATRIX_UV to the path of a uv"
            )
        variables = clean_variables()
        settings = pip_settings.join(pip_settings.read(variables), self._stated)
        options = pip_settings.uv_options(settings) if words[0] == "pip" else []
        own = {
            "UV_CACHE_DIR": f"{self._cache}/uv",
            "UV_PYTHON_INSTALL_DIR": f"{self._cache}/pythons",
        }
        command = [self._program, *words, *options]
        variables = {**own, **pip_settings.uv_variables(settings, variables)}
        # The descriptors stay open, so that the lock of the environment lasts until uv has ended.
        if shows == "all":
            status = subprocess.call(command, env=variables, cwd=cwd, stdout=2, close_fds=False)
            return Reply(status != 0, "")
        with subprocess.Popen(
            [*command, "--color=never"],
            env=variables,
            cwd=cwd,
            close_fds=False,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        ) as process:
            kept = []
            for line in process.stdout or ():
                if shows == "progress" and _PROGRESS.match(line):
                    sys.stderr.write(line)
                else:
                    kept.append(line)
        return Reply(process.returncode != 0, "".join(kept).strip())

    def make_venv(self, folder: Path, python: str | Path) -> None:
        words = ["--relocatable", "--no-project", "--allow-existing", "--python", python, folder]
        reply = self.run("venv", *words, shows="progress")
        if reply.failed:
            raise Refusal(
                f"uv cannot make an environment with Python {python}; install that Python, or "
                f"name another in UV_PYTHON. uv says:\n{reply.text}"
            )
