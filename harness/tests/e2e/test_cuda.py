"""The real CUDA wheel, on a stand-in for NVIDIA's driver that logs who initialises it.

The stand-in runs no kernel, so Paddle goes on to use the CPU. No test here has seen a real GPU.
"""

import json
import subprocess
import sys

import pytest
from project import CACHE, OLD

DRIVER = """
    int cuInit(unsigned flags) {
        FILE *log = fopen(getenv("CUDA_LOG"), "a");
        fprintf(log, "%d\\n", getpid());
        fclose(log);
        return atoi(getenv("DEVICE_COUNT")) ? 0 : 100;
    }
    int cuDeviceGetCount(int *count) { *count = atoi(getenv("DEVICE_COUNT")); return 0; }
    int cuDriverGetVersion(int *version) { *version = 12000; return 0; }
    static int unsupported(void) { return 801; }
    int cuGetProcAddress(const char *name, void **function, int version, uint64_t flags) {
        void *own = dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
        *function = own ? own : (void *)unsupported;
        return 0;
    }
    int cuGetExportTable(const void **table, const void *id) { return 801; }
"""
CASE = """
    import json, os, sys, unittest
    had_paddle = "numpy" in sys.modules
    import paddle

    class T(unittest.TestCase):
        def test_a(self):
            self.assertTrue(paddle.is_compiled_with_cuda())
            with open(os.environ["CUDA_LOG"]) as log:
                initialised = str(os.getpid()) in log.read().split()
            device = os.environ.get("CUDA_VISIBLE_DEVICES")
            print(json.dumps({"initialised": initialised, "device": device, "ahead": had_paddle}))
"""
FILES = 6


@pytest.fixture(scope="session")
def cuda_python():
    folder = CACHE / f"paddle-gpu-{OLD}"
    if not (folder / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        packages = [f"paddlepaddle-gpu=={OLD}", "numpy<2", "setuptools"]
        subprocess.run([folder / "bin/pip", "install", "--quiet", *packages], check=True)
        (folder / "ready").touch()
    return folder / "bin/python"


def run(project, python, *arguments, devices=2, **variables):
    """What each case that ran has seen."""
    flags = ["-shared", "-fPIC", "-include", "dlfcn.h"]
    project.compile("driver/libcuda.so.1", DRIVER, *flags, link="-ldl")
    env = {
        "LD_LIBRARY_PATH": str(project.root / "driver"),
        "CUDA_LOG": str(project.root.parent / "cuda.log"),
        "DEVICE_COUNT": str(devices),
        **variables,
    }
    project.run("--python", python, "--mode", "legacy", "-j", 4, *arguments, env=env, status=0)
    cells = sorted(project.cells(), key=lambda cell: cell["file"])
    return [json.loads(project.log(cell).splitlines()[-1]) for cell in cells]


# One test, so that two workers never install the wheel at once.
@pytest.mark.slow
def test_the_process_that_initialises_cuda_runs_the_case(project, cuda_python):
    for number in range(FILES):
        project.write(f"cases/test_{number}.py", CASE)
    seen = run(project, cuda_python)
    assert [case["initialised"] for case in seen] == [True] * FILES
    assert {case["device"] for case in seen} == {"0", "1"}
    assert sum(case["ahead"] for case in seen) == FILES - 2

    one = "cases/test_0.py"
    for hidden in {"devices": 0}, {"CUDA_VISIBLE_DEVICES": ""}:
        assert not run(project, cuda_python, one, **hidden)[0]["initialised"], "so it is a fork"
    converted = CASE.replace("class T", "@__import__('irmatrix').to_static('ast')\n    class T")
    project.write(one, converted)
    (case,) = run(project, cuda_python, one, CUDA_VISIBLE_DEVICES="5,7")
    assert case["initialised"] and case["device"] in ("5", "7")

    rules = "resource test_0 CUDA_VISIBLE_DEVICES=0,1 count=2\nstart test_1 fork\n"
    project.write("rules/a.rules", rules + "env test_2 CUDA_VISIBLE_DEVICES=")
    seen = run(project, cuda_python, "cases/test_0.py", "cases/test_1.py", "cases/test_2.py")
    assert [(case["initialised"], case["device"]) for case in seen] == [
        (True, "0,1"),
        (False, None),
        (False, ""),
    ]
