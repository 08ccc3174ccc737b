"""Saving what a run saw, and judging it again."""
import json
import shutil

import pytest


def judged(cli, tmp_path, *options):
    outcome = cli("judge", "--json", "again.json", *options, "run.json")
    return outcome, json.loads((tmp_path / "again.json").read_text())["results"][0]


@pytest.mark.parametrize("variant", ["fixed", "held", "no-context", "heap", "mapping", "crash",
                                     "one that it refuses before its first cycle"])
def test_a_recording_is_judged_as_its_run_was_without_the_program(cli, build, tmp_path, variant):
    shutil.copy(build / "tests/subjects/gles", tmp_path / "game")
    run = cli("run", "--recording", "run.json", "--mark", "done", "--", "./game", variant, 24)
    (tmp_path / "game").unlink()
    outcome, again = judged(cli, tmp_path)
    assert outcome.status == run.status, outcome
    assert {**again, "notices": []} == {**run.result, "notices": []}


def test_holders_and_pictures_are_saved(cli, root, tmp_path):
    run = cli("run", "--recording", "run.json", "--html", "r.html", "--cycles", 8,
              root / "workloads/leaks/pk-exercise-leak.json")
    assert run.findings[0]["picture"] and run.findings[0]["held_by"]
    assert judged(cli, tmp_path)[1]["findings"] == run.findings


def test_the_runs_terms_apply_under_new_ones(cli, program, tmp_path):
    cli("run", "--recording", "run.json", "--ignore", "^shop$", "--tolerance", "textures=2.5%",
        *program("causes", "two_causes"))
    outcome, again = judged(cli, tmp_path)
    assert (outcome.status, len(again["findings"])) == (1, 1)
    assert again["metrics"]["textures"]["tolerance"] == {"amount": 2.5, "percent": True}
    assert judged(cli, tmp_path, "--ignore", "two_causes")[0].status == 0


def test_a_recording_is_compared_with_its_baseline(cli, gles, tmp_path):
    cli("run", "--name", "game", "--recording", "run.json", *gles("resident"))
    assert judged(cli, tmp_path)[0].status == 0
    cli("update", "--name", "game", *gles("fixed"))
    assert judged(cli, tmp_path)[1]["verdict"] == "regression"


@pytest.mark.parametrize("damage, message", [
    (lambda saved: saved.pop("measured"), "not a recording"),
    (lambda saved: saved.update(usable_cycles=99), "do not fit the number of cycles"),
    (lambda saved: saved["measured"].update(cycles=25), "do not fit the number of cycles"),
    (lambda saved: saved["groups"][0].update(kind="ghost"), "kind of object is unknown"),
    (lambda saved: saved["groups"][0].update(held=10**6), "not in the file"),
    (lambda saved: saved["groups"][0].update(changes=[3, 1, 1, 2, 1, 1]), "in order"),
    (lambda saved: saved["groups"][0].update(deaths=[3, 5, 1, 1]), "in order"),
    (lambda saved: saved["groups"][0].update(pixels="AAAA"), "wrong size"),
    (lambda saved: saved.update(format=3), "upgrade plateau"),
])
def test_a_damaged_recording_is_refused(cli, gles, tmp_path, damage, message):
    cli("run", "--recording", "run.json", *gles("texture"))
    saved = json.loads((tmp_path / "run.json").read_text())
    damage(saved)
    (tmp_path / "run.json").write_text(json.dumps(saved))
    outcome = cli("judge", "run.json")
    assert outcome.status == 2 and message in outcome.stderr, outcome


def test_one_file_takes_one_run(cli, root):
    outcome = cli("run", "--recording", "run.json", root / "workloads")
    assert outcome.status == 2 and "saves one run" in outcome.stderr


def test_a_recording_of_format_1_keeps_its_verdict(cli, root):
    outcome = cli("judge", root / "tests/unit/files/samples/recording-1.json")
    assert outcome.status == 1 and "load (/src/game.c:7)" in outcome.stdout, outcome
    assert "+1 per cycle" in outcome.stdout and "no current context" in outcome.stdout
