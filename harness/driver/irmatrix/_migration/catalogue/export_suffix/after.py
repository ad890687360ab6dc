from pathlib import Path

from example_support import export

prefix = export()
graph = Path(prefix + ".json").read_bytes()
assert graph
