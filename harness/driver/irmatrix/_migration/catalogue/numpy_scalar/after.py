import numpy as np

number = float(np.array([7.0]).item())
assert number == 7
