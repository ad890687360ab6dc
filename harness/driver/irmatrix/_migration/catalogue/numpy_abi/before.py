import numpy.core._multiarray_umath as core

table = core._ARRAY_API  # site
assert table
