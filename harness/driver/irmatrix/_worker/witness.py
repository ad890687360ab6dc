"""Sees a case through: its values, the processes of a step, and how far it gets in an upgrade."""

from __future__ import annotations

import hashlib
import json
import os
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, NoReturn

from .._base.protocol import Reach, Request
from .outcome import Outcome
from .shortfall.course import Follower, join_courses
from .shortfall.judge import Account, Shortfall, headline, judge
from .steps.failures import Failure, is_echo
from .steps.step import Step, explain

if TYPE_CHECKING:
    from .values.watcher import Watcher


class Testimony(NamedTuple):
    outcome: Outcome
    value_log: dict[str, object] | None = None
    reach: Reach | None = None


def _turn_quick_exit_into_plain() -> None:
    """After os._exit there is nobody left to say what the script did."""
    process, leave = os.getpid(), os._exit

    def leave_plainly(status: int) -> NoReturn:
        if os.getpid() == process:
            raise SystemExit(status)
        leave(status)

    os._exit = leave_plainly


class Witness:
    def __init__(self, request: Request) -> None:
        self.watcher: Watcher | None = None  # with --compare-values
        self.step: Step | None = None
        self._request = request
        self._follower: Follower | None = None

    def _values(self) -> Counter[str]:
        return self.watcher.count_values() if self.watcher else Counter()

    def _find_account(self, name: str) -> Path | None:
        """Where the old Paddle's account of the case is, or is to be; None if it needs none."""
        settings = self._request.get("shortfall")
        if not settings or not settings["accounts"]:
            return None
        key = ascii((self._request["file"], settings["to_static"], settings["mode"], name))
        path = Path(settings["accounts"], hashlib.sha256(key.encode()).hexdigest())
        return path if settings["is_old"] or path.exists() else None

    def begin_case(self, name: str) -> None:
        if self._follower:
            return
        if self.watcher:
            self.watcher.begin_case()
        self._account = self._find_account(name)
        if self._request["kind"] in ("script", "notebook", "command"):
            self.step = Step({**self._request, "follows": bool(self._account)})
            self.step.set_variables(os.environ)
            self.step.failures.watch_workers()
        if self._account:
            if self._request["kind"] == "script":
                _turn_quick_exit_into_plain()
            self._earlier_values = self._values()  # of the import, which any case may get
            self._follower = Follower(self._request["root"])
            self._follower.start()

    def _follow_up(self, follower: Follower, own: Outcome, failures: list[Failure]) -> Shortfall:
        others = [course for _, course in self.step.read_all(".course")] if self.step else []
        settings = self._request["shortfall"]
        account = Account(
            paddle=settings["paddle"],
            lacks_files=settings.get("lacks_files", False),
            course=join_courses([follower.stop(), *others]),
            values=self._values() - self._earlier_values,
            failures=[(one.source, headline(one.outcome)) for one in failures],
        )
        assert self._account
        if not settings["is_old"]:
            old = json.loads(self._account.read_text())
            return judge(old, account, own, failures, self._request["root"])
        if own.verdict == "pass":
            self._account.write_text(json.dumps(account))
        else:
            self._account.unlink(missing_ok=True)
        return Shortfall()

    def end_case(self, own: Outcome) -> Testimony:
        follower, self._follower = self._follower, None
        if follower:
            follower.stop()
        failures = self.step.all_failures() if self.step else []
        if own.verdict == "pass":  # `python -c` is how a script asks whether something works
            failures = [one for one in failures if one.source != "python -c"]
        if self.step and self.watcher:
            for path, report in self.step.read_all(".ended"):
                self.watcher.adopt_log(str(path.with_suffix(".log")), report)
        outcome = explain(own, failures)
        reach = None
        if "shortfall" in self._request:
            origins = sum(not is_echo(one) for one in (own, *(one.outcome for one in failures)))
            reach = Reach(
                values=self._values(),
                failures=Counter(one.source for one in failures),
                is_unclear=bool(self.step) and (origins > 1 or outcome.exception == "SystemExit"),
            )
        if reach and follower and own.verdict in ("pass", "fail", "crash") and not own.mark:
            found = self._follow_up(follower, own, failures)
            outcome = found.outcome or outcome
            reach["does_less"] = own.verdict == "pass" and found.outcome is not None
            reach["is_certain"] = found.is_certain
            reach["note"] = found.note
        if self.step:
            outcome = self.step.other_paddle() or outcome
        values = self.watcher.end_case(own.verdict == "pass") if self.watcher else None
        return Testimony(outcome, values, reach)
