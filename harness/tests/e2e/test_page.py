"""index.html, as a reader uses it in Chromium."""

import pytest
from playwright.sync_api import expect
from records import HOSTILE, HOSTILE_SHOWN, cell, chromium, write_record, write_runs

A, B = "cases/pir/test_a.py", "cases/legacy/test_b.py"


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport={"width": 1360, "height": 900})
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda asked: asked.url.startswith("file:") or faults.append(asked.url))
    yield page
    page.close()
    assert not faults


def show(project, page, lines, status, **options):
    write_record(project.reports, lines, **options)
    project.irmatrix("report", status=status)
    page.goto((project.reports / "index.html").as_uri())


def names(page):
    return page.locator("tr.case th > :first-child")


def mixed_run():
    tries = [{"verdict": "fail", "message": "first try lost"}, {"verdict": "pass"}]
    for number in range(3):
        message = f"TypeError: no kernel for tmp_{number} at 0x{number}f\nTraceback {number}"
        more = {"log": "logs/a.log", "line": 7, "placed_by": "rules/serial.rules:2: serial"}
        yield cell(A, f"Op.test_{number}", "legacy")
        yield cell(A, f"Op.test_{number}", "pir", "error", message, **more)
    yield cell(B, "Old.test_flaky", "legacy", "flaky", attempts=tries)
    yield cell(B, "Old.test_flaky", "pir")
    yield cell(B, "Old.test_off", "legacy", left_mode=True)
    yield cell(B, "Old.test_off", "pir", "disabled", "gone", rule="rules/disabled.rules:4")
    yield cell(B, "Old.test_both", "legacy", "fail", "AssertionError: float16")
    yield cell(B, "Old.test_both", "pir", "fail", "AssertionError: float32")
    yield {"type": "file", "file": B, "mode": "pir", "seconds": 9}


def test_answer_filters_search_and_cell(project, page):
    project.write("reports/logs/a.log", "what it printed\n")
    show(project, page, mixed_run(), 1)
    expect(page.locator("h1")).to_have_text("5 of 12 cells are red")
    expect(page.locator(".rate b")).to_have_text(["83.3%", "20%"])
    expect(page.locator("#gaps")).to_have_text("3 cases pass in legacy and fail in PIR")
    expect(page.locator("#causes .count")).to_have_text(["3", "1", "1"])
    expect(page.locator("#slowest .entry").first).to_have_text("test_b.py9.0 s")
    expect(page.locator("tr.folder th")).to_have_text(["cases/legacy/", "cases/pir/"])

    ops = ["Op.test_0", "Op.test_1", "Op.test_2"]
    wanted = {"red": ["Old.test_both", *ops], "differs": ops, "flaky": ["Old.test_flaky"]}
    for key, rows in {**wanted, "disabled": ["Old.test_off"], "left": ["Old.test_off"]}.items():
        page.click(f"#filter-{key}")
        expect(names(page)).to_have_text(rows)
        page.click(f"#filter-{key}")
    page.click("#causes .entry >> nth=0")
    expect(names(page)).to_have_text(ops)
    page.fill("#search", "nothing like it")
    page.click("#empty button")
    page.fill("#search", "FLOAT32 old")
    expect(names(page)).to_have_text(["Old.test_both"])

    page.click("#filter-red")
    page.fill("#search", "test_1")
    page.get_by_role("button", name="error in 3.3.1 pir").click()
    expect(page.locator("#detail")).to_be_visible()
    page.reload()
    expect(names(page)).to_have_text(["Op.test_1"])
    expect(page.locator("#filter-red")).to_have_attribute("aria-pressed", "true")
    expect(page.locator("#detail pre")).to_have_text(
        [
            "TypeError: no kernel for tmp_1 at 0x1f Traceback 1",
            "what it printed",
            "rules/serial.rules:2: serial",
            f"irmatrix run {A}::Op.test_1 --mode pir",
        ]
    )


