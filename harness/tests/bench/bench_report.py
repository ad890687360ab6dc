"""How the reports' time and memory grow with the record, and how soon a large page is usable."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from project import IRMATRIX, environment  # noqa: E402
from records import cell, chromium, write_record  # noqa: E402

SIZES = (50_000, 100_000, 200_000)


def cells(count):
    """Four columns and 25 cases a file; one cell in 20 fails, with a traceback and a log."""
    for row in range(count // 4):
        file = f"test/suite_{row // 2500}/test_op_{row // 25}.py"
        for paddle in ("2.6.2", "3.3.1"):
            for mode in ("legacy", "pir"):
                line = cell(file, f"TestOp{row}.test_check_grad", mode, paddle=paddle)
                if mode == "pir" and row % 10 == 0:
                    trace = f'  File "{file}", line {row}, in check\n    run()\n' * 12
                    message = f"NotImplementedError: op{row % 970} has no kernel\n{trace}"
                    line.update(verdict="error", message=message, log="logs/one.log")
                yield line


def report(folder):
    """Processor seconds and peak MiB."""
    command = [IRMATRIX, "report", folder]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=environment())
    _, status, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(status) == 1
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def use_page(browser, folder):
    """Seconds until the matrix shows, for a search and to open a cell; processor time for all."""
    page = browser.new_page()
    page.set_default_timeout(120_000)
    painted = "() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
    devtools = page.context.new_cdp_session(page)
    devtools.send("Performance.enable")
    marks = [time.monotonic()]
    page.goto((folder / "index.html").as_uri())
    assert page.evaluate("document.querySelectorAll('td .chip').length")
    page.evaluate(painted)
    marks.append(time.monotonic())
    page.fill("#search", "TestOp49990.")
    assert page.evaluate("document.querySelectorAll('tr.case').length") == 1
    marks.append(time.monotonic())
    page.click("td .chip.red")
    page.wait_for_selector("#detail pre")
    marks.append(time.monotonic())
    metrics = devtools.send("Performance.getMetrics")["metrics"]
    used = next(metric["value"] for metric in metrics if metric["name"] == "ProcessTime")
    page.close()
    return [*(later - earlier for earlier, later in zip(marks, marks[1:])), used]


def main():
    print("Reports:  cells   seconds  peak MiB  page MiB   for each cell, against the first row")
    with tempfile.TemporaryDirectory() as scratch:
        first = None
        for size in SIZES:
            folder = write_record(Path(scratch, str(size)), cells(size))
            (folder / "logs/one.log").write_text("W0101 a warning from the executor\n" * 40)
            seconds, memory = min(report(folder) for _ in range(3))
            first = first or (seconds / size, memory / size)
            page = (folder / "index.html").stat().st_size / 2**20
            growth = (
                f"time x{seconds / size / first[0]:.2f}, memory x{memory / size / first[1]:.2f}"
            )
            print(f"{size:15,} {seconds:9.2f} {memory:9.0f} {page:9.1f}   {growth}")
        with chromium() as browser:
            shown, search, opened, used = sorted(use_page(browser, folder) for _ in range(3))[1]
    print(
        f"Page of {SIZES[-1]:,} cells, median of 3: loaded and drawn in {shown:.2f} s (target: 2); "
        f"a search {search:.2f} s; opening a cell {opened:.2f} s; "
        f"the tab's processor time for all three {used:.2f} s"
    )


if __name__ == "__main__":
    main()
