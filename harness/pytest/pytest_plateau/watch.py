"""--plateau-watch: runs pytest again under plateau, and fails the tests that leave GPU memory.

Only the whole run tells a deferred delete from none, so the reports are passed on at its end.
"""
from __future__ import annotations

import json
import os
import sys
import tempfile
from dataclasses import replace
from typing import Any

import pytest

from .command import Outcome, Plateau
from .options import configured_plateau
from .watched import REPORTS_VARIABLE, Watched, screen_of

START = ("import json, sys; sys.path[:] = json.loads(sys.argv.pop(1)); "
         "import pytest; sys.exit(pytest.main())")
# A test is as slow as it likes. These come first, so that --plateau-options overrides them.
DEFAULTS = ["--one-pass", "--timeout=1000000", "--budget=retained_bytes=0"]


class Watcher:
    """The plugin in the pytest that the user started."""

    def __init__(self, plateau: Plateau) -> None:
        self.plateau = replace(plateau, arguments=[*DEFAULTS, *plateau.arguments], update=False)
        self.objection = ""

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self) -> bool:
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        outcome, events = self._run(session.config)
        ending: dict[str, Any] = next((event for event in events if "status" in event), {})
        session.testscollected = ending.get("collected", 0)
        for event in events:
            if "report" in event:
                self._replay(session.config, event["report"], outcome)

        status = ending.get("status", pytest.ExitCode.OK)
        if status == pytest.ExitCode.INTERRUPTED:
            raise session.Interrupted("the tests under plateau did not run to their end")
        if status == pytest.ExitCode.NO_TESTS_COLLECTED:
            return True
        is_explained = outcome.status == 0 or (outcome.status == 1 and session.testsfailed > 0)
        if status > pytest.ExitCode.TESTS_FAILED or not is_explained:
            self.objection = outcome.report.rstrip()
            session.shouldfail = "plateau cannot pass these tests"
            raise session.Failed(session.shouldfail)
        return True

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self.objection:
            terminalreporter.write_sep("=", "plateau", red=True)
            terminalreporter.write_line(self.objection)

    def _run(self, config: pytest.Config) -> tuple[Outcome, list[dict[str, Any]]]:
        command = [sys.executable, "-c", START, json.dumps(sys.path),
                   *config.invocation_params.args]
        with tempfile.NamedTemporaryFile("r", prefix="pytest-plateau-") as events:
            try:
                outcome = self.plateau.run(command, check=False,
                                           env={REPORTS_VARIABLE: events.name})
            except pytest.fail.Exception as failure:
                raise pytest.UsageError(str(failure)) from None
            return outcome, [json.loads(line) for line in events if line.endswith("\n")]

    def _replay(self, config: pytest.Config, data: dict[str, Any], outcome: Outcome) -> None:
        report = config.hook.pytest_report_from_serializable(config=config, data=data)
        if isinstance(report, pytest.CollectReport):
            config.hook.pytest_collectreport(report=report)
            return
        report.location = tuple(report.location)
        if report.skipped and isinstance(report.longrepr, list):
            report.longrepr = tuple(report.longrepr)
        name = screen_of(report.nodeid)
        screen = outcome.result.get("screens", {}).get(name, {})
        if report.when == "call" and report.passed and screen.get("verdict") == "regression":
            report.outcome = "failed"
            report.longrepr = self.plateau.render({
                **outcome.result, "workload": "plateau", "screens": {name: screen},
                "findings": screen["retained"], "notices": [], "metrics": {}, "timeline": [],
                "groups": []})

        if report.when == "setup":
            config.hook.pytest_runtest_logstart(nodeid=report.nodeid, location=report.location)
        config.hook.pytest_runtest_logreport(report=report)
        if report.when == "teardown":
            config.hook.pytest_runtest_logfinish(nodeid=report.nodeid, location=report.location)


def pytest_configure(config: pytest.Config) -> None:
    if not config.getoption("plateau_watch") or config.getoption("collectonly"):
        return
    if config.getoption("numprocesses", None):
        raise pytest.UsageError("--plateau-watch runs the tests one after the other: leave out -n")
    path = os.environ.pop(REPORTS_VARIABLE, None)
    config.pluginmanager.register(
        Watched(config, path) if path else Watcher(configured_plateau(config)), "plateau-watch")
