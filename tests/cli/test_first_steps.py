"""`plateau init` and `plateau doctor`."""
import json
import re
import shlex
import shutil
import subprocess

import pytest

INIT = ["init", "--name", "menu", "--mark", "cycle done"]


@pytest.fixture
def game(tmp_path, build):
    """game("texture") makes ./game that variant, through a file that it finds from its folder."""
    (tmp_path / "game").write_text(
        f'#!/bin/sh\nexec {shlex.quote(str(build))}/tests/subjects/gles "$(cat variant)" 24\n')
    (tmp_path / "game").chmod(0o755)
    return (tmp_path / "variant").write_text


def test_init_makes_a_gate_that_works_from_any_folder(cli, game, tmp_path):
    game("fixed")
    outcome = cli(*INIT, "--budget", "gpu_bytes=9MiB", "--timeout", "30", "--", "./game")
    assert outcome.status == 0, outcome
    assert "plateau run workloads" in outcome.stdout
    assert json.loads((tmp_path / "workloads/menu.json").read_text()) == {
        "command": ["./game"], "cwd": "..", "mark": "cycle done",
        "budget": {"gpu_bytes": "9MiB"}, "timeout": 30}
    assert cli("run", tmp_path / "workloads", cwd="/", env={"CI": "true"}).status == 0
    game("resident")
    assert cli("run", "workloads", env={"CI": "true"}).result["verdict"] == "regression"


def test_init_on_a_leak_prints_the_command_that_accepts_it(cli, game, tmp_path):
    game("texture")
    outcome = cli(*INIT, "--", "./game")
    assert outcome.status == 1, outcome
    assert not (tmp_path / "baselines").exists()
    advice = re.search(r"plateau (update --accept-growth .*)", outcome.stdout)[1]
    assert cli(*shlex.split(advice)).status == 0
    assert cli("run", "workloads", env={"CI": "true"}).status == 0


def test_init_can_be_tried_again_after_a_crash(cli, game):
    game("crash")
    assert cli(*INIT, "--", "./game").status == 3
    game("texture")
    assert cli(*INIT, "--accept-growth", "--", "./game").status == 0


@pytest.mark.parametrize("folder", ["workloads", "baselines"])
def test_init_overwrites_nothing(cli, game, tmp_path, folder):
    game("fixed")
    mine = tmp_path / folder / "menu.json"
    mine.parent.mkdir()
    mine.write_text("mine")
    outcome = cli(*INIT, "--", "./game")
    assert outcome.status == 2
    assert "exists already" in outcome.stderr
    assert [path.read_text() for path in tmp_path.rglob("*.json")] == ["mine"]


def states(output):
    return dict(re.findall(r"^(\w+) +(ok|FAILED|missing) ", output, re.M))


def test_doctor_finds_this_machine_well(cli):
    outcome = cli("doctor")
    assert outcome.status == 0, outcome
    found = states(outcome.stdout)
    assert found.pop("OSMesa") in ("ok", "missing")
    assert found == dict.fromkeys(["driver", "probe", "symbols", "EGL", "Xvfb", "Vulkan",
                                   "browser"], "ok")
    assert "doctor_subject.c" in outcome.stdout


def test_doctor_names_the_package_for_a_missing_driver(cli):
    outcome = cli("doctor", env={"__EGL_VENDOR_LIBRARY_FILENAMES": "/dev/null"})
    assert outcome.status == 3
    assert states(outcome.stdout)["driver"] == "FAILED"
    assert "libegl-mesa0" in outcome.stdout


def test_doctor_takes_xvfb_as_optional(cli, tmp_path):
    outcome = cli("doctor", env={"PATH": str(tmp_path)})
    assert outcome.status == 0, outcome
    assert states(outcome.stdout)["Xvfb"] == "missing"
    assert "apt-get install xvfb" in outcome.stdout


def test_doctor_tells_a_missing_probe_from_a_bad_driver(build, tmp_path):
    done = subprocess.run([shutil.copy(build / "plateau", tmp_path), "doctor"],
                          capture_output=True, text=True)
    assert done.returncode == 3
    assert [states(done.stdout)[name] for name in ("driver", "probe")] == ["ok", "FAILED"]
