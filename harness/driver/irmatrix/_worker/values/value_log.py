"""Writes one case's values to a file, within fixed limits. driver/PROTOCOL.md has the format."""

from __future__ import annotations

import json
import struct
from itertools import count
from os import O_APPEND, O_CREAT, O_WRONLY, close, getpid, unlink, write
from os import open as open_file
from typing import Any, NamedTuple

import numpy

from ..._base.wire import carriable
from .call_sites import CallSite

STREAM, WHOLE, SUMMARY, BUCKET = range(4)
_HEADER = struct.Struct("<8I")

MAX_RECORDS = 200_000
_MAX_STREAMS = 20_000
_MAX_STREAM_BYTES = 16 << 20
_MAX_CASE_BYTES = 128 << 20
_BUFFER_BYTES = 1 << 20
_SUMMARY_BLOCKS = 64
_PIECE = 1 << 22  # elements that are worked on at once
_BACKLOG_BYTES = 1 << 16
_IN_FULL = 256
SMALL = 64  # elements. Of larger values, a bucket reads only its first.


class Array(NamedTuple):
    numbers: Any
    dtype: str  # NumPy has no name for bfloat16 and float8, and holds their bits
    producer: int = 0  # the traced call that made it


def bucket_size(index: int) -> int:
    """After the first values, each doubling of a stream takes 32 records."""
    return 1 if index < _IN_FULL else 1 << (index.bit_length() - 6)


def _as_real(flat: Any, dtype: str) -> Any:
    if dtype == "bfloat16":
        return (flat.astype("uint32") << 16).view("float32")
    return flat.real + flat.imag if flat.dtype.kind == "c" else flat


def _extremes_and_sums(flat: Any, dtype: str, blocks: int) -> Any:
    """A row for each of some blocks, which are about equally long."""
    starts = numpy.arange(blocks) * flat.size // blocks
    if flat.size > _PIECE and blocks > 1:  # a block at a time, so that the whole is never copied
        return numpy.concatenate(
            [_extremes_and_sums(one, dtype, 1) for one in numpy.split(flat, starts[1:])]
        )
    real = _as_real(flat, dtype)
    with numpy.errstate(all="ignore"):
        sums = numpy.add.reduceat(real, starts, dtype="float64")
        extremes = (how.reduceat(real, starts) for how in (numpy.minimum, numpy.maximum))
        return numpy.array([*extremes, sums], "float64").T


def _summary(array: Array) -> bytes:
    size = array.numbers.size
    rows = _extremes_and_sums(array.numbers.reshape(-1), array.dtype, _SUMMARY_BLOCKS)
    rows[:, 2] /= size / _SUMMARY_BLOCKS
    packed: bytes = rows.tobytes()
    return packed


class _Bucket:
    """The least, greatest and mean element of several values in a row."""

    def __init__(self, first: Array) -> None:
        self.dtype, self._storage = first.dtype, first.numbers.dtype
        self.values = self.elements = 0
        self._backlog = bytearray()
        self._rows: list[Any] = []

    def add(self, array: Array) -> None:
        self.values += 1
        size = array.numbers.size
        if size > SMALL and self.values > 1:
            return
        self.elements += size
        if size > SMALL or array.dtype != self.dtype:
            self._reduce(array.numbers.reshape(-1), array.dtype)
        else:
            self._backlog += array.numbers.tobytes()
            if len(self._backlog) > _BACKLOG_BYTES:
                self._reduce_backlog()

    def _reduce(self, flat: Any, dtype: str) -> None:
        if flat.size:
            blocks = _SUMMARY_BLOCKS if flat.size > _PIECE else 1
            self._rows.extend(_extremes_and_sums(flat, dtype, blocks))

    def _reduce_backlog(self) -> None:
        backlog, self._backlog = self._backlog, bytearray()
        self._reduce(numpy.frombuffer(backlog, self._storage), self.dtype)

    def numbers(self) -> bytes:
        self._reduce_backlog()
        least, greatest, sums = numpy.array(self._rows or [(0, 0, 0)], "float64").T
        with numpy.errstate(all="ignore"):
            return struct.pack(
                "<3d", least.min(), greatest.max(), sums.sum() / max(self.elements, 1)
            )


