"""The plugin's command-line options, and the fixture that they set up."""
import os
import shlex

import pytest

from .command import Plateau


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("plateau", "GPU memory workloads")
    group.addoption("--plateau", action="store_true",
                    help="run the *.json files that are named, or lie directly in a named folder, "
                         "as plateau workloads (default folder: workloads)")
    group.addoption("--plateau-update", action="store_true",
                    help="as --plateau, but record baselines instead of comparing with them")
    group.addoption("--plateau-watch", action="store_true",
                    help="run the tests under plateau, and fail those that leave GPU memory behind")
    group.addoption("--plateau-command", metavar="PATH", default="plateau",
                    help="the plateau program (default: the one on PATH)")
    group.addoption("--plateau-options", metavar="OPTIONS", default="",
                    help="more options for every call, as in --plateau-options='--cycles 48'")


def configured_plateau(config: pytest.Config) -> Plateau:
    program = config.getoption("plateau_command")
    if os.sep in program:
        # A test may change the current folder.
        program = str(config.invocation_params.dir / program)
    return Plateau(program, shlex.split(config.getoption("plateau_options")),
                   config.getoption("plateau_update"))


@pytest.fixture(scope="session")
def plateau(pytestconfig: pytest.Config) -> Plateau:
    """Runs a command or a workload file under plateau, and fails the test unless it passes."""
    return configured_plateau(pytestconfig)
