"""The manual's commands work, its links lead somewhere, and its table of includes is true."""

import os
import re
import shutil
import subprocess

import pytest
from project import CHECKOUT, IRMATRIX, Project, environment

README, CHINESE = CHECKOUT / "README.md", CHECKOUT / "README.zh-CN.md"
PROTOCOL = CHECKOUT / "harness/driver/PROTOCOL.md"
MANUAL = [CHECKOUT / "CHANGELOG.md", *sorted(CHECKOUT.glob("docs/*.md"))]
BESIDE_THE_CODE = [
    PROTOCOL,
    CHECKOUT / "cases/README.md",
    CHECKOUT / "harness/tests/bench/README.md",
]
# What the README calls "your project". It breaks on Paddle 3 until it is edited.
YOUR_TEST = """
    import paddle

    def test_total():
        assert (paddle.to_tensor([0.5, 1.5]) * paddle.arange(2)).sum() == 1.5
"""


def name_of(page):
    return str(page.relative_to(CHECKOUT))


def blocks_of(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def commands_in(text):
    return re.findall(r"^\$ (.*)", text, re.MULTILINE)


@pytest.mark.parametrize(
    "page", [page for page in (README, *MANUAL) if commands_in(page.read_text())], ids=name_of
)
def test_every_command_shown_works(page, tmp_path):
    """A block whose first line is a comment with only a path is a file for the later commands."""
    commands = commands_in(page.read_text())
    if page == README:
        Project(tmp_path).write("test_cart.py", YOUR_TEST)
    elif not all("shop" in command for command in commands):  # which is a project of its own
        for folder in ("cases", "rules"):
            shutil.copytree(CHECKOUT / folder, tmp_path / folder)
        shutil.copytree(IRMATRIX.parent / "cases", tmp_path / "build/cases")
    for _, text in blocks_of(page):
        if named := re.match(r"# ([\w/]+\.\w+)\n", text):
            Project(tmp_path).write(named[1], text)
        else:
            for command in commands_in(text):
                check_command(command, tmp_path)


def check_command(command, folder):
    env = environment(PATH=f"{IRMATRIX.parent}:{os.environ['PATH']}")
    done = subprocess.run(
        ["bash", "-c", command], cwd=folder, env=env, capture_output=True, text=True
    )
    expected = re.search(r"# exits (\d+)$", command)
    assert done.returncode == int(expected[1] if expected else 0), (
        command + done.stdout + done.stderr
    )


def test_the_chinese_readme_shows_the_commands_that_were_run():
    """Only the comments in its blocks are translated."""
    english, chinese = (
        [(language, re.sub(r" +# .*", "", text)) for language, text in blocks_of(page)]
        for page in (README, CHINESE)
    )
    assert commands_in(CHINESE.read_text()) and chinese == english


@pytest.mark.parametrize("readme", [README, CHINESE], ids=name_of)
def test_the_readme_lists_every_page(readme):
    assert [name for name in map(name_of, MANUAL) if f"({name})" not in readme.read_text()] == []


@pytest.mark.parametrize("page", [README, CHINESE, *MANUAL, *BESIDE_THE_CODE], ids=name_of)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_includes_point_one_way():
    page = (CHECKOUT / "docs/architecture.md").read_text().split("## A run")[0]
    rows = re.findall(r"^\| `(\w+)` \|.*\|(.*)\|$", page, re.MULTILINE)
    folders = [folder for folder, _ in rows]
    includes = []
    for position, (folder, listed) in enumerate(rows):
        allowed = (
            folders[: position + 1]
            if "all" in listed
            else ["base", folder, *re.findall(r"\w+", listed)]
        )
        assert set(allowed) <= set(folders[: position + 1])
        for source in (CHECKOUT / "harness" / folder).rglob("*.[ch]"):
            for header in re.findall(r'^#include "(\w+/.*)"', source.read_text(), re.MULTILINE):
                assert header.split("/")[0] in allowed, f"{source} includes {header}"
                includes.append(f"{source.relative_to(CHECKOUT / 'harness')} {header}")
    subprocess.run(["tsort"], input="\n".join(includes).encode(), capture_output=True, check=True)


def test_no_two_files_or_types_share_a_name():
    sources = [path for path in (CHECKOUT / "harness").rglob("*.[ch]")]
    types = [
        name
        for path in sources
        if "tests" not in path.parts
        for name in re.findall(
            r"^(?:typedef (?:enum|struct) \{.*)?\} (\w+);", path.read_text(), re.M
        )
    ]
    for names in ([path.name for path in sources], types):
        assert names and not {name for name in names if names.count(name) > 1}


def test_the_protocol_page_has_every_message_and_request_key():
    page = PROTOCOL.read_text()
    driver = "".join(path.read_text() for path in (CHECKOUT / "harness/driver").rglob("*.py"))
    events = set(re.findall(r'\.ask\(\s*"(\w+)"', driver))
    keys = set(re.findall(r'request(?:\[|\.get\()"(\w+)"', driver))
    assert events and keys
    assert {name for name in events | keys if f"`{name}`" not in page} == set()


def test_calls_between_files_point_one_way():
    objects = (IRMATRIX.parent / "objects/harness").rglob("*.o")
    sources = {path: CHECKOUT / path.relative_to(IRMATRIX.parent / "objects") for path in objects}
    built = [path for path, source in sources.items() if source.with_suffix(".c").exists()]
    listed = subprocess.check_output(["nm", "-gAP", *built], text=True)
    symbols = [line.split()[:3] for line in listed.splitlines()]
    homes = {name: file for file, name, kind in symbols if kind != "U"}
    calls = [
        f"{file} {homes[name]}" for file, name, kind in symbols if kind == "U" and name in homes
    ]
    assert calls
    order = subprocess.run(["tsort"], input="\n".join(calls), capture_output=True, text=True)
    assert order.stderr == ""
