"""Each column works in a tree of its own, and the project stays as it was."""

import json
import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import file_games
import pytest
from project import IRMATRIX, NEW, OLD, Project, environment, wait_until
from unprivileged import NOBODY, OF_NAMESPACES, confined

GAMES = 40


def state(folder):
    times = {
        path: (path.lstat().st_mtime_ns, path.lstat().st_ctime_ns)
        for path in folder.rglob("*")
        if "reports" not in path.relative_to(folder).parts
    }
    return file_games.snapshot(folder, skipped=["reports"]), times


def shell_cases(project, name, **commands):
    """A program whose cases are shell commands, which need no Paddle."""
    bodies = {
        key: f"assert_int_equal(system({json.dumps(f'set -ex; {command}')}), 0);"
        for key, command in commands.items()
    }
    return project.program(name, **bodies)


def link_large_data(project):
    data = project.root.parent / "data"
    data.mkdir()
    (data / "labels.txt").write_text("cat")
    for name in ("huge.bin", "old.pdparams"):
        with open(data / name, "wb") as file:
            file.truncate(50 << 30)
    (project.root / "data").symlink_to(data)
    return data


@pytest.fixture(scope="module")
def in_python(new_project):
    project = new_project()
    project.write("rules/a.rules", "cwd * root")
    project.write("src/shop/__init__.py", "")
    project.write("file_games.py", Path(file_games.__file__).read_bytes())
    for seed in range(GAMES):
        file_games.fill(f"{project.root}/games/{seed}", seed)
    project.write(
        "test_view.py",
        f"""
        import importlib, os, socket, sqlite3, subprocess, sys
        from pathlib import Path
        import file_games, irmatrix, shop

        ROOT = Path({str(project.root)!r})
        MODE = os.environ["IRMATRIX_MODE"]

        def test_like_a_real_folder(tmp_path):
            for seed in range({GAMES}):
                file_games.fill(f"{{tmp_path}}/{{seed}}", seed)
                file_games.compare(f"{{ROOT}}/games/{{seed}}", f"{{tmp_path}}/{{seed}}", seed, 60)
            subprocess.run(["rm", "-r", ROOT / "games"], check=True)

        def test_paths_are_the_roots():
            os.chdir(ROOT)
            Path("new/deep").mkdir(parents=True)
            os.chdir("new/deep")
            assert Path.cwd() == ROOT / "new/deep" and Path(__file__).resolve().parent == ROOT
            assert Path("../../../sibling.txt").read_text() == "beside"
            script = Path("where.sh")
            script.write_text('#!/bin/sh -e\\necho "$0" "$1" $(pwd -P)')
            script.chmod(0o755)
            said = subprocess.check_output(["./where.sh", "x"], text=True, env={{}})
            assert said.split() == ["./where.sh", "x", str(Path.cwd())]
            os.chdir(ROOT)

        def test_a_package_on_the_real_path():
            with open(Path(shop.__file__).with_name("made.py"), "x") as file:
                file.write(f"MODE = {{MODE[:3]!r}}")
            assert importlib.import_module("shop.made").MODE == MODE[:3]

        def test_native_code_and_sockets():
            with sqlite3.connect(ROOT / "notes.db") as database:
                database.execute("create table once (x)")
            with socket.socket(socket.AF_UNIX) as server, socket.socket(socket.AF_UNIX) as client:
                server.bind("door")
                server.listen()
                client.connect("door")

        def answer():
            (ROOT / "answer").write_text((ROOT / "question").read_text())

        def test_run_in():
            (ROOT / "question").write_text(MODE)
            irmatrix.run_in(answer, mode="legacy" if MODE == "pir" else "pir")
            assert (ROOT / "answer").read_text() == MODE
        """,
    )
    project.write(
        "test_retried.py",
        """
        import os
        from pathlib import Path
        import pytest

        @pytest.fixture(scope="module")
        def folder():
            os.mkdir("fixture")

        def test_before(folder):
            with open("fixture/log", "a") as log:
                log.write("before ")

        def test_flaky(folder):
            with open("fixture/log", "a") as log:
                log.write("flaky ")
            assert Path("fixture/log").read_text() == "before flaky "
            tried = Path("..", os.environ["IRMATRIX_MODE"])
            if not tried.exists():
                tried.touch()
                assert False
            Path("fixture/trained").touch()
        """,
    )
    (project.root.parent / "sibling.txt").write_text("beside")
    project.before = state(project.root)
    env = {"PYTHONPATH": str(project.root / "src")}
    project.outcome = project.run("--retries", 1, env=env, status=0)
    return project


