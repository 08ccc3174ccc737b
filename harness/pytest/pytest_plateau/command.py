"""Calls the plateau command, which does all the measuring and judging."""
from __future__ import annotations

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pytest


@dataclass(frozen=True)
class Outcome:
    """What one call of plateau gave."""

    status: int
    report: str = field(repr=False)
    """What it printed."""
    result: dict[str, Any] = field(repr=False)
    """The workload's entry in the `--json` file. Empty if plateau stopped before the run."""

    @property
    def verdict(self) -> str:
        return str(self.result.get("verdict", "error"))

    @property
    def metrics(self) -> dict[str, Any]:
        return dict(self.result.get("metrics", {}))

    @property
    def findings(self) -> list[dict[str, Any]]:
        return list(self.result.get("findings", []))


def _option_words(options: Mapping[str, object]) -> Iterator[str]:
    for key, value in options.items():
        option = "--" + key.replace("_", "-")
        if value is True:
            yield option
        elif isinstance(value, Mapping):
            for name, item in value.items():
                yield f"{option}={name}={json.dumps(item) if isinstance(item, bool) else item}"
        elif isinstance(value, (list, tuple)):
            yield from (f"{option}={item}" for item in value)
        elif value is not None and value is not False:
            yield f"{option}={value}"


@dataclass(frozen=True)
class Plateau:
    """The `plateau` fixture.

    Keyword arguments are plateau's options: `mark_frames=60`, `xvfb=True`, `ignore=["font"]`,
    `allow={"heap_bytes": "4KiB"}`. Unless `check` is false, anything but a pass fails the test.
    """

    program: str = "plateau"
    arguments: Sequence[str] = ()
    update: bool = False

    def run(self, command: Sequence[str | os.PathLike[str]], *, check: bool = True,
            **options: object) -> Outcome:
        """Judges a command. It has a baseline only if `name` is given."""
        __tracebackhide__ = True
        if isinstance(command, str):
            raise TypeError(f"command must be a list of words, not the string {command!r}")
        target = ["--", *(os.fspath(word) for word in command)]
        return self._call(target, options, check, has_baseline=bool(options.get("name")))

    def run_page(self, page: str | os.PathLike[str], *, check: bool = True,
                 **options: object) -> Outcome:
        """Judges a web page: a file or an address. It has a baseline only if `name` is given."""
        __tracebackhide__ = True
        return self._call([f"--page={os.fspath(page)}"], options, check,
                          has_baseline=bool(options.get("name")))

    def run_workload(self, path: str | os.PathLike[str], *, check: bool = True,
                     **options: object) -> Outcome:
        """Judges one workload file."""
        __tracebackhide__ = True
        if os.path.isdir(path):
            raise IsADirectoryError(f"{os.fspath(path)} is a folder, not a workload file")
        target = [os.path.join(os.curdir, os.path.relpath(path))]
        return self._call(target, options, check, has_baseline=not options.get("param"))

    def render(self, result: Mapping[str, Any]) -> str:
        """The terminal report of one result."""
        with tempfile.NamedTemporaryFile("w", prefix="pytest-plateau-") as file:
            json.dump({"format": 1, "results": [result]}, file)
            file.flush()
            return subprocess.run([self.program, "report", file.name], stdout=subprocess.PIPE,
                                  stderr=subprocess.STDOUT, encoding="utf-8").stdout.rstrip()

    def _call(self, target: list[str], options: Mapping[str, object], check: bool,
              has_baseline: bool) -> Outcome:
        __tracebackhide__ = True
        program = shutil.which(self.program)
        if program is None:
            pytest.fail(f"cannot run {self.program}: install plateau, or name it with "
                        "--plateau-command", pytrace=False)
        # A test that does not check may be expecting a failure, which is no baseline.
        action = "update" if self.update and has_baseline and check else "run"

        with tempfile.TemporaryDirectory(prefix="pytest-plateau-") as folder:
            result_file = Path(folder, "result.json")
            done = subprocess.run(
                [program, action, *self.arguments, *_option_words(options),
                 f"--json={result_file}", *target],
                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                encoding="utf-8", errors="replace")
            results = []
            if result_file.exists():
                results = json.loads(result_file.read_bytes())["results"]

        outcome = Outcome(done.returncode, done.stdout, results[0] if results else {})
        if check and outcome.status != 0:
            pytest.fail(outcome.report.rstrip() or f"plateau ended with status {outcome.status}",
                        pytrace=False)
        return outcome
