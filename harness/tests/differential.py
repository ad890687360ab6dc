"""Draws small projects whose imports have effects, and edits them at random.

Each case compares all that it can see with what a plain run once saw, so any other order of
effects, and any stale result, turns its verdict.
"""

import os
import random
import signal
import time
from contextlib import contextmanager

from project import read_cells, wait_until

MODULES = ["alpha", "beta", "gamma", "shop", "shop.cart", "shop.till"]

# What a module may do as it is imported. Each leaves something in SEEN, or for the cases to find.
EFFECTS = [
    "SEEN.append({n})",
    "SEEN.append(base.LEVEL); base.LEVEL = {n}",
    "base.ORDER.append(__name__)",
    "base.price = lambda: {n}",
    "base.Box.size = {n}",
    "import string; string.capwords = lambda text: {n}",
    "import colorsys; colorsys.rgb_to_yiq = lambda *_: {n}",
    "SEEN.append(os.environ.get('SHOP')); os.environ['SHOP'] = '{n}'",
    "SEEN.append(os.environ.get('CI_NIGHTLY'))",
    "os.environ.pop('SHOP', None)",
    "random.seed({n}); base.IS_SEEDED = True",
    "SEEN.append(random.random() if base.IS_SEEDED else 0)",
    "sys.path.insert(0, base.ROOT + '/vendor')",
    "import twin; SEEN.append(twin.NAME)",
    "try:\n    SEEN.append(__import__('extra').NAME)\nexcept ImportError:\n    pass",
    "SEEN.append(open(base.ROOT + '/data/a.txt').read())",
    "SEEN.append(open(os.path.realpath(base.ROOT + '/current') + '/b.txt').read())",
    "SEEN.append(sorted(os.listdir(base.ROOT + '/plugins')))",
    "SEEN.append(os.path.exists(base.ROOT + '/data/flag'))",
    "SEEN.append(os.path.basename(os.getcwd()))",
    "SEEN.append(os.path.basename(sys.argv[0]))",
    "warnings.simplefilter('error', UserWarning)",
    "warnings.warn('old')",
    "import logging; logging.basicConfig(level={n}); SEEN.append(logging.root.level)",
    "import multiprocessing; base.EVENTS.append(multiprocessing.Event())",
    "import mmap; base.PAGES.append(mmap.mmap(-1, 8))",
    "base.FILES.append(open(base.ROOT + '/data/a.txt', 'rb', 0))",
    "import threading, time; t = threading.Thread(target=time.sleep, args=[99], daemon=True)"
    "; t.start(); base.THREADS.append(t)",
    "base.PIDS.append(os.getpid())",
    "import tempfile; base.FOLDERS.append(tempfile.gettempdir())",
    "import signal; signal.signal(signal.SIGCHLD, lambda *_: None); base.HANDLES = True",
    "import {other}",
]
ON_PADDLE = [
    "import paddle; paddle.nn.functional.relu = lambda x: {n}",
    "import paddle; paddle.seed({n}); SEEN.append(paddle.rand([1]).item())",
    "import paddle; paddle.set_default_dtype('float64')",
    "os.environ['FLAGS_call_stack_level'] = '2'",
    "import numpy; numpy.random.seed({n}); base.NUMPY = numpy",
]
# What a file may do between its imports.
BETWEEN = [
    "from base import price as first_price",
    "from string import capwords as first_capwords",
    "from colorsys import rgb_to_yiq as first_yiq",
    "os.environ['SHOP'] = 'file'",
    "sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)) + '/../../vendor')",
    "sys.path.append('/nowhere')",
    "import base; base.LEVEL = 77",
    "import twin",
]
# What a case may read, besides what the imports have left.
READS = [
    "0",
    "open(base.ROOT + '/data/a.txt').read()",
    "(pathlib.Path(base.ROOT) / 'current').resolve().joinpath('b.txt').read_text()",
    "(os.chdir(base.ROOT + '/current'), open('b.txt').read())",
    "open(base.ROOT + '/current/../data/a.txt').read()",
    "os.readlink(base.ROOT + '/current')",
    "sorted(os.listdir(base.ROOT + '/plugins'))",
    "os.path.exists(base.ROOT + '/data/flag')",
    "os.popen('cat ' + base.ROOT + '/current/b.txt').read()",
    "(os.system('true'), os.getenv('CI_NIGHTLY'))",
    "base.helper()",
    "base.golden(__file__)",
]
BASE = """
import os, random, signal, sys

ROOT = os.path.dirname(os.path.abspath(__file__))
LEVEL, IS_SEEDED, HANDLES, NUMPY = 0, False, False, None
ORDER, EVENTS, PAGES, FILES, THREADS, PIDS, FOLDERS = [], [], [], [], [], [], []

class Box:
    size = 0

def price():
    return 0

def helper():
    return 1000

def golden(file):
    path = ROOT + "/golden/" + os.path.basename(file) + os.environ.get("SIDE", "")
    if not os.path.exists(path):
        open(path, "w").write("kept")
    return open(path).read()

def name_of(function):
    return function.__name__, function.__code__.co_consts[-1] if "<" in function.__name__ else 0

def state(names):
    import string, tempfile
    seen = [LEVEL, ORDER, price(), Box.size, os.environ.get("SHOP"), name_of(string.capwords)]
    seen += [name_of(value) for name, value in sorted(names.items()) if name.startswith("first_")]
    seen += [getattr(sys.modules.get(name), "SEEN", None) for name in MODULES]
    seen += [getattr(sys.modules.get("twin"), "NAME", None), IS_SEEDED and random.random()]
    seen += [one.is_set() or one.set() for one in EVENTS] + [one.read(1) for one in FILES]
    for page in PAGES:
        seen.append(page[0])
        page[0] = 1
    seen += [one.is_alive() for one in THREADS] + [one == os.getpid() for one in PIDS]
    seen += [one == tempfile.gettempdir() for one in FOLDERS]
    seen += [HANDLES and callable(signal.getsignal(signal.SIGCHLD)), NUMPY and NUMPY.random.rand()]
    return seen

def check(file, seen):
    if "LEARN" in os.environ:
        open(file + ".seen", "w").write(repr(seen))
    assert repr(seen) == open(file + ".seen").read()
"""
OF_PADDLE = (
    "[first_relu.__name__, paddle.nn.functional.relu.__name__, paddle.get_default_dtype(), "
    "paddle.get_flags('FLAGS_call_stack_level')]"
)


