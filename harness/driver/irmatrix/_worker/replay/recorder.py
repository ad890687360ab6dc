"""Keeps samples of the calls into Paddle that are made for the project."""

from __future__ import annotations

import enum
import math
import os
import re
import sys
import threading
import weakref
from collections import Counter
from time import perf_counter
from types import CodeType, FrameType
from typing import Any
from zlib import crc32

import numpy
import paddle

from ..._base.converted import is_converted
from ..._base.places import DRIVER, is_own
from ..._migration.facts import position_in
from ..._migration.targets import Kind, Target
from . import sampling
from .recipes import ByIdentity, Recipe, recipe_of, recipes
from .recording import Place, Writer
from .script import MAX_BYTES, Script

__tracebackhide__ = True

_MAX_SITES, _MAX_SERIES = 20_000, 256
_ALWAYS_SEEN = 64  # visits of a place
_HEAVY_BYTES, _HEAVY_SAMPLES = 1 << 18, 3
_LIGHT_FROM, _FULL = 256 << 20, 512 << 20  # bytes, in one process
_MAX_DEPTH = 8  # of the calls through which an int32 is followed

_get_frame = sys._getframe
_in_dynamic_mode = paddle.in_dynamic_mode
_set_eval_frame = paddle.base.core.set_eval_frame

# What these call is no use of Paddle's interface.
_INNER = re.compile(r"paddle\.(tensor|base\.dygraph|jit|framework|io|nn\.functional)\b|decorator")


class Caller(enum.Enum):
    PROJECT = enum.auto()
    LIBRARY = enum.auto()
    PADDLE = enum.auto()
    LAYER = enum.auto()  # on the way from a layer's call to its forward
    IGNORED = enum.auto()


class Site:
    """A place of the project, and the part of Paddle that is called there."""

    def __init__(self, frame: FrameType, path: str, target: Target, caller: Caller) -> None:
        self.code = frame.f_code  # its identity is a key
        self.place: Place = (path, *position_in(self.code, frame.f_lasti, frame.f_lineno or 0))
        self.target, self.caller = target, caller
        self.chooses = False
        self.visits = 0
        self.series: dict[object, sampling.Series] = {}
        self.noted: set[str] = set()


class _Thread(threading.local):
    is_busy = False  # within a call that has been seen


def _result_bytes(result: Any) -> int:
    is_layer = isinstance(result, paddle.nn.Layer)
    tensors = paddle.nn.Layer.parameters(result) if is_layer else sampling.tensors_in([result])
    return sum(4 * math.prod(one.shape) for one in tensors)


