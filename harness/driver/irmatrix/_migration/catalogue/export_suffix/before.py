from pathlib import Path

from example_support import export

prefix = export()
graph = Path(prefix + ".pdmodel").read_bytes()  # site
assert graph
