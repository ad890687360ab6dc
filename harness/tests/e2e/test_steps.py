"""Steps: the after rule, named scripts and --run."""

import json
import shlex

import pytest
from project import CHECKOUT, NEW, OLD, paddle_python, read_cells, read_record

PADDLES = ("--from", OLD, "--to", NEW)
ONE = ("--mode", "pir")


def logging(name, body=""):
    """The body of a C case that notes its run in the file that $LOG names."""
    return f'FILE *log = fopen(getenv("LOG"), "a"); fputs("{name} ", log); fclose(log); {body}'


@pytest.fixture
def chain(project, tmp_path_factory):
    """Three programs whose names are in the opposite order, and one that stands alone."""
    log = tmp_path_factory.mktemp("log") / "log"
    project.program("train", a="usleep(100000);" + logging("train", 'assert_null(getenv("BAD"));'))
    project.program("export", b=logging("export", 'assert_null(getenv("BAD_EXPORT"));'))
    project.program("deploy", c=logging("deploy"))
    project.program("other", d="")
    project.write("rules/a.rules", "after export train\nafter deploy export\n")

    def run(*arguments, status, command="run", **variables):
        log.write_text("")
        env = {"LOG": str(log), **variables}
        project.outcome = project.irmatrix(command, *arguments, *ONE, status=status, env=env)
        return log.read_text().split()

    project.order = run
    return project


def test_a_step_waits_and_brings_its_predecessors(chain):
    assert chain.order("-j4", status=0) == ["train", "export", "deploy"]
    assert chain.order("export", status=0) == ["train", "export"]
    assert chain.order("deploy", "-k", "test_c", status=0) == ["train", "export", "deploy"]
    assert chain.order("export", "--repeat", 2, status=0) == ["train"] * 2 + ["export"] * 2


def test_a_red_step_stops_those_behind_it(chain):
    assert chain.order("--retries", 1, status=1, BAD="1") == ["train", "train"]
    verdicts = {"train": "fail", "export": "notrun", "deploy": "notrun", "other": "pass"}
    assert chain.verdicts("file") == verdicts
    assert chain.cell(file="deploy")["blocked_by"] == "export"
    assert "it comes after train, which failed" in chain.outcome.out
    chain.irmatrix("rules", "update", status=0)
    chain.order(status=0, BAD="1")
    assert chain.verdicts("file") == {
        **verdicts,
        "train": "xfail",
        "export": "skip",
        "deploy": "skip",
    }


def test_failed_and_why_run_the_predecessors_again(chain):
    chain.order(status=1, BAD_EXPORT="1")
    order = chain.order("export::T.test_b", "--runs", 2, command="why", status=0, BAD_EXPORT="1")
    assert order[0] == "train" and order.count("train") == 2  # once in each mode
    assert "fails every time" in chain.outcome.out
    assert chain.order("--failed", status=0) == ["train", "export", "deploy"]
    assert "other" not in chain.verdicts("file")


def test_the_printed_rerun_keeps_the_steps_out_of_the_project(project):
    project.program("train", a='fclose(fopen("weights", "w"));')
    project.program("export", b="fail();")
    project.write("rules/a.rules", "after export train")
    project.write("weights", "trained for a week")
    rerun = project.run(status=1).out.partition("To rerun a cell")[2].splitlines()[1]
    assert project.shell(rerun).returncode == 1
    assert (project.root / "weights").read_text() == "trained for a week"


def test_changed_follows_the_order_both_ways(chain):
    chain.write("weights", "1")
    chain.program("train", a='fclose(fopen("weights", "r"));')
    chain.program("export", b="")
    chain.program("deploy", c="")

    def ran(*arguments):
        chain.order("--changed", *arguments, status=0)
        return sorted(cell["file"] for cell in chain.cells() if not cell.get("reused"))

    assert len(ran()) == 4 and not ran()
    chain.program("export", b="usleep(1);")
    assert ran() == ["deploy", "export", "train"]
    chain.write("weights", "2")
    assert ran("train") == ["train"]
    assert ran() == ["deploy", "export", "train"]


def test_a_shard_gets_a_whole_chain(chain):
    shards = []
    for number in (1, 2):
        chain.order("--shard", f"{number}/2", status=0)
        shards.append(sorted(chain.verdicts("file")))
    assert shards == [["deploy", "export", "train"], ["other"]]


def test_the_rule_commands_know_the_order(chain):
    chain.irmatrix("rules", "check", "--strict", status=0)
    assert "export" in chain.irmatrix("rules", "explain", "deploy", status=0).out
    chain.irmatrix("rules", "rename", "export", "save", status=0)
    assert (chain.root / "rules/a.rules").read_text() == "after save train\nafter deploy save\n"
    for rules, words in {
        "\nafter export trian": "a.rules:2: *'trian' matches no file*did you mean 'train'?",
        "after export train\nafter train export": "*these wait for each other: ",
    }.items():
        chain.write("rules/a.rules", rules.encode())
        for said in (chain.irmatrix("rules", "check").out, chain.run(status=2).err):
            assert all(part in said for part in words.split("*")), said


