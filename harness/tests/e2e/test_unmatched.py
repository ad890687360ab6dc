"""Whatever the user typed that selects or matches nothing is reported."""

PIR = ("--mode", "pir")


def test_a_misspelt_case_is_an_error_in_a_file_that_skips_or_is_disabled(project):
    project.cases("cases/test_skips.py", "raise unittest.SkipTest('no GPU')", a="pass")
    project.cases("cases/test_off.py", a="pass")
    project.cases("cases/test_fine.py", a="pass")
    project.write("rules/a.rules", "disable test_off")
    files = ["cases/test_skips.py", "cases/test_off.py"]
    project.run(*PIR, "cases/test_fine.py", *(f"{file}::T.test_a" for file in files), status=0)
    for file in files:
        for command in ("run", "list", "why"):
            told = project.irmatrix(command, *PIR, f"{file}::T.test_typo", status=2).err
            assert "no case 'T.test_typo'" in told


def test_labels_keywords_and_case_patterns_that_match_nothing_are_warnings(project):
    project.write(
        "cases/test_a.py",
        "import irmatrix\n@irmatrix.disable(paddle='nitely')\n"
        "def test_a(): pass\ndef test_b(): pass",
    )
    project.write(
        "rules/a.rules",
        "xfail test_a if paddle=develp\ntimeout test_a::test_z 5\nxfail * if paddle=2.6",
    )
    told = project.run(*PIR, "-k", "test_", "-k", "typo", status=0).err.splitlines()
    expected = [
        "cases/test_a.py:2: no interpreter has the label 'nitely'",
        "-k 'typo' matches no case",
        "rules/a.rules:1: no interpreter has the label 'develp'",
        "rules/a.rules:2: 'test_z' matches no case",
    ]
    assert len(told) == len(expected)
    assert all(part in line for part, line in zip(expected, told))


def test_failed_is_not_green_when_a_red_case_is_gone(project):
    project.program("cases/test_a", a="fail();", old="fail();")
    project.run(*PIR, status=1)
    project.program("cases/test_a", a="", new="fail();")
    assert "T.test_old was red in pir" in project.run("--failed", status=2).err


def test_failed_is_green_once_an_import_is_mended(project):
    project.cases("cases/test_a.py", "import missing", a="pass")
    project.run(*PIR, status=1)
    project.cases("cases/test_a.py", a="pass")
    project.run("--failed", status=0)
    assert project.verdicts() == {"T.test_a": "pass"}
