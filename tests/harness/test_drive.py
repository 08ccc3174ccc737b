"""Driven cycles pass only if they get to their screen."""
import base64
import io
import shutil

import pytest
from PIL import Image

HIT, MISS = (f"xdotool mousemove {x} 50 click 1 sleep 0.1 click 3" for x in (50, 150))


@pytest.fixture
def drive(cli, build):
    def call(clicks, habit, *options, pace="busy", command="run", cycles=6):
        return cli(command, "--xvfb", "--cycles", cycles, "--drive", clicks, *options, "--",
                   build / "tests/programs/menu", habit, pace)

    return call


@pytest.mark.parametrize("pace", ["busy", "idle"])
def test_counter_and_clock_do_not_hide_that_clicks_miss(drive, pace):
    run = drive(MISS, "loads", pace=pace)
    assert run.status == 3 and "does not reach a screen" in run.result["error"], run


def test_screen_that_is_cached_is_reached_and_left_behind(drive):
    run = drive(HIT, "caches")
    assert run.status == 0 and run.result["screens"]["drive"]["retained_bytes"] == 256 << 10, run


def test_screen_that_only_draws_is_reached_and_pictured(drive):
    run = drive(HIT, "draws", "--html", "report.html")
    pictures = [Image.open(io.BytesIO(base64.b64decode(run.result[f"window_{moment}"])))
                for moment in ("before", "during", "after")]
    assert run.status == 0, run
    assert [picture.getpixel((20, 50))[0] for picture in pictures] == [0, 255, 0]


@pytest.mark.parametrize("habit", ["tires", "strays"])
def test_cycles_that_stop_doing_what_the_first_did_are_no_pass(drive, habit):
    run = drive(HIT, habit, cycles=8)
    assert run.status == 3 and "no longer reaches its screen" in run.result["error"], run


def test_cycles_that_reach_another_screen_than_the_baselines_are_no_pass(drive):
    named = ["--name", "menu"]
    assert drive(HIT, "loads", *named, command="update").status == 0
    run = drive(HIT, "other", *named)
    assert run.status == 3 and "such as a 256x256 RGBA8 texture" in run.result["error"], run
    assert drive(HIT, "other", *named, command="update").status == 0
    assert drive(HIT, "other", *named).status == 0


def test_clock_that_ticks_while_a_screen_is_open_is_no_regression(drive):
    named = ["--name", "menu"]
    assert drive(HIT, "other", *named, pace="idle", command="update").status == 0
    run = drive(HIT.replace("0.1", "1.1"), "other", *named)
    assert run.result["metrics"]["textures"]["peak"] == 3 and run.status == 0, run


def test_setup_gets_past_the_title_and_a_line_ends_the_cycle(drive):
    marked = ["--mark", "closed", "--timeout", 5]
    run = drive(HIT, "title", *marked, "--setup", "xdotool mousemove 50 50 click 2")
    assert run.status == 0 and run.result["screens"]["drive"]["visits"] == 6, run
    assert "no line matched --mark" in drive(HIT, "title", *marked).result["error"]
    assert "--setup command exited with status 4" in drive(HIT, "title", "--setup", "exit 4").stdout


@pytest.mark.skipif(not shutil.which("/usr/games/neverball"), reason="Neverball is not installed")
@pytest.mark.parametrize("clicks, status", [
    ("mousemove 640 425 sleep 0.2 click 1 sleep 0.3 key Escape", 0),
    ("mousemove 100 100 sleep 0.2 click 1 sleep 0.3", 3),
], ids=["help", "beside the window"])
def test_neverball_is_driven_through_its_menu(cli, tmp_path, clicks, status):
    run = cli("run", "--xvfb", "--cycles", 6, "--drive", f"xdotool {clicks}", "--env",
              f"HOME={tmp_path}", "--env", "SDL_AUDIODRIVER=dummy", "--", "/usr/games/neverball")
    assert run.status == status and (status == 0 or "does not reach" in run.stdout), run