def test_a_tree_is_the_project_with_its_columns_own_changes(in_python):
    verdicts = in_python.only("test_view.py").verdicts("case", "mode")
    assert list(verdicts.values()) == ["pass"] * 10
    assert state(in_python.root) == in_python.before


def test_a_retry_starts_from_what_the_case_first_had_and_its_files_count(in_python):
    for mode in ("legacy", "pir"):
        assert in_python.cell(case="test_flaky", mode=mode)["verdict"] == "flaky"
        kept = in_python.reports / f"files/{NEW}-{mode}"
        assert (kept / "fixture/trained").exists() and (kept / "answer").read_text() == mode


def test_bytecode_is_kept_only_for_the_projects_own_sources(in_python):
    kept = {path.name.split(".")[0] for path in in_python.reports.rglob("*.pyc")}
    assert "file_games" in kept and "made" not in kept


def test_shared_imports_follow_the_tree(project):
    project.write("setting", "old")
    project.write("config.py", "with open('setting') as file:\n    VALUE = file.read()")
    project.write("logs.py", "import os\nif not os.path.exists('logs'):\n    os.mkdir('logs')")
    for name in "abc":
        project.write(f"test_logs_{name}.py", "import logs\ndef test_a(): open('logs/a', 'w')")
        project.write(
            f"test_uses_{name}.py",
            """
            import config
            def test_a():
                assert config.VALUE == open("setting").read()
                open("setting", "a").write("er")
            """,
        )
    for options in ([], ["--mode", "pir"]):
        outcome = project.run("-v", "-j1", *options, status=0)
        assert "they use setting, which a case has changed" in outcome.err


def test_shared_imports_follow_a_file_outside_the_tree(project):
    project.write("../setting", "old")
    project.write("config.py", "with open('../setting') as file:\n    VALUE = file.read()")
    for name in "ab":
        check = "assert config.VALUE == open('../setting').read()"
        project.cases(
            f"test_{name}.py", "import config", a=f"{check}; open('../setting', 'a').write('er')"
        )
    project.run("-j1", status=0)


def test_upgrade_sees_a_stale_export_and_no_race(project):
    project.write(
        "test_deploy.py",
        """
        import os, time, paddle
        from paddle.static import InputSpec

        def test_export():
            paddle.jit.save(paddle.nn.Linear(2, 2), "output/net", [InputSpec([1, 2])])

        def test_predict():
            paddle.inference.create_predictor(
                paddle.inference.Config("output/net.pdmodel", "output/net.pdiparams")
            )

        def test_saves_loads_and_removes():
            assert not os.path.exists("best.pdparams")
            paddle.save({"x": paddle.ones([2])}, "best.pdparams")
            time.sleep(0.3)
            paddle.load("best.pdparams")
            os.remove("best.pdparams")
        """,
    )
    # Its cause is found by rerunning the last case, which needs what the first one wrote.
    project.write(
        "test_rerun.py",
        """
        import os, paddle, pytest

        @pytest.fixture(scope="module", autouse=True)
        def folder():
            os.mkdir("work")

        def test_prepares():
            open("work/input", "x").close()

        def test_promotes():
            os.remove("work/input")
            paddle.ones([2], "int32") + paddle.ones([2], "int64")
        """,
    )
    project.write("conftest.py", "open('conftest.log', 'a').close()")
    project.write("pytest.ini", "[pytest]")
    before = state(project.root)
    outcome = project.irmatrix("upgrade", "--from", OLD, "--to", NEW, status=1)
    red = {(cell["case"], cell["paddle"]) for cell in project.cells() if cell["verdict"] != "pass"}
    assert red == {("test_predict", NEW), ("test_promotes", NEW)}
    assert "promot" in project.cell(case="test_promotes", mode="legacy")["message"].lower()
    assert project.cell(case="test_predict", mode="legacy")["verdict"] == "pass"
    assert state(project.root) == before and "--in-place" not in outcome.out
    assert (project.reports / f"files/{OLD}-default/output/net.pdmodel").exists()
    assert "no --in-place" in project.irmatrix("upgrade", "--in-place", status=2).err


