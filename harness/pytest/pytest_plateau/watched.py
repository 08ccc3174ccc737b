"""The part of --plateau-watch that runs under plateau: each test is a screen, and a cycle."""
from __future__ import annotations

import ctypes
import gc
import hashlib
import json
from collections.abc import Iterator
from typing import Any

import pytest

REPORTS_VARIABLE = "PYTEST_PLATEAU_REPORTS"
MAX_NAME_BYTES = 200


def screen_of(nodeid: str) -> str:
    """plateau would cut a longer name, and so merge the tests that differ only at its end."""
    encoded = nodeid.encode(errors="backslashreplace")
    if len(encoded) <= MAX_NAME_BYTES:
        return encoded.decode()
    digest = hashlib.sha256(encoded).hexdigest()[:12]
    return f"{encoded[:MAX_NAME_BYTES - 16].decode(errors='ignore')} {digest}"


class Watched:
    def __init__(self, config: pytest.Config, path: str) -> None:
        self.config, self.path = config, path
        probe = ctypes.CDLL(None)
        self.open_screen = probe.plateau_probe_open
        # It is the first of the table's functions.
        self.end_cycle = ctypes.CFUNCTYPE(None).in_dll(probe, "plateau_probe_api_v1")
        self.screen: bytes | None = None

    @pytest.fixture(autouse=True)
    def _plateau_screen(self, request: pytest.FixtureRequest) -> Iterator[None]:
        """It comes before the test's other fixtures, but after those of a wider scope."""
        self.screen = screen_of(request.node.nodeid).encode()
        self.open_screen(self.screen)
        yield
        self.screen = None
        request.node.funcargs.clear()
        gc.collect()
        self.end_cycle()

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Iterator[None]:
        """A test may ask for a wider fixture while it runs, and is not to blame for that."""
        screen = self.screen
        if screen and fixturedef.scope != "function":
            self.screen = None
            self.open_screen(None)
        yield
        if screen and not self.screen:
            self.screen = screen
            self.open_screen(screen)

    def pytest_collection_finish(self) -> None:
        # What the imports made need not be gone through after every test.
        gc.freeze()

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            self.pytest_runtest_logreport(report)

    def pytest_runtest_logreport(self, report: pytest.TestReport | pytest.CollectReport) -> None:
        self._send(report=self.config.hook.pytest_report_to_serializable(config=self.config,
                                                                         report=report))

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        self._send(status=int(session.exitstatus), collected=session.testscollected)
        # plateau judges no program that fails.
        session.exitstatus = pytest.ExitCode.OK

    def _send(self, **event: object) -> None:
        with open(self.path, "a") as events:
            print(json.dumps(event, default=str), file=events)