class _Stream:
    """The values of one call site, in order."""

    def __init__(self, number: int, site: CallSite) -> None:
        self.number, self.site = number, site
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
        self._buffered = self._bytes = self._records = self._dropped = self._last_call = 0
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
        self._last_call = max(self._last_call, *fields[4:])
        self._buffered += len(self._buffer[-1])
        if self._buffered > _BUFFER_BYTES:
            self._flush()

    def _stream(self, site: CallSite, role: str) -> _Stream | None:
        stream = self._streams.get((site.key, role))
        if not stream and not self.is_full and len(self._streams) < _MAX_STREAMS:
            stream = self._streams[site.key, role] = _Stream(len(self._streams), site)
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

    def add_exit(self, site: CallSite, role: str, array: Array, may_skip: bool) -> int:
        """Returns how many of the site's next values count as added, and must not be passed."""
        stream = self._stream(site, role)
        if not stream or self.is_full:
            self._dropped += 1
            return 0
        index, size = stream.count, bucket_size(stream.count)
        skipped = size - 1 - index % size if may_skip else 0
        stream.count += 1 + skipped
        if size == 1:
            self._add(stream, array, index, 0)
            return 0
        stream.bucket = stream.bucket or _Bucket(array)
        stream.bucket.add(array)
        stream.bucket.values += skipped
        if stream.count % size == 0:
            self._end_bucket(stream)
        return skipped

    def add_traced(self, site: CallSite, role: str, array: Array, index: int, call: int) -> None:
        stream = self._stream(site, role)
        if stream and not self.is_full:
            self._add(stream, array, index, call)

    def _adopt_stream(self, about: dict[str, Any]) -> _Stream | None:
        """A script that runs twice has streams of its own each time."""
        site = CallSite(about["key"], about["file"], about["line"], about["call"])
        roles = (f"{about['role']} of process {number}" for number in count())
        role = next(role for role in roles if (site.key, role) not in self._streams)
        return self._stream(site, role)

    def adopt(self, path: str, dropped: int, is_lost: bool) -> None:
        """Appends the finished log of a process that the case started."""
        self._dropped += dropped
        self._is_lost |= is_lost
        if is_lost:
            return
        streams: list[_Stream | None] = []
        earlier_calls = self._last_call
        with open(path, "rb") as log:
            while header := log.read(_HEADER.size):
                form, number, index, values, *calls, text_size, size = _HEADER.unpack(header)
                text, numbers = log.read(text_size)[:-1].decode(), log.read(size)
                if form == STREAM:
                    streams.append(self._adopt_stream(json.loads(text)))
                elif (stream := streams[number]) and not self.is_full:
                    stream.count += values
                    moved = (call and call + earlier_calls for call in calls)
                    self._record((form, stream.number, index, values, *moved), text, numbers)
                else:
                    self._dropped += values
        unlink(path)

    def counts(self) -> list[tuple[str, int, int]]:
        """The file and the line of each stream, and how many values it has."""
        return [(one.site.file, one.site.line, one.count) for one in self._streams.values()]

    def finish(self) -> dict[str, object]:
        """Ends the file, which the runner takes over. The next value starts another."""
        for stream in list(self._streams.values()):
            self._end_bucket(stream)
        self._flush()
        report = {"name": "log", "dropped": self._dropped, "lost": self._is_lost}
        self._begin()
        return report

    def move(self, path: str) -> bool:
        """For a fork that takes the log over. False if a part of it has left the memory."""
        self._path, self._process = path, getpid()
        return len(self._buffer) == self._records

    def discard(self) -> None:
        """What a process that this one replaced has left."""
        self._flush()
        unlink(self._path)
