"""What the runner itself costs: a cmocka cell against a bare fork and exec, and very large runs."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from project import Project

CASES_IN_FILE, RULES = 50, 3000

PROGRAM = f"""
    static void empty(void **state) {{}}
    int main(int argc, char **argv) {{
        static char names[{CASES_IN_FILE}][16];
        struct CMUnitTest all[{CASES_IN_FILE}];
        for (int i = 0; i < {CASES_IN_FILE}; i++) {{
            sprintf(names[i], "test_%d", i);
            all[i] = (struct CMUnitTest){{names[i], empty}};
        }}
        return _cmocka_run_group_tests("all", all, argc > 1 ? 1 : {CASES_IN_FILE}, NULL, NULL);
    }}
"""
BARE = """
    #include <sys/wait.h>
    int main(int argc, char **argv) {
        for (int left = atoi(argv[2]); left > 0; left--) {
            if (fork() == 0)
                _exit(execl(argv[1], argv[1], "one test", NULL));
            wait(NULL);
        }
    }
"""


def measure(project, cells, *more):
    """Seconds and peak MB. The runner's children are smaller than it, so the peak is its own."""
    start = time.perf_counter()
    process = project.start("run", *more, stdout=subprocess.DEVNULL, stderr=None)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    recorded = (project.reports / "results.jsonl").read_bytes().count(b'"type":"cell"')
    assert (status, recorded) == (0, cells)
    return seconds, usage.ru_maxrss / 1024


def grow(project, program, cells):
    for index in range(cells // CASES_IN_FILE // 2):
        (project.root / f"cases/part{index % 20}").mkdir(parents=True, exist_ok=True)
        shutil.copy(program, project.root / f"cases/part{index % 20}/test_{index}")


def rule(index):
    return [
        f"parallel test_{index // 3} max=4",
        f"timeout  cases/part{index % 20}/test_{index}*::all.test_1* 60",
        f"disable  *_{index // 3}::*_7 if platform=windows",
    ][index % 3]


with tempfile.TemporaryDirectory() as folder:
    project = Project(folder)
    program = project.compile("program", PROGRAM, "-O2")
    bare = project.compile("bare", BARE, "-O2", link="")
    grow(project, program, 10_000)
    start = time.perf_counter()
    subprocess.run([bare, program, "10000"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    floor = time.perf_counter() - start
    seconds, _ = measure(project, 10_000, "-j1")
    print(f"a cmocka cell: {seconds * 100:.0f} us with -j1, reports included;", end=" ")
    print(f"{seconds / floor:.2f} x a bare fork and exec of that test ({floor * 100:.0f} us)")

    project.write("rules/many.rules", "\n".join(map(rule, range(RULES))))
    for cells in (10_000, 100_000):
        grow(project, program, cells)
        seconds, megabytes = measure(project, cells)
        print(f"{cells} cells, {RULES} rules: {seconds:.1f} s", end=" ")
        print(f"({seconds / cells * 1e6:.0f} us a cell), {megabytes:.0f} MB", flush=True)