def test_failures_are_found_in_what_a_step_starts(project):
    project.write("bad.py", "import sys\nsys.excepthook(OSError, OSError(), None)\n{}['key']")
    project.write("caught.py", "import sys\ntry:\n    1 / 0\nexcept Exception:\n    sys.exit(4)")
    project.write("crash.py", "import ctypes, paddle\nctypes.string_at(0)")
    project.write("shape.py", "import paddle\npaddle.ones([2]).reshape([3])")
    project.write(
        "starts.py", "import subprocess\nsubprocess.run(['python', 'bad.py'], check=True)"
    )
    project.write("own.py", "import os\nos.system('python bad.py')\n[][0]")
    project.write(
        "go.sh", "set -e\nexport PYTHONPATH=.\npython -c 'import no' || :\npython3 bad.py\n:"
    )
    project.write(
        "rules/a.rules",
        """
        script starts.py
        script own.py
        command shell  sh go.sh
        command shape  python shape.py
        command caught  sh -c "python caught.py; exit $?"
        command crash  sh -c "python crash.py; exit $?"
        """,
    )
    project.write("rules/b.rules", f'command venv  {paddle_python(OLD)} -c "import paddle"')
    steps = ("--run", "cd rules && python ../bad.py | cat", "--run", "python bad.py")
    out = project.run(".", *steps, *ONE, status=1).out
    found = {
        cell["file"]: (cell["verdict"], cell.get("exception"), *cell.get("site", {}).values())
        for cell in project.cells()
    }
    assert found == {
        **dict.fromkeys(["starts.py", "shell", "bad.py"], ("fail", "KeyError", "bad.py", 3)),
        "own.py": ("fail", "IndexError", "own.py", 3),
        "caught": ("fail", "ZeroDivisionError", "caught.py", 3),
        "crash": ("crash", None, "crash.py", 2),
        "bad.py#2": ("notrun", None),
        "venv": ("error", None),
        "shape": ("fail", "ValueError", "shape.py", 2),
    }
    assert "Advice" not in out  # such as that of Paddle's import, to install ccache
    assert "not the column's" in project.cell(file="venv")["message"]
    assert b"KeyError" in project.log(project.cell(file="shell"))
    project.write("bad.py", "")
    project.run("--failed", "-k", "bad.py#2", status=0)
    assert project.verdicts("file") == {"bad.py": "pass", "bad.py#2": "pass"}


def test_the_root_hides_no_module_from_a_typed_command(project):
    project.write("colorsys.py", "1 / 0")
    project.write("only_here.py", "")
    project.write("tools/a.py", "import colorsys, only_here")
    project.run("--run", "python tools/a.py", "--path", ".", *ONE, status=0)


TRAIN = """
    import paddle

    def test_epoch(net):
        print(float(net(paddle.rand([1, 2])).sum()))

    net = paddle.nn.Linear(2, 2)
    test_epoch(net)
    paddle.save(net.state_dict(), "out/net.pdparams")
    """
EXPORT = """
    import sys, paddle
    net = paddle.nn.Linear(2, 2)
    net.set_state_dict(paddle.load("out/net.pdparams"))
    paddle.jit.save(net, sys.argv[1], [paddle.static.InputSpec([1, 2])])
    """
PREDICT = """
    from paddle import inference
    inference.create_predictor(inference.Config("out/m.pdmodel", "out/m.pdiparams"))
    """


def test_upgrade_names_what_stops_a_pipeline(project):
    project.write("train.py", TRAIN)
    project.write("export.py", EXPORT)
    project.write("predict.py", PREDICT)
    project.write("out/m.pdmodel", (CHECKOUT / "cases/models/paddle2/tiny.pdmodel").read_bytes())
    steps = ("python export.py out/m", "python predict.py", "echo done")
    options = [word for step in steps for word in ("--run", step)]
    out = project.irmatrix("upgrade", "train.py", *options, *PADDLES, status=1).out
    (item,) = [
        item
        for item in json.loads((project.reports / "upgrade.json").read_text())["items"]
        if item["kind"] != "suspect"
    ]
    assert (item["file"], item["line"], item["id"]) == ("predict.py", 2, "export-suffix")
    assert "It passes on the new Paddle under legacy IR" in out
    assert "echo::command  notrun: it comes after predict.py, which failed" in out
    assert project.cell(file="train.py", paddle=NEW, mode="default")["values"] == "agree"
    assert list(read_record(project.reports)[0]["steps"])[:2] == ["train.py", "export.py"]
    rerun = shlex.join(["upgrade", "train.py", *options[:4], *PADDLES])
    assert rerun in (project.reports / "junit.xml").read_text().replace("&apos;", "'")
    assert [path.name for path in project.root.glob("out/*")] == ["m.pdmodel"]


def test_a_package_s_module_is_not_suggested_as_a_step(project):
    for path in ("shop/__init__.py", "shop/config.py", "examples/fit.py"):
        project.write(path, "print()")
    out = project.irmatrix("upgrade", *PADDLES, status=5).out
    assert "python examples/fit.py" in out and "config.py" not in out


def test_upgrade_without_tests_shows_suspects_and_suggests_steps(project):
    project.write("tools/train.py", "import paddle\npaddle.static.ExecutionStrategy()")
    project.write("tools/export_model.py", "if __name__ == '__main__':\n    pass")
    project.write("lib/predictor.py", "class Predictor:\n    pass")
    project.write("deploy/infer.sh", "")
    project.write("README.md", "```\r\npython3 tools/train.py \\\r\n  -c a.yml  # short\r\n```")
    out = project.irmatrix("upgrade", *PADDLES, status=5).out
    assert "tools/train.py:2" in out and not read_cells(project.reports)
    command = out[out.index("irmatrix upgrade") : out.index("Page:")].replace("\\\n", "")
    assert shlex.split(command)[2:] == [
        *PADDLES,
        *("--run", "python tools/train.py -c a.yml"),
        *("--run", "python tools/export_model.py"),
        *("--run", "bash deploy/infer.sh"),
    ]
