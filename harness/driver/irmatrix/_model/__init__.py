"""The cases of `irmatrix model check`, `model diff --outputs` and `model convert --to pir`.

Those commands write a test file that calls one of the functions here, and beside it a job: the same
name with .json, holding what the C readers found out about the model.
"""

from .check import load_cases
from .diff import diff_case
from .translate import translation_case

__all__ = ["diff_case", "load_cases", "translation_case"]
