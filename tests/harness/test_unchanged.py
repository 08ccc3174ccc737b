"""An unchanged program passes against its own baseline, wherever and whenever it runs."""
import re

import pytest


def test_loader_that_sometimes_gets_ahead_is_no_regression(cli, program):
    def call(command, late_cycles, *options):
        return cli(command, "--name", "game", *options, *program("timing", "loader"),
                   env={"EXTRA": str(late_cycles)})

    assert call("update", 0).status == 0
    run = call("run", 5)
    assert run.status == 0 and run.result["metrics"]["textures"]["peak"] == 8, run
    assert "second run" not in run.stdout
    assert call("run", 5, "--budget", "textures=7").status == 1
    assert call("run", 8).result["verdict"] == "regression"


@pytest.fixture(scope="module")
def warm_cache(tmp_path_factory):
    return str(tmp_path_factory.mktemp("warm"))


@pytest.mark.parametrize("state", ["empty", "unwritable", "switched off"])
def test_cold_shader_cache_is_no_regression(cli, program, tmp_path, warm_cache, state):
    def call(command, **env):
        return cli(command, "--name", "game", *program("timing", "shaders"),
                   env={"MESA_SHADER_CACHE_DIR": warm_cache, "TMPDIR": str(tmp_path), **env})

    call("run")
    assert call("update").status == 0
    cold = call("run", **{"empty": {"MESA_SHADER_CACHE_DIR": str(tmp_path / "cache")},
                          "unwritable": {"MESA_SHADER_CACHE_DIR": "/dev/null/cache"},
                          "switched off": {"MESA_SHADER_CACHE_DISABLE": "true"}}[state])
    assert cold.status == 0 and "second run" in cold.stdout, cold
    assert {path.name for path in tmp_path.iterdir()} <= {"baselines", "cache"}
    assert call("run", EXTRA="60").result["verdict"] == "regression"


def test_new_mesa_switches_no_baseline_off(cli, program, tmp_path):
    assert cli("update", "--name", "game", *program("behaviours", "healthy")).status == 0
    baseline = tmp_path / "baselines/game.json"
    baseline.write_text(re.sub(r"Mesa [\d.]+", "Mesa 21.0", baseline.read_text())
                        .replace('"cycles_create_objects": true', '"cycles_create_objects": false'))
    assert cli("run", "--name", "game", *program("behaviours", "healthy")).status == 0
    run = cli("run", "--name", "game", *program("hosts", "helpers"))
    assert {name for name, metric in run.result["metrics"].items()
            if metric["verdict"] == "regression"} == {"heap_bytes", "rss_bytes"}, run
