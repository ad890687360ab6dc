"""The file in which calls, and later their results, are kept. driver/PROTOCOL.md has the format."""

from __future__ import annotations

import struct
from collections.abc import Iterator, Sequence
from contextlib import suppress
from json import dumps, loads
from os import O_APPEND, O_CREAT, O_RDWR, close, fstat, pread, writev
from os import open as open_file
from typing import Any, NamedTuple, Optional, TypedDict

import numpy

from ..._channel import Descriptor

_HEADER = struct.Struct("<QQ")
_MAX_HELD_BYTES = 16 << 20

# The file, the first and last line, and the bytes of UTF-8 before the start and the end.
Place = tuple[str, int, int, Optional[int], Optional[int]]


class Stored(NamedTuple):
    """An array in a file."""

    path: str
    offset: int
    dtype: str  # NumPy's
    shape: tuple[int, ...]

    @property
    def size(self) -> int:
        return int(numpy.prod(self.shape))

    def load(self) -> Any:
        flat = numpy.fromfile(self.path, self.dtype, self.size, offset=self.offset)
        return flat.reshape(self.shape)


class Watched(NamedTuple):
    """An input, or a part of a layer's state."""

    label: str
    expression: str
    leaf: str | None  # what gets its gradient, if it needs one


class Use(NamedTuple):
    """A line of a script that calls Paddle as the project did."""

    line: int
    name: str
    is_class: bool
    given: list[str]  # the names of its positional arguments
    defaults: dict[str, str]  # of the parameters that it leaves out, as source text
    dtypes: dict[str, str]  # of its arguments, as in "x.dtype"
    place: Place


class Sample(TypedDict):
    """One call as a script of plain Paddle, which leaves its result in `y`."""

    place: Place
    name: str
    signature: str
    is_paddles: bool  # Paddle's own code made the call, for the project
    is_indirect: bool  # it, or some library, did
    lines: list[str]  # `_A[0]` stands for the first array
    arrays: list[Stored]
    watched: list[Watched]
    uses: list[Use]
    tag: str  # of its int32 results,
    tags: dict[str, str]  # and of those that became its arrays, by their numbers


def read(path: str | None) -> Iterator[dict[str, Any]]:
    """As many records as are whole. The key `arrays` says where each one's arrays are."""
    with suppress(OSError, ValueError, struct.error), open(path or "", "rb") as file:
        end = fstat(file.fileno()).st_size
        while file.tell() < end:
            text_bytes, array_bytes = _HEADER.unpack(file.read(_HEADER.size))
            offset = file.tell() + text_bytes
            if offset + array_bytes > end:
                return
            record = loads(file.read(text_bytes))
            record["arrays"] = [
                Stored(file.name, offset + start, dtype, tuple(shape))
                for start, dtype, shape in record["arrays"]
            ]
            file.seek(offset + array_bytes)
            yield record


class Writer:
    """A record is one write, so that forks and other Pythons can add to the same file."""

    def __init__(self, path: str | None) -> None:
        """Without a path it holds the records, until it is moved."""
        self.is_lost = False
        self._held: list[list[Any]] = []
        self._held_bytes = 0
        self._path = path
        self._descriptor: Descriptor | None = None

    def _number(self) -> int:
        path = self._path or ""
        self._descriptor = self._descriptor or Descriptor(
            lambda: open_file(path, O_RDWR | O_CREAT | O_APPEND, 0o600)
        )
        return self._descriptor.number()

    def _write(self, *records: list[Any]) -> None:
        held, self._held = self._held, []
        try:
            for pieces in (*held, *records):
                self.is_lost |= writev(self._number(), pieces) != sum(map(len, pieces))
        except OSError:  # the disk is full, or the case has used up the descriptors
            self.is_lost = True

    def add(self, record: dict[str, Any], arrays: Sequence[Any] = ()) -> None:
        layout, blocks, size = [], [], 0
        for array in arrays:
            layout.append((size, array.dtype.name, array.shape))
            blocks.append(numpy.ascontiguousarray(array).reshape(-1).view("uint8"))
            size += array.nbytes
        text = dumps({**record, "arrays": layout}).encode()
        pieces = [_HEADER.pack(len(text), size), text, *blocks]
        if self._path:
            self._write(pieces)
            return
        self._held_bytes += len(text) + size
        self.is_lost |= self._held_bytes > _MAX_HELD_BYTES
        if not self.is_lost:
            self._held.append(pieces)

    def move(self, path: str) -> bool:
        """False if it could not hold all."""
        self._path = path
        self._write()
        return not self.is_lost

    def size(self) -> int:
        self._write()
        with suppress(OSError):
            return fstat(self._number()).st_size
        return 0

    def close(self, repeated: int = 0) -> None:
        """The next record starts another file, which begins with that many of this one's bytes."""
        self._write()
        with suppress(OSError):
            self._held = [[pread(self._number(), repeated, 0)]] * (0 < repeated <= _MAX_HELD_BYTES)
            close(self._number())
        self._descriptor = None