class DrawnProject:
    def __init__(self, project, seed, with_paddle, in_trees):
        self.project, self.root, self.draw = project, project.root, random.Random(seed)
        self.with_paddle = with_paddle
        self.modes = "legacy,pir" if in_trees else "pir"
        self.history = []
        draw, write = self.draw, project.write
        write("base.py", f"MODULES = {MODULES}\n{BASE}")
        for name in MODULES:
            self.write_module(name)
        for name in ("data/a.txt", "v1/b.txt", "v2/b.txt", "plugins/one", "golden/.keep"):
            write(name, name)
        for folder in (".", "vendor", "tests/b"):
            write(f"{folder}/twin.py", f"NAME = {folder!r}")
        (self.root / "current").symlink_to("v1")
        write("rules/a.rules", "path * .\n" + draw.choice(["cwd * root", "cwd * root", ""]))
        style = draw.choice([*["unittest", "script"] * 2, "pytest", "conftest", "package"])
        if style in ("conftest", "package"):
            effect = draw.choice(EFFECTS[:11]).format(n=5)
            write("conftest.py", f"import os, random, sys, base\nSEEN = []\n{effect}")
        for folder in ("tests", "tests/a", "tests/b") if style == "package" else ():
            write(f"{folder}/__init__.py", draw.choice(["", "", "import base\nbase.LEVEL += 1"]))
        if style == "script":
            write("rules/b.rules", "script test_*")
        common = draw.sample(MODULES, 3)
        self.files = [f"tests/{draw.choice('aab')}/test_{number}.py" for number in range(4)]
        for file in self.files:
            self.write_file(file, common, style)
        # These save time: a search of a folder asks pytest, and httpx brings a slow plugin.
        self.arguments = ["tests"] if seed % 7 == 3 else [*self.files]
        if style not in ("unittest", "script"):
            self.arguments += ["--pytest-args", "-p no:anyio"]

    def write_module(self, name):
        draw = self.draw
        effects = draw.choices(EFFECTS[:23] * 2 + EFFECTS + ON_PADDLE * 4 * self.with_paddle, k=2)
        lines = [one.format(n=draw.randrange(1, 50), other=draw.choice(MODULES)) for one in effects]
        path = "shop/__init__" if name == "shop" else name.replace(".", "/")
        head = "import os, random, sys, warnings\nimport base\nSEEN = []"
        self.write_code(f"{path}.py", "\n".join([head, *lines]))

    def write_code(self, name, text):
        """With a time of its own, or Python would take the last version's bytecode for it."""
        draft = self.project.write(name + "~", text.encode())
        os.utime(draft, (0, self.draw.randrange(1 << 30)))
        draft.rename(self.root / name)

    def write_file(self, file, common, style):
        draw = self.draw
        names = common[: draw.randint(2, 3)] + draw.sample(MODULES, draw.randint(0, 1))
        if draw.random() < 0.2:
            draw.shuffle(names)
        forms = ["import {}", "from {} import SEEN"]
        lines = [
            draw.choice(forms).format(name).replace("import shop.t", "from shop import t")
            for name in names
        ]
        between = draw.sample(BETWEEN, draw.choice([0, 0, 1, 1, 2]))
        between += ["from paddle.nn.functional import relu as relu_then"] * self.with_paddle
        for line in between:
            lines.insert(draw.randint(0, len(lines)), line)
        more = OF_PADDLE.replace("first_relu", "relu_then") if self.with_paddle else 0
        check = f"base.check(__file__, [base.state(globals()), {draw.choice(READS)}, {more}])"
        case = {
            "script": check,
            "unittest": f"class T(unittest.TestCase):\n    def test_it(self): {check}",
        }.get(style, f"def test_it(): {check}")
        last = "import base, paddle" if self.with_paddle else "import base"
        text = "\n".join(["import os, pathlib, sys, unittest", *lines, last, case])
        self.project.write(file, text.encode())

    def edit(self):
        """One change to the code, the data or a link."""
        draw, root, write = self.draw, self.root, self.project.write

        def toggle(name, text=""):
            return (root / name).unlink() if (root / name).exists() else write(name, text)

        def retarget():
            target = "v2" if os.readlink(root / "current") == "v1" else "v1"
            (root / "next").symlink_to(target)
            (root / "next").rename(root / "current")

        def swap_folders():
            for old, new in (("v1", "v0"), ("v2", "v1"), ("v0", "v2")):
                (root / old).rename(root / new)

        def change_helper():
            text = (root / "base.py").read_text()
            self.write_code("base.py", text.replace("return 100", f"return 100{draw.randrange(9)}"))

        def change_golden():
            name = f"golden/{os.path.basename(draw.choice(self.files))}"
            for side in ("", "full", "watch"):
                write(name + side, "edited")

        edits = {
            "module": lambda: self.write_module(draw.choice(MODULES)),
            "function": change_helper,
            "data": lambda: write(draw.choice(["data/a.txt", "v1/b.txt"]), str(draw.random())),
            "link": retarget,
            "folders": swap_folders,
            "listing": lambda: toggle("plugins/two"),
            "probe": lambda: toggle("data/flag"),
            "new module": lambda: toggle("extra.py", "NAME = 1"),
            "shadow": lambda: toggle("tests/a/twin.py", "NAME = 'near'"),
            "golden": change_golden,
        }
        self.history.append(draw.choice(list(edits)))
        edits[self.history[-1]]()

    def verdicts(self, out):
        return {(one["file"], one["case"], one["mode"]): one["verdict"] for one in read_cells(out)}

    def run(self, *options, out="reports", modes=None, **variables):
        out = self.root.parent / out
        options = ("--mode", modes or self.modes, "--out", out, *options)
        outcome = self.project.run(*self.arguments, *options, env=variables)
        assert outcome.status in (0, 1), outcome.err
        return self.verdicts(out)

    def untraced(self, **variables):
        """It has golden files of its own, so that it changes no input of the others."""
        return self.run("--no-trace", out="full", SIDE="full", **variables)

    def check(self, edits=2):
        """The default run, and then --changed and watch after each edit."""
        expected = self.untraced(modes="pir", LEARN="1")  # in place, so that it can write
        if self.modes != "pir":
            expected = self.untraced()
        assert self.run() == expected
        with self.watching() as agrees_with:
            for _ in range(edits):
                self.edit()
                expected = self.untraced()
                assert self.run("--changed") == expected, self.history
                agrees_with(expected)
        if self.draw.random() < 0.2:
            assert self.run("--changed", CI_NIGHTLY="1") == self.untraced(CI_NIGHTLY="1")

    @contextmanager
    def watching(self):
        out, shown = self.root.parent / "watched", self.root.parent / "watch.txt"
        arguments = ("watch", *self.arguments, "--mode", self.modes, "--out", out)
        with open(shown, "wb") as file:
            process = self.project.start(
                *arguments, stdout=file, stderr=file, env={"SIDE": "watch"}
            )

        def has_settled_on(expected):
            text = shown.read_text()
            if not text.rstrip().rpartition("\n")[2].startswith("Watching"):
                return False
            try:
                return self.verdicts(out) == expected
            except (OSError, ValueError):  # the next run has begun
                return False

        def agrees_with(expected):
            deadline = time.monotonic() + 60
            while not has_settled_on(expected):
                assert time.monotonic() < deadline, (self.history, expected, shown.read_text())
                time.sleep(0.02)

        try:
            wait_until(lambda: "Watching" in shown.read_text())
            yield agrees_with
        finally:
            process.send_signal(signal.SIGINT)
            process.wait()
