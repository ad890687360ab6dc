import numpy as np

number = float(np.array([7.0]))  # site
assert number == 7
