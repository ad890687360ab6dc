"""Groups the differences of an API matrix by cause, and fails if one has none."""

from __future__ import annotations

import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from irmatrix._base.versions import release
from irmatrix._migration import catalogue

_WORKED_OUT = ("moved-parameter", "changed-default")  # from the two signatures
_SHOWN_APIS = 6


class Difference(NamedTuple):
    api: str
    paddle: str
    where: str  # the column and the case
    id: str | None
    text: str


def _cells(folder: Path) -> tuple[dict[str, str], list[Any]]:
    """The versions by label, and the last line of each cell."""
    lines = [json.loads(line) for line in (folder / "reports/results.jsonl").open("rb")]
    if lines[-1]["type"] != "end":
        sys.exit("the run did not come to its end")
    keys = ("file", "case", "paddle", "mode")
    cells = {tuple(one[key] for key in keys): one for one in lines if one["type"] == "cell"}
    return lines[0]["versions"], list(cells.values())


def _cause(cell: Any, api: str, headline: str) -> str | None:
    """No call of a graph is replayed, so what an entry says of a difference is tried here."""
    if "cause" in cell:
        return str(cell["cause"]["id"])
    for change in catalogue.changes():
        if change.since.ir == cell["mode"] and change.describes(api, headline):
            return change.id
    return None


def _differences(cell: Any, api: str) -> Iterator[Difference]:
    where = f"{cell['paddle']} {cell['mode']} {cell['file']}::{cell['case']}"
    calls = cell.get("calls", [])
    for call in calls:
        text = f"line {call['line']}: {call.get('error') or call['found']}"
        yield Difference(api, cell["paddle"], where, call.get("id"), text)
    is_replayed = cell.get("differs") or any(call.get("error") for call in calls)
    if cell["verdict"] not in ("pass", "skip") and not (calls and is_replayed):
        headline = cell["message"].partition("\n")[0]
        yield Difference(api, cell["paddle"], where, _cause(cell, api, headline), headline)
    elif cell.get("values") == "not comparable":
        yield Difference(api, cell["paddle"], where, None, cell["note"])


def _objection(difference: Difference, version: str) -> str | None:
    if difference.id in _WORKED_OUT:
        return None
    change = next((one for one in catalogue.changes() if one.id == difference.id), None)
    if not change:
        return "no entry of the catalogue knows it"
    if not change.is_in(version):
        return f"{change.id} is not given for this release"
    return None if difference.api in change.all_apis() else f"{change.id} does not name this API"


def _print_causes(differences: list[Difference], labels: list[str]) -> None:
    by_id = defaultdict(list)
    for one in differences:
        by_id[one.id].append(one)
    for id, own in sorted(by_id.items()):
        apis = sorted({one.api.removeprefix("paddle.") for one in own})
        paddles = [label for label in labels if any(one.paddle == label for one in own)]
        rest = f" and {len(apis) - _SHOWN_APIS} more" * (len(apis) > _SHOWN_APIS)
        print(f"{id}  ({', '.join(paddles)})  {', '.join(apis[:_SHOWN_APIS])}{rest}")


def main(folder: Path) -> int:
    apis = json.loads((folder / "apis.json").read_bytes())
    versions, cells = _cells(folder)
    reference, *later = sorted(versions, key=lambda label: release(versions[label]))
    # The reference's own PIR is on the page, but it is no change from one release to another.
    own = [one for one in cells if one["paddle"] == reference and one["mode"] != "pir"]
    invalid = {(one["file"], one["case"]) for one in own if one["verdict"] != "pass"}
    compared, explained, unexplained = set(), [], []
    for cell in cells:
        if cell["paddle"] == reference or (cell["file"], cell["case"]) in invalid:
            continue
        api = apis["cases"].get(f"{cell['file']}::{cell['case']}")
        if api and (cell.get("calls") or cell.get("values") in ("agree", "differ")):
            compared.add(api)
        for one in _differences(cell, api or cell["file"]):
            objection = _objection(one, versions[one.paddle])
            if objection:
                unexplained.append(f"{one.api}: {objection}\n  {one.where}\n  {one.text[:300]}")
            else:
                explained.append(one)
    _print_causes(explained, later)
    print(*unexplained, *(f"fails on {reference}: {'::'.join(one)}" for one in invalid), sep="\n")
    print(
        f"{len(compared)} APIs were compared, and {len(apis['left_out'])} have no valid call. "
        f"{len({one.api for one in explained})} differ, for {len({one.id for one in explained})} "
        f"known causes. Unexplained differences: {len(unexplained)}."
    )
    return 1 if unexplained or invalid or not compared else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
