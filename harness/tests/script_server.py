"""Imports Paddle once. For each line `[FOLDER, SCRIPT, ARGUMENT...]` it runs that script in a fork,
and prints its status, output and errors."""

import json
import os
import runpy
import sys
import tempfile
import traceback

import paddle  # noqa: F401


def run(folder, argv, out, err):
    try:
        os.dup2(out.fileno(), 1)
        os.dup2(err.fileno(), 2)
        os.chdir(folder)
        sys.argv = argv
        runpy.run_path(argv[0], run_name="__main__")
        sys.stdout.flush()
        os._exit(0)
    except BaseException:
        traceback.print_exc()
        os._exit(1)


for line in sys.stdin:
    folder, *argv = json.loads(line)
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+", errors="replace") as err:
        child = os.fork()
        if child == 0:
            run(folder, argv, out, err)
        status = os.waitpid(child, 0)[1]
        out.seek(0)
        err.seek(0)
        print(json.dumps([status, out.read(), err.read()]), flush=True)
os._exit(0)
