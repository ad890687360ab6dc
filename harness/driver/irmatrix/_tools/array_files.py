"""Lists the arrays in the files of --input, without Paddle and without reading their elements."""

from __future__ import annotations

import zipfile
from typing import IO, Any

from numpy.lib import format as npy


def _describe(stream: IO[bytes], key: str | None) -> dict[str, object]:
    module: Any = npy
    major, _ = module.read_magic(stream)
    read_header = module.read_array_header_1_0 if major == 1 else module.read_array_header_2_0
    shape, _, dtype = read_header(stream)
    size = dtype.itemsize
    for extent in shape:
        size *= extent
    start = stream.tell()
    if not dtype.hasobject and stream.seek(0, 2) - start < size:
        raise ValueError("it is cut short")
    return {"key": key, "dtype": dtype.name, "shape": shape}


def _arrays_in(path: str) -> list[dict[str, object]] | str:
    """The arrays, or why the file cannot be read."""
    try:
        with open(path, "rb") as file:
            if file.read(2) != b"PK":
                file.seek(0)
                return [_describe(file, None)]
            archive = zipfile.ZipFile(file)
            return [
                _describe(archive.open(name), name.removesuffix(".npy"))
                for name in archive.namelist()
            ]
    except OSError as error:
        return str(error.strerror)
    except (ValueError, EOFError, zipfile.BadZipFile) as error:
        return (
            f"it is no sound .npy or .npz file ({error}); write it with numpy.save or numpy.savez"
        )


def list_arrays(paths: list[str]) -> list[object]:
    return [_arrays_in(path) for path in paths]
