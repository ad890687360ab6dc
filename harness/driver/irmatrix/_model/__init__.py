"""The cases of `irmatrix model check` and `irmatrix model convert --to pir`.

Those commands write a test file that calls one of the two functions here, and beside it a job: the
same name with .json, holding what the C readers found out about the model.
"""

from .check import load_cases
from .translate import translation_case

__all__ = ["load_cases", "translation_case"]
