"""The one line that stands for an exception."""

from __future__ import annotations

import re

STACK_HEADINGS = ("In user code", "In transformed code", "In simulate exec")
_MAX_CHARACTERS = 32_000
_MAX_IN_CAUSE = 1000


def clip(text: str) -> str:
    half = _MAX_CHARACTERS // 2
    return text if len(text) <= _MAX_CHARACTERS else f"{text[:half]}\n[...]\n{text[-half:]}"


def cause_of(error: BaseException) -> str:
    """One line. Paddle and NumPy often start their messages with something other than the cause."""
    try:
        text = clip(str(error))
    except Exception:
        text = "(a message that cannot be printed)"
    text = text.rpartition("Error Message Summary:")[2]
    lines = [line.strip() for line in text.splitlines() if line.strip(" \t-=")]
    if lines and lines[0].startswith(STACK_HEADINGS):
        raised = (
            re.match(r"(?:\w+\.)*(\w*(?:Error|Exception|NotMet)\b.*)", line) for line in lines
        )
        lines = [match[1] for match in raised if match] or lines
    if len(lines) > 1 and lines[0].startswith("Error occured at:"):  # as Paddle 2 spells it
        del lines[0]
    name = type(error).__name__
    first = [line.removeprefix(f"{name}: ") for line in lines[:1]]
    return ": ".join([name, *first])[:_MAX_IN_CAUSE]
