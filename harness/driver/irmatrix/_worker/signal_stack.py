"""Paddle's handler of fatal signals runs after Python's, on the same small stack.

Where it overflows that, a crash can turn into a hang.
"""

import ctypes
import mmap

_libc = ctypes.CDLL(None)
_stack = mmap.mmap(-1, 1 << 20, mmap.MAP_PRIVATE)


def use_signal_stack() -> None:
    address = ctypes.addressof(ctypes.c_char.from_buffer(_stack))
    _libc.sigaltstack((ctypes.c_size_t * 3)(address, 0, len(_stack)), None)