def test_what_was_kept_out_is_named_and_only_that_is_removed_later(project):
    for name in ("same.txt", "gone.txt"):
        project.write(name, "old\n")
    shell_cases(
        project,
        "test_a",
        a="echo $IRMATRIX_MODE > golden.txt; echo old > same.txt; rm -f gone.txt; "
        "echo > passing; rm passing; truncate -s 101M large.bin",
    )
    outcome = project.run(status=0)
    assert "project:\n  golden.txt\n  large.bin\n  gone.txt (removed)\nWhat" in outcome.out
    assert "--in-place" in outcome.out and "2 files that cases wrote could not" in outcome.err
    kept = project.reports / "files"
    assert sorted(path.name for path in kept.glob("pir/[!.]*")) == ["golden.txt", "same.txt"]
    assert (kept / "pir/golden.txt").read_text() == "pir\n"
    (kept / "pir/golden.txt").write_text("edited")
    project.run(status=0)
    assert (kept / "pir/golden.txt").read_text() == "edited"
    for options in (["--in-place", "-j1"], ["--mode", "pir"]):
        assert "kept out" not in project.run(*options, status=0).out
        (project.root / "golden.txt").unlink()
        assert [path for path in kept.rglob("*") if path.is_file()] == [kept / "pir/golden.txt"]


def test_an_export_to_json_hides_the_projects_older_one(project):
    for name in "abc":
        project.write(f"out/{name}.pdmodel", "old")
    shell_cases(
        project,
        "test_a",
        a="cd out; echo > a.json; test -e a.pdmodel; echo > a.pdiparams; test ! -e a.pdmodel; "
        "echo > b.pdiparams; echo > t; mv t b.json; echo > c.json; "
        "test $(ls *.pdmodel) = c.pdmodel; "
        "echo new > a.pdmodel; test $(cat a.pdmodel) = new; cd ..; rm -r out",
    )
    project.run(status=0)


def test_a_crowd_of_files_leaves_room_for_the_others(project):
    shell_cases(project, "test_a", a="mkdir a; echo > z.txt; cd a; seq 1000 | xargs touch")
    outcome = project.run(status=0)
    assert "project:\n  z.txt\n  a/1\n" in outcome.out and "and 991 more" in outcome.out
    assert (project.reports / "files/pir/z.txt").exists()
    assert len(list(project.reports.glob("files/pir/a/*"))) == 999


def test_changed_reuses_a_writer_unless_another_file_reads_its_work(project):
    project.program("test_a_makes", a='fclose(fopen("model", "w")); usleep(300000);')
    project.program("test_b_uses", a='while (!fopen("model", "r")) usleep(1000);')
    project.program("test_c_alone", a='assert_non_null(fopen("notes", "wx"));')
    for _ in range(2):
        outcome = project.run("--changed", "-v", "-j6", "--timeout", 20, status=0)
    assert {cell["file"] for cell in project.cells() if cell.get("reused")} == {"test_c_alone"}
    assert "it writes model, which test_b_uses reads" in outcome.out


def test_the_rest_of_the_checkout_with_an_output_folder_elsewhere(project):
    checkout = project.root.parent
    (checkout / ".git").mkdir()
    project.compile("move", "int main(int n, char **v) { return rename(v[1], v[2]); }", link="")
    shell_cases(
        project,
        "test_a",
        a="mkdir $TMPDIR/d; echo new > $TMPDIR/d/f; ./move $TMPDIR/d ../output; "
        "test ! -e $TMPDIR/d; ./move move $TMPDIR/m; test -x $TMPDIR/m -a ! -e move",
    )
    before = state(checkout)
    with tempfile.TemporaryDirectory(dir="/dev/shm") as out:
        assert "  ../output/f\n" in project.run("--out", out, status=0).out
        assert Path(out, "files/pir/__/output/f").read_text() == "new\n"
    assert state(checkout) == before


