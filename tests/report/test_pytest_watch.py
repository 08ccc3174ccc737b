"""pytest --plateau-watch, on a project's own tests."""
import os
import re
import subprocess
import sys

import pytest

SUITE = """
import moderngl
import pytest


@pytest.fixture(scope="module")
def gl():
    context = moderngl.create_standalone_context(backend="egl")
    context.gc_mode = "auto"
    yield context
    context.release()


@pytest.fixture(scope="module")
def shared(gl):
    return gl.texture((128, 128), 4)


@pytest.fixture
def own(gl):
    return gl.texture((32, 32), 4)


def test_with_fixtures(own, request):
    assert request.getfixturevalue("shared").width == 128


def test_leaves_garbage(gl):
    ring = [gl.texture((16, 16), 4)]
    ring.append(ring)


@pytest.mark.skip(reason="not today")
def test_skipped():
    pass


def test_wrong():
    assert 1 + 1 == 3


cache = []


@pytest.mark.parametrize("name", ["x" * 300 + "1", "x" * 300 + "2"])
def test_caches(gl, name):
    if name.endswith("2"):
        cache.append(gl.texture((64, 64), 4))
"""


@pytest.fixture
def watch(tmp_path, root, build):
    def run(*arguments, suite=SUITE):
        (tmp_path / "test_suite.py").write_text(suite)
        done = subprocess.run(
            [sys.executable, "-m", "pytest", "-p", "pytest_plateau", "--plateau-watch",
             f"--plateau-command={build / 'plateau'}", *arguments],
            cwd=tmp_path, capture_output=True, text=True, timeout=300,
            env={**os.environ, "PYTHONPATH": str(root / "harness/pytest")})
        return done.returncode, done.stdout + done.stderr

    return run


def test_only_the_test_at_fault_is_failed_with_its_line(watch, tmp_path):
    status, output = watch("-rsf", "--junitxml=junit.xml")
    assert status == 1 and "2 failed, 3 passed, 1 skipped" in output, output
    assert re.findall(r"^FAILED test_suite.py::(\w+)(?:\[x+(\d))?", output, re.M) == [
        ("test_wrong", ""), ("test_caches", "2")]
    assert "> cache.append(gl.texture((64, 64), 4))" in output and "not today" in output
    assert "16.0 KiB left behind" in (tmp_path / "junit.xml").read_text()


@pytest.mark.parametrize("arguments", [
    ["-k", "fixtures or garbage"],
    ["-k", "caches", "--plateau-options=--budget retained_bytes=16KiB"],
])
def test_tests_that_leave_no_more_than_they_may_pass(watch, arguments):
    status, output = watch(*arguments)
    assert status == 0 and "2 passed" in output, output


@pytest.mark.parametrize("suite, status, message", [
    ("def test_sum():\n    assert sum([]) == 0\n", 1, "no GL or Vulkan call was seen"),
    ("import os\ndef test_dies():\n    os.abort()\n", 1, "SIGABRT"),
    ("import nothing_like_it\n", 2, "No module named 'nothing_like_it'"),
    ("", 5, "no tests ran"),
])
def test_run_that_proves_nothing_is_no_pass(watch, suite, status, message):
    outcome = watch(suite=suite)
    assert outcome[0] == status and message in outcome[1], outcome[1]
