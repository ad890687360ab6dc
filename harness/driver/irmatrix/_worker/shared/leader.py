"""A leader starts as the child of one file would, runs the imports that its group has in common,
and then serves. Each fork of it takes on another file, and goes on from the same point."""

from __future__ import annotations

import gc
import os
import random
import sys
from contextlib import suppress
from functools import partial
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, Callable, NoReturn

from ..._base.places import is_installed
from ..._base.protocol import Request
from ..._channel import Channel, use_channel
from .. import serving, tracing
from ..loaders.choose import loader_of
from ..loaders.source import read_source
from ..paddle_import import PaddleImport
from ..reporter import Reporter
from .attempts import Attempts, Refused
from .hazards import generator_states, is_unseeded, open_files
from .layers import Copies, Layer, Surroundings, bootstrap, is_standard_module, load
from .prologue import Prologue


class Leader:
    def __init__(self, request: Request, paddle: PaddleImport) -> None:
        self._request, self._paddle = request, paddle
        self._layers: list[Layer] = []
        self._waiting: list[Layer] = []  # those that the file has not come to yet
        self._unseeded = generator_states()
        self.attempts = Attempts(request)
        paddle.too_late = partial(self.attempts.refuse, "sets one of Paddle's variables")
        try:
            self.attempts.begin(f"what runs before {request['file']}", self._unseeded)
        except Refused:
            os._exit(0)

    def _stays(self, name: str) -> bool:
        """Python's own modules, and more parts of the server's packages, may come in any order."""
        top = name.partition(".")[0]
        return top in self._settled or is_standard_module(self._spec_of(sys.modules.get(top)))

    @staticmethod
    def _spec_of(module: object) -> Any:
        return type(module) is ModuleType and vars(module).get("__spec__")

    def _record(self, spec: ModuleSpec) -> ModuleType:
        self.attempts.begin(spec.name, self._unseeded)
        paddle, was_awaited = self._paddle, self._paddle.is_awaited
        layer: Any = Layer(spec, Surroundings.now(), Surroundings.now())
        copies, staying = Copies(paddle.all_modules()), set()

        def load_and_copy(inner: ModuleSpec) -> ModuleType:
            module = load(inner)
            if self._stays(inner.name) and not f"{inner.name}.".startswith(f"{spec.name}."):
                copies.add(module)
                staying.add(inner.name)
            return module

        # Under this name, a warning's stacklevel passes over it.
        code = load_and_copy.__code__
        load_and_copy.__code__ = code.replace(co_filename="<importlib._bootstrap>")
        paddle.too_late = lambda: setattr(layer, "sets_paddles_variable", True)
        sys.meta_path.insert(0, layer)
        bootstrap._load_unlocked = load_and_copy
        try:
            module = load(spec)
        except BaseException as error:
            self.attempts.refuse(f"raises {type(error).__name__}")
        bootstrap._load_unlocked = self._on_load
        sys.meta_path[:] = [finder for finder in sys.meta_path if finder is not layer]
        parent, _, last = spec.name.rpartition(".")
        if parent:
            setattr(sys.modules[parent], last, module)
        layer.after, layer.uses_paddle = Surroundings.now(), was_awaited and not paddle.is_awaited
        if layer.around([]) is None:
            self.attempts.refuse("rearranges sys.path")
        if layer.uses_paddle and not paddle.is_forked:
            self.attempts.refuse("imports Paddle where none was expected")
        layer.output, layer.uses_folder = self.attempts.end(), self.attempts.hazards.uses_folder
        layer.bindings = copies.changes(paddle.all_modules(), staying)
        self._layers.append(layer)
        return module

    def _give_up(self, reason: str) -> NoReturn:
        if "share" not in self._request:
            tracing.complete()
            self._reporter.ask("cannot_share", reason=reason)
        os._exit(0)

    def _on_load(self, spec: ModuleSpec) -> ModuleType:
        """Gets each module that is about to run, until the file has all that is shared."""
        if not self._waiting and spec.name in self._request["share"]["modules"]:
            return self._record(spec)
        if not any(layer.hides(spec.name) for layer in self._waiting):
            is_harmless = self._stays(spec.name) or spec.name in self._prologue.empty
            if is_standard_module(spec) or (self._waiting and is_harmless):
                return load(spec)
            if not self._waiting:
                raise Refused
            if spec.origin == self._request["file"]:
                return load(spec)
        layer = self._waiting.pop(0)
        if obstacle := layer.obstacle(spec):
            self._give_up(obstacle)
        if layer.sets_paddles_variable:
            layer.after.restore_variables()
        if layer.uses_paddle:
            self._paddle.complete()
        layer.reveal()
        if not self._waiting and "share" not in self._request:
            bootstrap._load_unlocked = load
        return sys.modules[spec.name]

    def _check_all_revealed(self) -> None:
        if self._waiting:
            self._give_up(f"it does not begin by importing {self._waiting[0].spec.name}")
        self._before_listing()

    def _fork_for_next_file(self) -> None:
        """Returns with the request of a child, or of the leader of a smaller group."""
        state = random.getstate()
        files = open_files()
        copies_of_output = [number for number in files if number > 2 and files[number] == files[1]]
        gc.freeze()
        request = serving.serve(self.attempts.runner)
        self._request.clear()  # type: ignore[attr-defined]
        self._request.update(request)
        if "share" in request:
            self.attempts = Attempts(request)
            self._reporter.connect(use_channel(self.attempts), request)
        else:
            self._reporter.connect(
                use_channel(Channel(request["channel"], request["files"])), request
            )
        for number in copies_of_output:
            os.dup2(2, number, inheritable=False)
        random.setstate(state)  # Python seeds it anew in a fork
        for generator in self._unseeded:
            if is_unseeded(generator, self._unseeded):
                generator.seed()
                self._unseeded[generator] = generator_states()[generator]

    def _hide_layers(self, context: str) -> None:
        read_source.cache_clear()
        prologue = self._prologue = Prologue(self._request, loader_of(self._request))
        if prologue.context != context:
            self._give_up("it is set up in another way than the first file of its group")
        watcher = self._reporter.witness.watcher
        if watcher and not watcher.move_log(self._request):
            self._give_up("the shared imports let many values out of Paddle")
        read = {name.rpartition(".")[2] for name in prologue.names}
        self._waiting = list(self._layers)
        for layer in reversed(self._layers):
            if layer.spec.name not in prologue.names:
                self._give_up(f"it does not begin by importing {layer.spec.name}")
            layer.hide(lambda name: name in read or "*" in read)
        bootstrap._load_unlocked = self._on_load if self._waiting else load

    def serve(self, reporter: Reporter, enter: Callable[[], None], import_mode: str) -> None:
        """For just before the file would be imported. It returns in the child of some file."""
        request, paddle, self._reporter = self._request, self._paddle, reporter
        reporter.before_import = lambda _: None
        output, start, folder = self.attempts.end(), Surroundings.now(), request["paths"][0]
        awaited = paddle.is_awaited
        specs = {name: self._spec_of(one) for name, one in paddle.all_modules().items()}
        installed = {
            name for name, spec in specs.items() if spec and is_installed(spec.origin or "")
        }
        self._settled = {"paddle", "irmatrix", *installed}
        self._prologue = Prologue(request, loader_of(request))
        context = self._prologue.context
        while "share" in request:
            paddle.too_late = lambda: None
            bootstrap._load_unlocked = self._on_load
            wanted = {*(one.spec.name for one in self._layers), *request["share"]["modules"]}
            with suppress(Refused, Exception):
                self._prologue.run(wanted, import_mode)
            if self._waiting:
                os._exit(0)
            bootstrap._load_unlocked = load
            self._fork_for_next_file()
            sys.path[:] = [request["paths"][0] if one is folder else one for one in start.path]
            start.restore_variables()
            enter()
            self._hide_layers(context)
            if awaited:
                paddle.await_again()
        paddle.too_late = paddle.start_again
        os.write(2, output)
        if request["kind"] == "python":
            self._before_listing = reporter.before_listing
            reporter.before_listing = self._check_all_revealed
