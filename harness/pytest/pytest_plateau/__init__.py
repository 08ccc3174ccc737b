"""Runs plateau from pytest: workload files as tests, a fixture, and a watch on tests."""
from .collect import pytest_collect_file
from .command import Outcome, Plateau
from .options import plateau, pytest_addoption
from .watch import pytest_configure

__all__ = ["Outcome", "Plateau", "plateau", "pytest_addoption", "pytest_collect_file",
           "pytest_configure"]
