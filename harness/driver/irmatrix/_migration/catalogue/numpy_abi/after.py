import numpy

core = numpy.core if numpy.__version__ < "2" else numpy._core
table = core._multiarray_umath._ARRAY_API
assert table
