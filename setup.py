"""Puts the C program, and the shared libraries that it needs, into the wheel."""

import os
import platform
import re
import subprocess
import tempfile
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.bdist_wheel import bdist_wheel
from setuptools.command.build_py import build_py


class BuildWithProgram(build_py):  # type: ignore[misc]
    def run(self) -> None:
        super().run()
        folder = os.path.abspath(os.path.join(self.build_lib, "irmatrix", "_program"))
        jobs = f"-j{os.cpu_count()}"
        variables = {**os.environ, "IRMATRIX_UNDER_PIP": "1"}
        subprocess.run(["make", jobs, "bundle", f"PROGRAM_DIR={folder}"], env=variables, check=True)


def glibc_needed(folder: Path) -> int:
    """The newest glibc 2.N of which a program or library in the folder wants a symbol."""
    binaries = [file for file in folder.rglob("*") if file.is_file() and is_elf(file)]
    headers = subprocess.check_output(["objdump", "--private-headers", *binaries])
    return max(map(int, re.findall(rb"GLIBC_2\.(\d+)", headers)))


def is_elf(file: Path) -> bool:
    return file.read_bytes().startswith(b"\x7fELF")


class AnyPythonWheel(bdist_wheel):  # type: ignore[misc]
    def get_tag(self) -> tuple[str, str, str]:
        """It has no extension module, and takes only glibc from the system."""
        built = Path(self.get_finalized_command("build_py").build_lib, "irmatrix", "_program")
        # An editable installation asks before anything is built, and stays on this machine.
        system = f"manylinux_2_{glibc_needed(built)}" if built.exists() else "linux"
        return "py3", "none", f"{system}_{platform.machine()}"


class NativeDistribution(Distribution):  # type: ignore[misc]
    def has_ext_modules(self) -> bool:
        return True


# A fresh folder, so that no file of an earlier build gets into the wheel.
with tempfile.TemporaryDirectory() as scratch:
    setup(
        distclass=NativeDistribution,
        cmdclass={"build_py": BuildWithProgram, "bdist_wheel": AnyPythonWheel},
        options={"build": {"build_base": scratch}},
        data_files=[
            ("include", ["harness/include/irmatrix.h"]),
            ("share/man/man1", ["packaging/irmatrix.1"]),
            ("share/bash-completion/completions", ["packaging/completion/irmatrix"]),
        ],
    )
