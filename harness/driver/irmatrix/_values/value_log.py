"""Writes one case's values to a file, within fixed limits. docs/protocol.md has the format."""

from __future__ import annotations

import json
import struct
from os import O_APPEND, O_CREAT, O_WRONLY, close, getpid, unlink, write
from os import open as open_file
from typing import Any, NamedTuple

import numpy

from .._channel import Message, carriable
from .call_sites import CallSite

STREAM, WHOLE, SUMMARY, BUCKET = range(4)
_HEADER = struct.Struct("<8I")

MAX_RECORDS = 200_000
_MAX_STREAMS = 20_000
_MAX_STREAM_BYTES = 16 << 20
_MAX_CASE_BYTES = 128 << 20
_BUFFER_BYTES = 1 << 20
_SUMMARY_BLOCKS = 64
_PIECE = 1 << 16
_BUCKET_BACKLOG = 64


class Array(NamedTuple):
    numbers: Any
    dtype: str  # NumPy has no name for bfloat16 and float8, and holds their bits
    producer: int = 0  # the traced call that made it


def bucket_size(index: int, whole: int) -> int:
    """After the first `whole` values, each doubling of a stream takes 32 records."""
    return 1 if index < whole else 1 << (index.bit_length() - 6)


def _extremes_and_sum(array: Array) -> Any:
    """A piece at a time, so that a large tensor is never copied."""
    flat = array.numbers.reshape(-1)
    found = []
    for start in range(0, flat.size, _PIECE):
        piece = flat[start : start + _PIECE]
        if array.dtype == "bfloat16":
            piece = (piece.astype("uint32") << 16).view("float32")
        elif piece.dtype.kind == "c":
            piece = piece.real + piece.imag
        found.append((piece.min(), piece.max(), piece.sum(dtype="float64")))
    return _combine(numpy.array(found or [(0, 0, 0)], "float64"))


def _combine(rows: Any) -> Any:
    return numpy.array([rows[:, 0].min(), rows[:, 1].max(), rows[:, 2].sum()])


def _summary(array: Array) -> bytes:
    flat = array.numbers.reshape(-1)
    with numpy.errstate(all="ignore"):
        rows = [
            _extremes_and_sum(Array(block, array.dtype)) / (1, 1, block.size)
            for block in numpy.array_split(flat, min(_SUMMARY_BLOCKS, flat.size))
        ]
    return numpy.array(rows).tobytes()


class _Bucket:
    """The least, greatest and mean element of several values in a row."""

    def __init__(self) -> None:
        self.values = self.elements = 0
        self.dtype = ""
        self._backlog: list[Any] = []
        self._rows: list[Any] = []

    def add(self, array: Array) -> None:
        self.values += 1
        self.elements += array.numbers.size
        if array.numbers.size > _BUCKET_BACKLOG or array.dtype != self.dtype:
            self._reduce([array])
        else:
            self._backlog.append(array.numbers.flatten())
        self.dtype = array.dtype
        if len(self._backlog) >= _BUCKET_BACKLOG:
            self._reduce([])

    def _reduce(self, more: list[Array]) -> None:
        if self._backlog:
            more.append(Array(numpy.concatenate(self._backlog), self.dtype))
        with numpy.errstate(all="ignore"):
            rows = self._rows + [_extremes_and_sum(one) for one in more]
            self._rows, self._backlog = [_combine(numpy.array(rows))], []

    def numbers(self) -> bytes:
        self._reduce([])
        packed: bytes = (self._rows[0] / (1, 1, max(self.elements, 1))).tobytes()
        return packed


class _Stream:
    """The values of one call site, in order."""

    def __init__(self, number: int) -> None:
        self.number = number
        self.count = self.bytes = 0
        self.bucket: _Bucket | None = None


class ValueLog:
    def __init__(self, path: str) -> None:
        self._path = path
        self._process = getpid()
        self._begin()

    def _begin(self) -> None:
        self._streams: dict[tuple[str, str], _Stream] = {}
        self._buffer: list[bytes] = []
        self._buffered = self._bytes = self._records = self._dropped = 0
        self._is_lost = False

    @property
    def is_full(self) -> bool:
        return self._records >= MAX_RECORDS

    def _flush(self) -> None:
        pending, self._buffer, self._buffered = memoryview(b"".join(self._buffer)), [], 0
        if getpid() != self._process:
            return
        try:
            descriptor = open_file(self._path, O_WRONLY | O_CREAT | O_APPEND, 0o600)
            try:
                while pending:
                    pending = pending[write(descriptor, pending) :]
            finally:
                close(descriptor)
        except OSError:  # the disk is full, or the case has used up the descriptors
            self._is_lost = True

    def _record(self, fields: tuple[int, ...], text: str, numbers: bytes) -> None:
        encoded = carriable(text).encode() + b"\0"
        self._buffer.append(_HEADER.pack(*fields, len(encoded), len(numbers)) + encoded + numbers)
        self._records += 1
        self._buffered += len(self._buffer[-1])
        if self._buffered > _BUFFER_BYTES:
            self._flush()

    def _stream(self, site: CallSite, role: str) -> _Stream | None:
        stream = self._streams.get((site.key, role))
        if not stream and not self.is_full and len(self._streams) < _MAX_STREAMS:
            stream = self._streams[site.key, role] = _Stream(len(self._streams))
            about = {**site._asdict(), "key": f"{site.key} {role}", "role": role.split()[0]}
            self._record((STREAM, 0, 0, 0, 0, 0), json.dumps(about, ensure_ascii=False), b"")
        return stream

    def _end_bucket(self, stream: _Stream) -> None:
        bucket, stream.bucket = stream.bucket, None
        if bucket:
            fields = (BUCKET, stream.number, stream.count - bucket.values, bucket.values, 0, 0)
            self._record(fields, f"{bucket.dtype} [{bucket.elements}]", bucket.numbers())

    def _add(self, stream: _Stream, array: Array, index: int, call: int) -> None:
        size = array.numbers.nbytes
        fits = stream.bytes + size <= _MAX_STREAM_BYTES and self._bytes + size <= _MAX_CASE_BYTES
        is_whole = fits or array.numbers.size <= _SUMMARY_BLOCKS
        stream.bytes += size * is_whole
        self._bytes += size * is_whole
        self._record(
            (WHOLE if is_whole else SUMMARY, stream.number, index, 1, call, array.producer),
            f"{array.dtype} {list(array.numbers.shape)}",
            array.numbers.tobytes() if is_whole else _summary(array),
        )

    def add_exit(self, site: CallSite, role: str, array: Array, call: int) -> None:
        """Every value counts, if only in a bucket."""
        stream = self._stream(site, role)
        if not stream or self.is_full:
            self._dropped += 1
            return
        index = stream.count
        stream.count += 1
        size = bucket_size(index, 1024)
        if size == 1:
            return self._add(stream, array, index, call)
        stream.bucket = stream.bucket or _Bucket()
        stream.bucket.add(array)
        if stream.count % size == 0:
            self._end_bucket(stream)

    def add_traced(self, site: CallSite, role: str, array: Array, index: int, call: int) -> None:
        stream = self._stream(site, role)
        if stream and not self.is_full:
            self._add(stream, array, index, call)

    def finish(self) -> Message:
        """Ends the file, which the runner takes over. The next value starts another."""
        for stream in list(self._streams.values()):
            self._end_bucket(stream)
        self._flush()
        report = {"name": "log", "dropped": self._dropped, "lost": self._is_lost}
        self._begin()
        return report

    def discard(self) -> None:
        """What a process that this one replaced has left."""
        self._flush()
        unlink(self._path)
