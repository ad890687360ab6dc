"""Nothing in the output folder lets its reader test guesses at a secret."""

import json
import shutil
import sqlite3
import stat
from contextlib import closing

import pytest
from project import CHECKOUT, NEW, paddle_python

# irmatrix 527198c wrote it, in two runs of PROGRAM.
UNKEYED = CHECKOUT / "harness/tests/stored/store-1-digests"
PROGRAM = """
    static void reads(void **state) { getenv("DB_PASSWORD"); assert_non_null(fopen(".env", "r")); }
    int main(void) {
        const struct CMUnitTest tests[] = {cmocka_unit_test(reads)};
        return cmocka_run_group_tests(tests, NULL, NULL);
    }"""


def query(store, sql):
    with closing(sqlite3.connect(store)) as connection:
        return [value for row in connection.execute(sql) for value in row]


def stored_values(store):
    values = set()
    for table in ("digests", "outlines", "inputs", "input_sets", "memos", "counters"):
        values.update(query(store, f"SELECT * FROM {table}"))
    for parts in query(store, "SELECT parts FROM outlines"):
        values.update(parts[at : at + 8] for at in range(0, len(parts), 8))
    return values


def everything_in(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def test_nothing_that_is_stored_follows_from_a_secret_without_the_key(project, tmp_path):
    project.cases(
        "cases/test_a.py",
        "import settings",
        a="open('.env').read(); os.listdir('tokens'); os.stat('key.pem'); settings.token(); "
        "os.path.exists(os.environ['DB_PASSWORD']); dict(os.environ)",
    )

    def run(secret, cache):
        shutil.rmtree(project.reports, ignore_errors=True)
        shutil.rmtree(project.root / "cases/tokens", ignore_errors=True)
        project.write("cases/settings.py", f"KEY = '{secret}'\ndef token(): return '{secret}'\n")
        project.write("rules/a.rules", f"env test_a TOKEN={secret}")
        for name in (".env", "key.pem", f"tokens/{secret}"):
            project.write(f"cases/{name}", secret)
        env = {"DB_PASSWORD": secret, "IRMATRIX_CACHE": str(tmp_path / cache)}
        project.run("--mode", "pir", "--python", paddle_python(NEW), env=env, status=0)
        assert secret.encode() not in everything_in(project.reports)
        assert (tmp_path / cache / "store.key").read_bytes() not in everything_in(project.reports)
        return stored_values(project.reports / "store.sqlite")

    ours, wrong_guess, right_guess = run("hunter2", "a"), run("sesame12", "b"), run("hunter2", "b")
    assert {"DB_PASSWORD", "cases/.env", "cases/tokens", "cases/key.pem"} <= ours
    assert ours & right_guess <= wrong_guess


def test_the_key_is_made_once_and_without_it_files_run_again(project, tmp_path):
    project.compile("cases/test_program", PROGRAM)
    project.write("cases/.env", "1")

    def reasons(cache, out="0"):
        env = {"IRMATRIX_CACHE": str(tmp_path / cache)}
        project.run("--changed", "--out", out, env=env, status=0)
        with open(project.root / out / "results.jsonl") as record:
            return list(json.loads(record.readline())["changed"].values())

    env = {"IRMATRIX_CACHE": str(tmp_path / "cache")}
    for process in [project.start("run", "--changed", "--out", out, env=env) for out in range(4)]:
        process.communicate()
    assert [reasons("cache", out) for out in "0123"] == [[]] * 4
    assert stat.S_IMODE((tmp_path / "cache/store.key").stat().st_mode) == 0o600
    (tmp_path / "a file").touch()
    for cache in ("another", "a file", "a file"):
        assert reasons(cache) == ["the store's key is not in this cache folder"]
    assert reasons("cache") == []


@pytest.mark.parametrize("command", ["run --changed", "run", "history"])
def test_an_old_store_is_scrubbed_and_keeps_its_history(project, command):
    project.compile("cases/test_program", PROGRAM)
    project.write("cases/.env", "1")
    store = project.write("reports/store.sqlite", (UNKEYED / "store.sqlite").read_bytes())
    sql = "SELECT state FROM inputs WHERE state AND name IN ('DB_PASSWORD', 'cases/.env')"
    digests = [state.to_bytes(8, "big", signed=True) for state in query(store, sql)]
    assert len(digests) == 2 and all(one in store.read_bytes() for one in digests)
    assert project.irmatrix(*command.split(), status=0).err == ""
    assert not any(one in everything_in(project.reports) for one in digests)
    wanted = json.loads((UNKEYED / "history.json").read_text())["runs"]
    runs = json.loads(project.irmatrix("history", "--json", status=0).out)["runs"]
    assert len(wanted) == 2
    assert all(any(old.items() <= run.items() for run in runs) for old in wanted)


def test_another_program_s_database_is_left_alone(project):
    project.compile("cases/test_program", PROGRAM)
    project.write("cases/.env", "1")
    store = project.write("reports/store.sqlite", b"")
    for version in (0, 1):
        query(store, f"CREATE TABLE IF NOT EXISTS memos AS SELECT {version}")
        query(store, f"PRAGMA user_version = {version}")
        before = store.read_bytes()
        assert "irmatrix did not write it" in project.run(status=0).err
        assert store.read_bytes() == before


def test_an_old_store_that_is_damaged_leaves_the_output_folder(project, tmp_path):
    project.compile("cases/test_program", PROGRAM)
    project.write("cases/.env", "1")
    damaged = b"junk" + (UNKEYED / "store.sqlite").read_bytes()[4:]
    project.write("reports/store.sqlite", damaged)
    outcome = project.run(env={"IRMATRIX_CACHE": str(tmp_path / "cache")}, status=0)
    (kept,) = tmp_path.glob("cache/damaged/*")
    assert kept.read_bytes() == damaged and str(kept) in outcome.err
    assert b"DB_PASSWORD" not in everything_in(project.reports)
