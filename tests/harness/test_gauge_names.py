"""A gauge whose name has since become a metric's keeps its figures and its verdict."""
import json

import pytest


@pytest.fixture
def gauges(build):
    return ["--allow", "textures=9", "--allow", "texture_bytes=1GiB", "--allow", "gpu_bytes=1GiB",
            "--", build / "tests/programs/behaviours", "api_cycle", 12]


def test_gauge_in_a_baseline_of_format_2_is_renamed(cli, gauges, tmp_path):
    assert cli("update", "--accept-growth", "--name", "game", *gauges).status == 0
    path = tmp_path / "baselines/game.json"
    stored = json.loads(path.read_text())
    stored["format"] = 2
    stored["metrics"]["views"] = stored["metrics"]["open_screens"]
    path.write_text(json.dumps(stored))
    run = cli("run", "--name", "game", *gauges)
    assert run.status == 3 and "did not measure: gauge_views" in run.stdout, run


@pytest.mark.parametrize("allowance, status", [(1, 1), (2, 0)])
def test_gauge_in_a_recording_of_format_1_keeps_its_verdict(cli, gauges, tmp_path, allowance,
                                                            status):
    run = cli("run", "--allow", f"listeners={allowance}", "--recording", "saved.json", *gauges)
    assert run.status == status, run
    path = tmp_path / "saved.json"
    path.write_text(json.dumps({**json.loads(path.read_text().replace('"listeners"', '"views"')),
                                "format": 1}))
    again = cli("judge", path)
    assert again.status == status and "gauge_views" in again.stdout, again
