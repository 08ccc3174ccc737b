"""A run that is in doubt goes on, and one with proof does not."""
import json

import pytest


@pytest.fixture
def run(cli, program, gles):
    """The program is willing to run 400 cycles."""
    def call(name, variant, *options):
        arguments = gles(variant, 400) if name == "gles" else program(name, variant, 400)
        outcome = cli("run", *options, *arguments)
        return outcome.result["verdict"], outcome.result["cycles"]

    return call


@pytest.mark.parametrize("name, variant, verdict, cycles", [
    ("gles", "fixed", "pass", 24),
    ("gles", "sawtooth", "pass", 24),
    ("gles", "late-step", "pass", 48),
    ("gles", "texture", "leak", 96),
    ("gles", "no-context", "leak", 24),
    ("gles", "wrong-delete", "leak", 24),
    ("causes", "slow_cache", "pass", 96),
    ("causes", "doubling_buffer", "leak", 96),
])
def test_a_run_takes_as_long_as_its_doubt(run, name, variant, verdict, cycles):
    assert run(name, variant, "--max-cycles", 96) == (verdict, cycles)


def test_cycles_stays_exact(run):
    assert run("causes", "slow_cache", "--cycles", 24) == ("leak", 24)
    assert run("gles", "fixed", "--cycles", 30) == ("pass", 30)


def test_the_maximum_need_not_be_a_double(run):
    assert run("gles", "texture", "--max-cycles", 60) == ("leak", 60)
    assert run("gles", "texture", "--max-cycles", 10) == ("leak", 10)


def test_a_program_that_exits_while_in_doubt_is_judged_on_what_it_ran(cli, gles):
    outcome = cli("run", "--max-cycles", 96, *gles("texture", 30))
    assert (outcome.status, outcome.result["cycles"]) == (1, 30)
    assert "--max-cycles 120" in outcome.stdout


def test_the_pk_leak_ends_at_24_and_says_what_decided(cli, root):
    outcome = cli("run", root / "workloads/leaks/pk-exercise-leak.json")
    assert (outcome.status, outcome.result["cycles"]) == (1, 24)
    assert "24 of 24 cycles left one behind, and none was ever freed" in outcome.stdout
    assert "still filling" not in outcome.stdout


def test_a_script_goes_on_by_default(cli, root):
    assert cli("run", root / "workloads/leaks/listeners-leak.json").result["cycles"] == 96


def test_an_accepted_leak_leaves_no_doubt(cli, gles):
    arguments = ["--name", "game", "--max-cycles", 96, *gles("texture", 400)]
    assert cli("update", "--accept-growth", *arguments).result["cycles"] == 96
    outcome = cli("run", *arguments)
    assert (outcome.status, outcome.result["cycles"]) == (0, 24)


def test_an_option_replaces_the_files_count(cli, build, tmp_path):
    command = [str(build / "tests/subjects/gles"), "texture", "400"]
    (tmp_path / "w.json").write_text(json.dumps({"command": command, "mark": "done", "cycles": 8}))
    assert cli("run", "--max-cycles", 48, "w.json").result["cycles"] == 48
    both = cli("run", "--cycles", 8, "--max-cycles", 48, "w.json")
    assert both.status == 2 and "second count of cycles" in both.stderr
