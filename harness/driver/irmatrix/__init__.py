"""Decorators and helpers for cases that irmatrix runs under each of PaddlePaddle's IRs."""

from ._decorators import disable, legacy_only, mode, modes, pir_only, to_static, xfail
from ._run_in import run_in
from ._same import same

__all__ = [
    "disable",
    "legacy_only",
    "mode",
    "modes",
    "pir_only",
    "run_in",
    "same",
    "to_static",
    "xfail",
]