@pytest.mark.parametrize("is_root", [True, False])
def test_large_linked_data_without_privileges_or_namespaces(is_root):
    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder, "project"))
        data = link_large_data(project)
        project.write("locked.txt", "old").chmod(0o444)
        shell_cases(
            project,
            "test_a",
            a="unshare -Urm true && exit 1; test $(stat -c %s data/huge.bin) -gt 50000000000; "
            "env -i sh -c 'echo dog >> data/labels.txt'; test $(cat data/labels.txt) = catdog; "
            "echo new > $(realpath data/old.pdparams); test $(cat data/old.pdparams) = new; "
            "echo more >> data/huge.bin && exit 1; mv data/huge.bin . && exit 1; "
            "rm data/huge.bin; test $(ls data | wc -l) = 2; "
            "if echo > locked.txt; then test $(id -u) = 0; else test $(id -u) != 0; fi",
        )
        tool = Path(folder, "tool")
        tool.mkdir()
        for part in [*IRMATRIX.parent.glob("irmatrix*"), *IRMATRIX.parent.glob("*.so")]:
            shutil.copy(part, tool)
        wrapper = confined(project, *OF_NAMESPACES)
        user = {}
        if os.getuid() == 0 and not is_root:
            subprocess.run(["chown", "-R", f"{NOBODY}:{NOBODY}", folder], check=True)
            user = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        before = state(project.root), state(data)
        env = environment(IRMATRIX_CACHE=f"{folder}/cache")
        command = [wrapper, tool / "irmatrix", "run"]
        ran = subprocess.run(command, cwd=project.root, env=env, capture_output=True, **user)
        assert ran.returncode == 0, ran.stdout.decode() + ran.stderr.decode()
        assert b"test_a was not allowed to change or move data/huge.bin" in ran.stderr
        assert (state(project.root), state(data)) == before
        assert (project.reports / "files/pir/data/old.pdparams").read_text() == "new\n"


def test_without_ptrace_the_run_stops_and_says_what_works(project):
    shell_cases(project, "test_a", a="touch made")
    command = [confined(project, "ptrace"), IRMATRIX, "run"]
    env = environment(ASAN_OPTIONS="detect_leaks=0")  # LeakSanitizer needs ptrace too
    options = {"cwd": project.root, "env": env, "capture_output": True}
    refused = subprocess.run(command, **options)
    assert refused.returncode == 2 and b"--in-place" in refused.stderr
    assert not (project.root / "made").exists()
    subprocess.run([*command, "--in-place"], check=True, **options)
    subprocess.run([*command, "--mode", "pir"], check=True, **options)


def test_static_programs_are_held_and_leaks_are_still_found(project):
    source = 'int main(void) { return !fopen("static.txt", "wx"); }'
    project.compile("writer", source, "-static", link="")
    shell_cases(project, "test_static", a="env -i ./writer; test -e static.txt")
    main = "struct CMUnitTest T[] = {cmocka_unit_test(tidy), cmocka_unit_test(leaky)};"
    project.compile(
        "test_leaks",
        "void tidy(void **s) {} void leaky(void **s) { for (int i = 0; i < 9; i++) malloc(9); }"
        f"int main(void) {{ {main} return cmocka_run_group_tests(T, 0, 0); }}",
        "-fsanitize=address",
        "-w",
    )
    project.run(status=1)
    red = [cell for cell in project.cells() if cell["verdict"] != "pass"]
    assert len(red) == 2 and not (project.root / "static.txt").exists()
    assert all(b"detected memory leaks" in project.log(cell) for cell in red)
    project.run("-k", "tidy", status=0)


@pytest.mark.parametrize(
    "victims", [["irmatrix"], ["irmatrix-keeper"], ["irmatrix", "irmatrix-keeper"]]
)
def test_a_kill_leaves_the_project_untouched(project, victims):
    project.write("weights", "old")
    writes = "echo new > weights; mv weights w; mv w weights; : > ../began"
    shell_cases(project, "test_a", a=f"while [ ! -e ../stop ]; do {writes}; done")
    before = state(project.root)
    with project.start("run") as run:
        wait_until((project.root.parent / "began").exists)
        children = Path(f"/proc/{run.pid}/task/{run.pid}/children").read_text().split()
        names = {Path(f"/proc/{child}/comm").read_text().strip(): int(child) for child in children}
        for number in (signal.SIGSTOP, signal.SIGKILL):
            for victim in victims:
                os.kill(names.get(victim, run.pid), number)
        _, said = run.communicate()
    wait_until(lambda: not project.survivors())
    assert state(project.root) == before
    if "irmatrix" not in victims:
        assert run.returncode == 2 and b"has died" in said
    if len(victims) == 2:
        assert list(project.reports.glob(".trees/run-*"))
        (project.root.parent / "stop").touch()
        project.run(status=0)
    wait_until(lambda: not list(project.reports.glob(".trees/run-*")))