def test_keyboard_theme_and_narrow_window(project, page):
    show(project, page, mixed_run(), 1)
    for key in ["/", "Enter", "ArrowDown", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#detail summary")).to_contain_text(["1. fail", "2. pass"])
    for key in ["Escape", "ArrowDown", "ArrowRight", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#detail")).to_contain_text("rules/disabled.rules:4")
    page.keyboard.press("n")
    expect(page.locator("#detail-title")).to_have_text("Op.test_0")
    page.keyboard.press("Escape")
    expect(page.locator(":focus")).to_have_attribute("aria-label", "error in 3.3.1 pir")

    background = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(background)
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(background) != light
    page.click("#theme")
    assert page.evaluate(background) == light
    assert len(set(page.locator("#legend .glyph").all_text_contents())) == 12
    page.set_viewport_size({"width": 360, "height": 700})
    page.wait_for_function("() => document.documentElement.scrollWidth <= 360")


def test_each_row_that_differs_names_its_axis(project, page):
    rows = {
        "only pir": lambda paddle, mode, kind: mode == "pir",
        "only pt and pir": lambda paddle, mode, kind: mode != "legacy",
        "only on 2.6.2": lambda paddle, mode, kind: paddle == "2.6.2",
        "only sot on 2.6.2": lambda paddle, mode, kind: (paddle, kind) == ("2.6.2", "sot"),
        "only pir with ast": lambda paddle, mode, kind: (mode, kind) == ("pir", "ast"),
        "only 2.6.2 pt ast, 3.3.1 pir sot": lambda *column: (
            column in [("2.6.2", "pt", "ast"), ("3.3.1", "pir", "sot")]
        ),
    }
    lines = [
        cell(
            A, f"t{number}", mode, "fail" if fails(paddle, mode, kind) else "pass", "", paddle, kind
        )
        for number, fails in enumerate(rows.values())
        for paddle in ("2.6.2", "3.3.1")
        for mode in ("legacy", "pt", "pir")
        for kind in ("ast", "sot")
    ]
    show(project, page, lines, 1)
    expect(page.locator(".blame")).to_have_text(list(rows))


def test_ops_that_refuse_an_argument_alike_are_one_cause(project, page):
    refusal = "TypeError: (InvalidType) {}(): argument (position 1) must be Value, but got Variable"
    show(
        project, page, [cell(A, op, "pt", "error", refusal.format(op)) for op in ("exp", "log")], 1
    )
    expect(page.locator("#causes .count")).to_have_text(["2"])


def test_cases_of_a_file_that_pir_cannot_import_fail_in_pir(project, page):
    lines = [cell(A, "t1", "legacy"), cell(A, "t2", "legacy"), cell(A, "", "pir", "error")]
    show(project, page, [*lines, cell(B, "t", "legacy"), cell(B, "t", "pir", "xfail")], 1)
    expect(page.locator("#gaps")).to_contain_text(
        "3 cases pass in legacy and fail in PIR 1 of them"
    )


def test_hostile_text_stays_text(project, page):
    project.write("reports/logs/a.log", HOSTILE.encode() + b"\0\xff")
    texts = {key: HOSTILE for key in ("paddle", "note", "rule")}
    file = f"{HOSTILE}/test.py"
    show(
        project, page, [cell(file, HOSTILE, HOSTILE, "fail", HOSTILE, log="logs/a.log", **texts)], 1
    )
    page.click("td .chip")
    expect(page.locator("#detail pre").nth(1)).to_have_text(HOSTILE_SHOWN + r"\x00\xff")
    page.reload()
    for place in ("#detail-title", "tr.case .code", "#causes .code", "#detail pre >> nth=0"):
        expect(page.locator(place)).to_have_text(HOSTILE_SHOWN)
    assert page.locator("img").count() == 0 and page.evaluate("window.hit") is None


def test_only_a_whole_green_run_looks_green(project, page):
    green = [cell(A, "t", "legacy"), cell(A, "t", "pir")]
    for lines, status, options, headline in [
        (green, 0, {}, "All 2 cells are green"),
        (green, 1, {"complete": False}, "incomplete"),
        (green, 130, {"exit": 130}, "stopped"),
        (green, 1, {"exit": 1, "gaps": ["shard 2/2 is missing"]}, "shard is missing"),
        ([], 5, {"exit": 5}, "No case ran"),
    ]:
        show(project, page, lines, status, **options)
        expect(page.locator("h1")).to_contain_text(headline)
        assert page.get_attribute("html", "data-status") == ("red" if status else "green")


def test_a_long_table_is_drawn_as_it_is_read(project, page):
    lines = [cell(A, f"t{number}", "pir") for number in range(3000)]
    show(project, page, [*lines, cell(A, "u", "pir", "fail"), cell(B, "folded", "pir")], 1)
    drawn = names(page).count()
    assert 0 < drawn < 500 and "folded" not in names(page).all_text_contents()
    page.keyboard.press("End")
    expect(names(page).nth(drawn)).to_be_attached()
    page.keyboard.press("n")
    expect(page.locator("td .open")).to_have_attribute("aria-label", "fail in 3.3.1 pir")


def test_diff_page(project, page):
    old = [cell(A, "worse", "pir"), cell(A, "better", "pir", "fail"), cell(A, "gone", "pir")]
    new = [cell(A, "worse", "pir", "fail"), cell(A, "better", "pir"), cell(A, "added", "pir")]
    write_record(project.root / "old", old)
    write_record(project.reports, new)
    project.irmatrix("diff", "old", "reports", status=1)
    page.goto((project.reports / "diff.html").as_uri())
    for kind, name in [("Regressed", "worse"), ("Fixed", "better"), ("New", "added")]:
        page.locator("#changes").get_by_role("button", name=f"1 {kind}").click()
        expect(names(page)).to_have_text([name])
    expect(page.locator("#changes details")).to_contain_text(f"1 cell vanished{A}::gone")


def test_earlier_runs_give_plots_rankings_and_recent_verdicts(project, page):
    def run(ported, flake="pass", seconds=0.1):
        for number in range(4):
            yield cell(A, f"Op.test_{number}", "legacy")
            yield cell(A, f"Op.test_{number}", "pir", "pass" if number < ported else "fail")
        yield cell(B, HOSTILE, "legacy", flake)
        yield cell(B, "Old.test_slow", "legacy", seconds=seconds)

    partial = [cell(A, "Op.test_3", "pir", "fail")]
    runs = [run(0), run(1, "flaky"), partial, run(2), run(3, seconds=3)]
    *earlier, last = write_runs(project.root / "records", runs)
    project.irmatrix("history", "--import", *earlier, status=0)
    project.irmatrix("merge", last, status=1)
    page.goto((project.reports / "index.html").as_uri())
    expect(page.locator("#progress svg")).to_have_count(2)
    expect(page.locator("#progress")).to_contain_text("Cases left to migrate: 1")
    assert page.evaluate("past.runs.map((run) => run.progress.left_to_migrate)") == [4, 3, 3, 2, 1]
    expect(page.locator("#flakiest .count")).to_have_text(["25%"])
    expect(page.locator("#flakiest .code")).to_have_text([HOSTILE_SHOWN])
    expect(page.locator("#slower .code")).to_have_text(["Old.test_slow"])
    page.click("#flakiest .entry")
    expect(page.locator("#detail .recent .chip")).to_have_count(4)
    assert page.evaluate("window.hit") is None
