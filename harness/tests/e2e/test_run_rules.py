"""Rules as the runner applies them. Their syntax has tests of its own."""

import itertools

from project import CHECKOUT


def spans(cells):
    return [(cell["start"], cell["start"] + cell["seconds"]) for cell in cells]


def most_at_once(cells):
    edges = sorted(edge for start, end in spans(cells) for edge in ((start, 1), (end, -1)))
    return max(itertools.accumulate(step for _, step in edges))


def test_serial_max_each_and_resources_hold_across_columns(project):
    # The first files wait for company, so that the overlap is certain however slow the machine is.
    wait = """
        #include <sys/stat.h>
        static void gather(const char *group, int wanted) {
            FILE *marks = fopen(group, "a");
            fputc('x', marks);
            fclose(marks);
            for (struct stat found; !stat(group, &found) && found.st_size < wanted;) usleep(10000);
            usleep(200000);
        }
    """
    for index in range(3):
        project.program(f"cases/test_free{index}", wait, a='gather("free", 3);')
        project.program(f"cases/test_capped{index}", wait, a='gather("capped", 2);')
        project.program(f"cases/test_serial{index}", a="usleep(200000);")
        project.program(f"cases/test_device{index}", a='puts(getenv("CARD")); usleep(200000);')
    project.program("cases/test_each", a="usleep(300000);", b="usleep(300000);")
    project.write(
        "rules/a.rules",
        """
        serial   test_serial*
        parallel test_serial* max=9   # serial beats a later parallel
        parallel test_capped* max=2
        parallel test_each    each=1
        resource test_device* CARD=3,5
        """,
    )
    project.run("--in-place", "-j8", status=0)
    cells = project.cells()

    def named(part):
        return [cell for cell in cells if part in cell["file"]]

    for serial in named("serial"):
        assert all(most_at_once([serial, other]) == 1 for other in cells if other is not serial)
    assert len(named("serial")) == 6
    assert most_at_once(named("capped")) == 2
    assert most_at_once(named("free")) >= 3
    assert most_at_once(named("each")) == 1
    by_card = [[c for c in named("device") if project.log(c) == card] for card in (b"3\n", b"5\n")]
    assert [most_at_once(users) for users in by_card] == [1, 1]
    assert sum(map(len, by_card)) == 6


def test_env_path_static_preload_timeout_isolate_and_modes(project):
    project.write("lib/helper.py", "import os\nLOADED_IN = os.getpid()\nWHO = 'lib'")
    project.write("lib/shadowed.py", "WHO = 'lib'")
    project.write("cases/shadowed.py", "WHO = 'own folder'")
    project.write("tools/lists.py", "STATIC = [\n  'test_static',  # comment\n]\nraise SystemExit")
    project.cases(
        "cases/test_env.py",
        resource="assert os.environ['CARD'] == '3'",
        early="assert sys.flags.optimize == 0 and sys.dont_write_bytecode",
        adds="assert (os.environ['A'], os.environ['B']) == ('later', 'two words')",
        flag="assert paddle.get_flags('FLAGS_call_stack_level')['FLAGS_call_stack_level'] == 2",
        cwd="assert os.getcwd() == os.path.dirname(__file__) and paddle.in_dynamic_mode()",
        path="import helper, shadowed; assert (helper.WHO, shadowed.WHO) == ('lib', 'own folder')",
    )
    project.cases("cases/test_static.py", "assert not paddle.in_dynamic_mode()", a="pass")
    project.cases("cases/test_warm.py", "import helper", a="assert helper.LOADED_IN != os.getpid()")
    project.cases("cases/test_slow.py", cut="time.sleep(60)", spared="time.sleep(1.5)")
    fresh = "assert not seen; seen.append(1)"
    project.cases("cases/test_apart.py", "seen = []", a=fresh, b=fresh)
    project.program("cases/test_other_mode", a="")
    project.write(
        "rules/a.rules",
        """
        env     test_env  A=first PYTHONDONTWRITEBYTECODE=1 FLAGS_call_stack_level=2
        env     test_env  A=later "B=two words"
        path    cases/*   lib
        static  @tools/lists.py:STATIC
        preload test_warm helper
        timeout test_slow::*cut 1
        isolate test_apart case
        modes   *         pir
        modes   test_other_mode default pt
        resource test_env CARD=3
        """,
    )
    project.run(env={"A": "inherited"}, status=1)
    verdicts = project.verdicts("file", "case", "mode")
    assert verdicts.pop(("cases/test_slow.py", "T.test_cut", "pir")) == "timeout"
    assert list(verdicts.values()) == ["pass"] * 13
    assert {mode for file, _, mode in verdicts if "other" in file} == {"default", "pt"}
    assert (
        "rules/a.rules:4, entry at tools/lists.py:2"
        in project.cell(file="cases/test_static.py")["placed_by"]
    )
    project.run("cases/test_other_mode", "--mode", "legacy,pt", status=0)
    assert project.verdicts("mode") == {"pt": "pass"}


def test_disable_and_xfail(project):
    project.cases("cases/test_never.py", "open('imported', 'w')", a="pass")
    project.cases("cases/test_a.py", off="pass", known="1 / 0", mended="pass", dies="os._exit(0)")
    project.cases("cases/test_b.py", dies="os._exit(0)", skips="self.skipTest('')", off="1 / 0")
    project.write("cases/test_broken.py", "import nothing_of_this_name")
    project.write(
        "rules/a.rules",
        """
        disable test_never                 # it has side effects
        xfail   test_a
        xfail   test_b  crash
        xfail   test_broken::
        disable *::*off  if mode=pir paddle>=3.0
        """,
    )
    project.run("--mode", "pir", status=1)
    assert project.verdicts("file", "case") == {
        ("cases/test_never.py", "T.test_a"): "disabled",
        ("cases/test_a.py", "T.test_off"): "disabled",
        ("cases/test_a.py", "T.test_known"): "xfail",
        ("cases/test_a.py", "T.test_mended"): "xpass",
        ("cases/test_a.py", "T.test_dies"): "crash",
        ("cases/test_b.py", "T.test_dies"): "xfail",
        ("cases/test_b.py", "T.test_skips"): "skip",
        ("cases/test_b.py", "T.test_off"): "disabled",
        ("cases/test_broken.py", ""): "xfail",
    }
    never = project.cell(file="cases/test_never.py")
    assert never["message"] == "it has side effects (rules/a.rules:1)"
    assert not (project.root / "cases/imported").exists()
    project.run("cases/test_never.py", "--mode", "pir", status=5)


def test_windows_rules_disable_a_shipped_case(project):
    arguments = ("--platform", "windows", "--mode", "pir", "--out", project.reports)
    shown = project.irmatrix("list", *arguments, cwd=CHECKOUT, status=0).out
    by_rule = [line for line in shown.splitlines() if "rules/disabled.rules:" in line]
    file, place = by_rule[0].split("::")[0], by_rule[0].rsplit("(", 1)[1].split(")")[0]
    rule = (
        (CHECKOUT / "rules/disabled.rules").read_text().splitlines()[int(place.split(":")[1]) - 1]
    )
    assert "platform=windows" in rule
    assert place in project.run(file, *arguments, cwd=CHECKOUT).out
