import numpy as np

number = np.array([7.0]).item()
assert number == 7
