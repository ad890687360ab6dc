"""What CTest starts for one file: stock unittest in a fresh interpreter, as Paddle's CI does it.

plain_runner.py ORDER, where ORDER is a JSON file. The file's own work, which is its import and its
cases, is timed apart from Paddle's import and the interpreter's exit.
"""

import importlib
import json
import os
import sys
import time
import unittest
from pathlib import Path

started = time.perf_counter()
paddle = importlib.import_module("paddle")
imported = time.perf_counter()

order = json.loads(Path(sys.argv[1]).read_text())
sys.path[:1] = [os.getcwd()]
if order["static"]:
    paddle.enable_static()
module = importlib.import_module(order["module"])
loader = unittest.TestLoader()
if order["cases"]:
    suite = loader.loadTestsFromNames(order["cases"], module)
else:
    suite = loader.loadTestsFromModule(module)
result = unittest.TextTestRunner().run(suite)

broken = [test for test, _ in result.errors + result.failures]
measured = {
    "import": imported - started,
    "work": time.perf_counter() - imported,
    "ran": result.testsRun,
    "red": len({getattr(test, "test_case", test).id() for test in broken}),
}
Path(sys.argv[1] + ".out").write_text(json.dumps(measured))