class Recorder:
    def __init__(self, root: str, writer: Writer, keeps_samples: bool) -> None:
        """Without samples, it notes only which calls were made and which of them raised."""
        self._root, self._writer, self._keeps_samples = root, writer, keeps_samples
        self._folder = os.getcwd()
        self._callers: dict[str, Caller] = {}
        self._thread = _Thread()
        self._allowance = sampling.Allowance()
        self._bytes = 0
        self._heavy: Counter[object] = Counter()
        self._tags: ByIdentity[str] = ByIdentity()
        self._twins: ByIdentity[list[tuple[Any, Site]]] = ByIdentity()
        self.forget_sites()

    def forget_sites(self) -> None:
        self._sites: dict[tuple[int, int, Target, Caller], Site] = {}
        self._has_graphs = False

    def _path(self, code: CodeType) -> str:
        return os.path.normpath(os.path.join(self._folder, code.co_filename))

    def _classify(self, frame: FrameType) -> Caller:
        file, module = frame.f_code.co_filename, str(frame.f_globals.get("__name__"))
        path = self._path(frame.f_code)
        if path.startswith(DRIVER) or is_converted(file) or _INNER.match(module):
            caller = Caller.IGNORED
        elif module.partition(".")[0] == "paddle":
            caller = Caller.LAYER if module == "paddle.nn.layer.layers" else Caller.PADDLE
        elif not file.startswith("<") and is_own(path, self._root):
            caller = Caller.PROJECT
        else:
            caller = Caller.LIBRARY
        if not file.startswith("<"):  # such a name can stand for anyone's code
            self._callers[file] = caller
        return caller

    def _site(self, frame: Any, target: Target) -> Site | None:
        callers = self._callers
        caller = callers.get(frame.f_code.co_filename) or self._classify(frame)
        while caller is Caller.LAYER and target.last == "forward" and frame.f_back:
            frame = frame.f_back
            caller = callers.get(frame.f_code.co_filename) or self._classify(frame)
        if caller is not Caller.PROJECT:
            if caller is Caller.IGNORED or self._thread.is_busy:
                return None
            while frame and Caller.PROJECT is not (
                callers.get(frame.f_code.co_filename) or self._classify(frame)
            ):
                frame = frame.f_back
            if not frame:
                return None
        key = (id(frame.f_code), frame.f_lasti, target, caller)
        site = self._sites.get(key)
        if not site and len(self._sites) < _MAX_SITES:
            site = self._sites[key] = Site(frame, self._path(frame.f_code), target, caller)
        return site

    def _note(self, site: Site, event: str, signature: str = "") -> None:
        if event + signature not in site.noted:
            site.noted.add(event + signature)
            about = {"place": site.place, "name": site.target.name, "signature": signature}
            self._writer.add(
                {"event": event, "is_indirect": site.caller is not Caller.PROJECT, **about}
            )

    def _series(self, site: Site, args: Any, kwargs: Any, values: list[Any]) -> sampling.Series:
        recipe = recipe_of(args[0]) if site.target.has_recipe else None
        built = recipe and (recipe.outline, getattr(args[0], "training", None))
        tags = tuple(map(self._tags.get, sampling.tensors_in(values))) if self._tags.entries else ()
        tags = tags if any(tags) else ()
        key: object = (
            *map(sampling.kind_of, values),
            *kwargs,
            built,
            tags,
            paddle.is_grad_enabled(),
        )
        if len(site.series) >= _MAX_SERIES and key not in site.series:
            self._note(site, "thinned")
            key = next(iter(site.series))
        series = site.series.get(key)
        if not series:
            signature = ascii(
                [*map(sampling.portable_kind, values), *kwargs, recipe and recipe.outline]
            )
            depth = 1 + max((int(tag.partition(":")[0]) for tag in tags if tag), default=0)
            digest = crc32(ascii((site.place, site.target.name, key)).encode())
            tag = f"{depth}:{digest}" if depth <= _MAX_DEPTH else ""
            series = site.series[key] = sampling.Series(signature, tag)
            site.chooses |= bool(sampling.CHOOSES.search((recipe or site).target.last))
            self._note(site, "reached", signature)
        return series

    def _look(self, site: Site, args: Any, kwargs: Any) -> tuple[sampling.Series | None, bool]:
        """Returns the call's series, unless there is no time, and whether to keep a sample."""
        started = perf_counter()
        site.visits += 1
        has_time = self._allowance.has_time(started)
        if (
            not has_time
            and site.visits > _ALWAYS_SEEN
            and not (site.chooses and self._keeps_samples)
        ):
            self._note(site, "thinned")
            return None, False
        values = [*args, *kwargs.values()]
        series = self._series(site, args, kwargs, values)
        is_due = False
        if self._keeps_samples and series.is_recordable and self._bytes < _FULL:
            with numpy.errstate(all="ignore"):
                is_due = series.is_due(sampling.traits_of(values, has_time))
        self._allowance.spent += perf_counter() - started
        return series, is_due

    def _script(self, site: Site, series: sampling.Series, args: Any, kwargs: Any) -> Script | None:
        heavy = self._heavy[site.place, site.target, series.signature]
        if heavy >= _HEAVY_SAMPLES and series.visits <= _HEAVY_SAMPLES and not series.is_novel:
            return None  # earlier calls have given as much
        script = Script(self._tags.get)
        try:
            script.add_call(site.target, args, kwargs, site.place)
        except Exception:  # Unrecordable, or a value that cannot be read
            series.is_recordable = series.visits < _HEAVY_SAMPLES
            return None
        return script

    def _keep(self, site: Site, series: sampling.Series, script: Script, result: Any) -> None:
        size = script.size + _result_bytes(result)
        if size > _HEAVY_BYTES:
            self._heavy[site.place, site.target, series.signature] += size // _HEAVY_BYTES
            if self._bytes > _LIGHT_FROM or size > 4 * MAX_BYTES:
                return
        self._bytes += size + sum(map(len, script.lines))
        sample = {
            "event": "sample",
            "place": site.place,
            "name": site.target.name,
            "signature": series.signature,
            "is_paddles": site.caller in (Caller.PADDLE, Caller.LAYER)
            and not site.target.has_recipe,
            "is_indirect": site.caller is not Caller.PROJECT,
            "lines": script.lines,
            "watched": script.watched,
            "uses": script.uses,
            "tag": series.tag,
            "tags": script.tags,
        }
        self._writer.add(sample, script.arrays)

    def _follow(self, site: Site, series: sampling.Series, args: Any, result: Any) -> None:
        """Notes the results that another Paddle may make wider, or may not copy."""
        for made in sampling.tensors_in([result]):
            dtype = made.dtype
            if series.tag and dtype == paddle.int32:
                self._tags.put(made, series.tag)
        if issubclass(type(result), paddle.Tensor) and series.visits <= _ALWAYS_SEEN:
            given = next(sampling.tensors_in(args), result)
            if given is not result and given.dtype == dtype:
                if math.prod(given.shape) == math.prod(result.shape):
                    for one, other in ((given, result), (result, given)):
                        living = [
                            pair for pair in self._twins.get(one) or () if pair[0]() is not None
                        ]
                        self._twins.put(one, [*living[-7:], (weakref.ref(other), site)])

    def _note_write(self, target: Target, args: Any) -> None:
        """Shared memory matters only once one of its tensors is changed while the other lives."""
        if target.kind is Kind.STEP:
            groups = args[0]._parameter_list or ()
            written = [w for one in groups for w in (one["params"] if type(one) is dict else [one])]
        else:
            written = args[target.kind is Kind.MEMBER :][:1]
        for tensor in written:
            for other, site in self._twins.get(tensor) or ():
                if other() is not None:
                    self._note(site, "written")

    def _before(self, site: Site, args: Any, kwargs: Any) -> tuple[Any, Script | None]:
        target = site.target
        if not _in_dynamic_mode():
            self._note(site, "reached")
            return None, None
        if self._keeps_samples and (target.is_in_place or target.kind is Kind.STEP):
            self._note_write(target, args)
        series, is_due = self._look(site, args, kwargs)
        if series and target.kind is Kind.CONSTRUCTOR:  # only its arguments matter
            is_due &= series.visits <= _HEAVY_SAMPLES
        return series, self._script(site, series, args, kwargs) if series and is_due else None

    def _construct(self, site: Site, args: Any, kwargs: Any) -> None:
        """The outermost of Paddle's constructors tells how the object was built."""
        thread, recipe = self._thread, Recipe(site.target, args[1:], kwargs, site.place)
        was_busy, thread.is_busy = thread.is_busy, True
        recipes.put(args[0], recipe)
        try:
            site.target.original(*args, **kwargs)
        except Exception:
            self._note(site, "raised")
            raise
        else:
            try:
                recipe.note_settings(args[0])
                series, script = self._before(site, args, kwargs)
                if script:
                    self._keep(site, series, script, args[0])
            except Exception:  # the case goes on without this sample
                pass
        finally:
            thread.is_busy = was_busy

    def _observe(self, site: Site, args: Any, kwargs: Any) -> Any:
        thread, series, script = self._thread, None, None
        was_busy, thread.is_busy = thread.is_busy, True
        try:
            try:
                series, script = self._before(site, args, kwargs)
            except Exception:  # the case goes on without this sample
                pass
            # Of a layer that cannot be built again, the calls that it makes are kept instead.
            if series and not series.is_recordable and site.target.kind is Kind.MEMBER:
                thread.is_busy = was_busy
            try:
                result = site.target.original(*args, **kwargs)
            except Exception:
                self._note(site, "raised")
                raise
            if series and self._keeps_samples and result is not NotImplemented:
                try:
                    self._follow(site, series, args, result)
                    if script:
                        self._keep(site, series, script, result)
                except Exception:
                    pass
            return result
        finally:
            thread.is_busy = was_busy

    def _is_translated(self) -> bool:
        callback = _set_eval_frame(None)
        if callback:
            _set_eval_frame(callback)
        return bool(callback)

    def call(self, target: Target, args: Any, kwargs: Any) -> Any:
        kind, is_seen = target.kind, True
        if target.has_recipe:
            is_seen = bool(args) and (kind is Kind.CONSTRUCTOR) != bool(recipe_of(args[0]))
        if is_seen and not ("paddle.jit.sot" in sys.modules and self._is_translated()):
            site = self._site(_get_frame(2), target)
            if site:
                observe = self._construct if kind is Kind.CONSTRUCTOR else self._observe
                return observe(site, args, kwargs)
        return target.original(*args, **kwargs)

    def note_graph(self) -> None:
        if not self._has_graphs:
            self._has_graphs = True
            self._writer.add({"event": "graph"})
