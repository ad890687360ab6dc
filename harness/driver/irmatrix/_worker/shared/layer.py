"""What one shared import has added to a fork server, and how a child catches up with it."""

from __future__ import annotations

import os
import sys
import warnings
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Layer:
    origins: dict[str, str] = field(default_factory=dict)  # of each new module; "" if it has none
    absent: list[str] = field(default_factory=list)  # the modules that it looked for in vain
    search_path: list[str] = field(default_factory=list)
    uses_folder: bool = False
    uses_paddle: bool = False

    # Taken back in the server, so that they happen when each file comes to the import.
    variables: dict[str, str] = field(default_factory=dict)
    path_before: list[str] = field(default_factory=list)
    path_after: list[str] = field(default_factory=list)
    filters: list[Any] = field(default_factory=list)
    warned: list[Any] = field(default_factory=list)
    output: bytes = b""

    def replay(self) -> None:
        """Raises a warning that the file's filters make an error."""
        names = {origin: name for name, origin in self.origins.items()}
        for one in self.warned:
            module = names.get(one.filename)
            arguments = one.message, one.category, one.filename, one.lineno
            named: dict[str, Any] = {"module": module} if module else {}
            warnings.warn_explicit(*arguments, **named)
        state: Any = warnings
        state.filters[:0] = self.filters
        state._filters_mutated()
        os.environ.update(self.variables)
        sys.path[:] = [*self.path_before, *sys.path, *self.path_after]
        os.write(2, self.output)


@dataclass
class Shared:
    layers: list[Layer] = field(default_factory=list)
    harmless: list[str] = field(default_factory=list)
    folder: str = ""
    variables: dict[bytes, bytes] = field(default_factory=dict)


in_this_server = Shared()
