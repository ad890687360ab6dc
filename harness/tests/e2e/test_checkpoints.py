"""`model inspect` and `model diff` on what paddle.save writes."""

import os
import pickle
import resource
import struct

import pytest
from model_files import capped, inspect, run_script
from project import NEW, OLD

pytestmark = pytest.mark.xdist_group("models")


@pytest.fixture(scope="module")
def saved(new_project):
    project = new_project()
    project.entries = {}
    for version, pir in [(OLD, "0"), (NEW, "1")]:
        (project.root / version).mkdir()
        files = run_script("e2e/checkpoint_oracle.py", project.root / version, version, pir=pir)
        project.entries.update({f"{version}/{name}": one for name, one in files.items()})
    return project


def test_entries_equal_paddles_bit_for_bit(saved):
    for path, expected in saved.entries.items():
        found = {
            one["name"]: one.get("text") or [one["dtype"], one["shape"], one["sha256"]]
            for one in inspect(saved, path, "--checksums")["params"]
        }
        assert found == {name or "(value)": one for name, one in expected.items()}, path
    sliced = [path for path in saved.entries if b"@@.1" in (saved.root / path).read_bytes()]
    assert len(sliced) > 4


def test_inspect_lists_a_state_dict(saved):
    out = saved.irmatrix("model", "inspect", f"{OLD}/net.pdparams", status=0).out
    assert ["weight", "float32", "[3,", "2]", "linear_0.w_0"] in map(str.split, out.splitlines())
    names = [one["name"] for one in inspect(saved, f"{NEW}/net.pdopt")["params"]]
    assert {"linear_0.w_0_moment1_0", "LR_Scheduler/last_lr"} <= set(names)


def test_diff_takes_checkpoints_and_exports(saved):
    for other in (f"{NEW}/net.pdparams", f"{OLD}/export/net", f"{NEW}/export/net"):
        saved.irmatrix("model", "diff", f"{OLD}/net.pdparams", other, "--atol", "1e-5", status=0)
    refused = saved.irmatrix("model", "diff", *[f"{OLD}/net.pdopt"] * 2, "--outputs", status=2)
    assert "has no graph to run" in refused.err


def test_diff_shows_numbers_texts_and_keys(project):
    project.write("a.pdopt", pickle.dumps({"epoch": 3, "by": "a", "w_0": [1.0], "same": None}))
    project.write("b.pdopt", pickle.dumps({"epoch": 4, "by": "b", "w": [1.0], "same": None}, 2))
    out = project.irmatrix("model", "diff", "a.pdopt", "b.pdopt", status=1).out
    assert "epoch  int64 []  largest difference 1" in out and "by  'a' -> 'b'" in out
    assert "1 equal, 2 with other values, 1 only in A, 1 only in B" in out


def test_nothing_in_a_checkpoint_runs(project):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(project.root / "ran"),)

    project.write("trap.pdparams", pickle.dumps({"w": Trap()}))
    assert inspect(project, "trap.pdparams")["params"][0] == {
        "name": "w",
        "text": "posix.mkdir(...)",
    }
    assert not (project.root / "ran").exists()


def test_a_large_checkpoint_needs_little_memory(project):
    size = 300 << 20
    with (project.root / "large.pdparams").open("wb") as file:
        file.write(b"\x80\x04cnumpy.core.multiarray\n_reconstruct\n)R(K\x01")
        file.write(b"J" + struct.pack("<i", size) + b"\x85cnumpy\ndtype\nU\x02u1\x85R\x89")
        file.write(b"\x8e" + struct.pack("<Q", size))
        file.seek(size, os.SEEK_CUR)
        file.write(b"tb.")
    limit = capped(resource.RLIMIT_AS, 100)
    project.irmatrix("model", "diff", "large.pdparams", "large.pdparams", status=0, **limit)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "is empty"), (b"version https://git-lfs", "git lfs pull"), (b"\x80\x04}", "cut short")],
)
def test_a_wrong_file_is_named(project, content, cause):
    project.write("net.pdparams", content)
    said = project.irmatrix("model", "inspect", "net.pdparams", status=2).err
    assert "net.pdparams" in said and cause in said
