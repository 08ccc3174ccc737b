"""The pytest plugin, in a project of its own."""
import json
import os
import subprocess
import sys

import pytest


@pytest.fixture
def workload(tmp_path, build):
    def write(path, variant):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        command = [str(build / "tests/subjects/gles"), variant, "12"]
        (tmp_path / path).write_text(json.dumps({"command": command, "mark": "cycle done"}))

    return write


@pytest.fixture
def run_pytest(tmp_path, root, build):
    def run(*arguments, **env):
        done = subprocess.run(
            [sys.executable, "-m", "pytest", "-p", "pytest_plateau",
             f"--plateau-command={build / 'plateau'}", *arguments],
            cwd=tmp_path, capture_output=True, text=True, timeout=300,
            env={**os.environ, "PYTHONPATH": str(root / "harness/pytest"), **env})
        return done.stdout + done.stderr

    return run


@pytest.mark.parametrize("arguments, collected", [
    (["--plateau", "workloads"], ["workloads/a.json::a"]),
    (["--plateau"], ["workloads/a.json::a"]),
    (["--plateau", "workloads/leaks/b.json::b"], ["workloads/leaks/b.json::b"]),
    (["--plateau", "more"], ["more/C.JSON::C"]),
    (["workloads"], []),
])
def test_only_the_named_workloads_are_collected(workload, run_pytest, arguments, collected):
    for path in ("workloads/a.json", "workloads/leaks/b.json", "baselines/a.json", "package.json",
                 "more/C.JSON"):
        workload(path, "fixed")
    output = run_pytest("--collect-only", "-q", *arguments)
    assert [line for line in output.splitlines() if "::" in line] == collected


def test_failures_show_the_findings_or_the_cause_under_xdist(tmp_path, workload, run_pytest):
    workload("workloads/good.json", "fixed")
    workload("workloads/leaky.json", "texture")
    (tmp_path / "workloads/broken.json").write_text("{")
    output = run_pytest("--plateau", "workloads", "-n", "2")
    assert "2 failed, 1 passed" in output
    assert "256x128 RGBA8 texture" in output and "load_texture (" in output
    assert "broken.json:1" in output
    assert "command.py" not in output


def test_update_records_the_baseline_that_ci_requires(tmp_path, workload, run_pytest):
    workload("workloads/menu.json", "fixed")
    assert "1 failed" in run_pytest("--plateau", "workloads", CI="true")
    assert "1 passed" in run_pytest("--plateau-update", "workloads")
    assert (tmp_path / "baselines/menu.json").exists()
    assert "1 passed" in run_pytest("--plateau", "workloads", CI="true")
    workload("workloads/menu.json", "resident")
    assert "REGRESSION" in run_pytest("--plateau", "workloads")


def test_fixture_runs_a_command_with_options(tmp_path, build, run_pytest):
    (tmp_path / "test_game.py").write_text(f"""
LEAKY = [{str(build / "tests/subjects/gles")!r}, "texture", "12"]

def test_fails(plateau):
    plateau.run(LEAKY, mark="cycle done")

def test_inspects(plateau):
    outcome = plateau.run(LEAKY, mark="cycle done", cycles=8, no_draw=True, check=False,
                          budget={{"buffers": 7}})
    assert (outcome.status, outcome.verdict, outcome.result["cycles"]) == (1, "leak", 8)
    assert outcome.metrics["buffers"]["budget"] == 7
    assert outcome.findings[0]["per_cycle"] == 1
""")
    output = run_pytest()
    assert "1 failed, 1 passed" in output
    assert "FAILED test_game.py::test_fails" in output and "load_texture (" in output


def test_missing_program_fails_with_the_remedy(workload, run_pytest):
    workload("workloads/menu.json", "fixed")
    output = run_pytest("--plateau", "--plateau-command=/nowhere/plateau")
    assert "1 failed" in output and "install plateau" in output
