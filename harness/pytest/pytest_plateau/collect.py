"""Turns each workload file into a test."""
from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

import pytest

from .options import configured_plateau


class WorkloadTest(pytest.Item):
    def runtest(self) -> None:
        outcome = configured_plateau(self.config).run_workload(self.path)
        self.add_report_section("call", "stdout", outcome.report)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException],  # type: ignore[override]
                     style: None = None) -> object:
        if isinstance(excinfo.value, pytest.fail.Exception):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"workload {self.name}"


class WorkloadFile(pytest.File):
    def collect(self) -> Iterator[WorkloadTest]:
        yield WorkloadTest.from_parent(self, name=self.path.stem)


def _named_paths(config: pytest.Config) -> set[Path]:
    start = config.invocation_params.dir
    if not config.getoption("file_or_dir") and config.args == [str(start)]:
        return {start / "workloads"}
    return {Path(os.path.abspath(start / argument.split("::")[0])) for argument in config.args}


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    config = parent.config
    wanted = config.getoption("plateau") or config.getoption("plateau_update")
    if not wanted or file_path.suffix.lower() != ".json":
        return None
    # As for `plateau run`, a folder means its own files: subfolders hold assets and known leaks.
    named = _named_paths(config)
    if file_path in named or (file_path.parent in named and not file_path.name.startswith(".")):
        collector: pytest.Collector = WorkloadFile.from_parent(parent, path=file_path)
        return collector
    return None
