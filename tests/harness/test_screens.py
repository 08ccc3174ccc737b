"""What each screen needs and leaves behind, in a loop and in one pass through a test suite."""
import json
import re
import shlex
from pathlib import Path

import pytest

FONT = 128 * 128 * 4
STRICT = ["--budget", "retained_bytes=0"]


@pytest.fixture
def game(cli, program):
    """game("run", "by_turns", FONT=2) runs that variant, with its screens and those settings."""
    def call(command, variant, *options, cycles=24, **settings):
        env = [f"--env={name}={value}" for name, value in settings.items()]
        return cli(command, "--name", "game", "--open", r"opening (\w+)", *env, *options,
                   *program("screens", variant, cycles))

    return call


def retained(run):
    return {name: screen["retained_bytes"] for name, screen in run.result["screens"].items()}


def source_of(finding):
    return "".join(Path(frame["file"]).read_text().splitlines()[frame["line"] - 1]
                   for frame in finding["stack"] if frame["file"] and not frame.get("library"))


@pytest.fixture(autouse=True)
def beside_sources(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_pass_shows_each_screens_figures_and_what_it_left(game):
    run = game("run", "by_turns", FONT=2)
    shop, battle = run.result["screens"].values()
    assert run.status == 0 and list(run.result["screens"]) == ["shop", "battle"], run
    assert (shop["visits"], shop["peak_bytes"]) == (12, FONT + 64 * 64 * 4)
    assert (battle["own_peak_bytes"], battle["peak_bytes"]) == (1 << 20, (1 << 20) + FONT)
    assert retained(run) == {"shop": FONT, "battle": 0}
    assert "The font." in source_of(shop["retained"][0])
    assert "128x128 RGBA8 texture, 64.0 KiB left behind" in run.stdout


@pytest.mark.parametrize("font", [2, 24])
def test_budget_holds_from_the_first_visit_to_the_last(game, font):
    run = game("run", "by_turns", *STRICT, FONT=font)
    assert run.status == 1 and run.findings[0]["screen"] == "shop", run
    assert "over its budget" in game("update", "by_turns", *STRICT, FONT=font).stdout
    assert game("run", "by_turns", *STRICT, "--ignore", "by_turns", FONT=font).status == 0


@pytest.mark.parametrize("variant", ["deferred", "garbage"])
@pytest.mark.parametrize("cycles", [22, 23, 24])
def test_late_deletes_leave_nothing_behind(game, variant, cycles):
    run = game("run", variant, *STRICT, cycles=cycles)
    assert run.status == 0 and run.samples("textures")[-1] > 1, run


def test_what_stays_is_told_from_late_deletes_at_the_same_stack(game):
    assert retained(game("run", "deferred", FONT=4)) == {"shop": FONT, "battle": 0}


def test_small_screen_cannot_grow_behind_a_large_one(game):
    assert game("update", "by_turns").status == 0
    assert "unchanged" in game("update", "by_turns", cycles=40).stdout
    run = game("run", "by_turns", SHOP=100)
    (finding,) = run.findings
    assert run.status == 1 and run.result["metrics"]["gpu_bytes"]["verdict"] == "pass", run
    assert (finding["screen"], finding["what"]) == ("shop", "100x100 RGBA8 texture")
    assert 'screen "shop": own peak 16.0 KiB ->' in game("update", "by_turns", SHOP=100).stdout
    assert game("run", "by_turns", SHOP=100).status == 0


def test_one_screens_fix_does_not_pay_for_anothers_leftovers(game):
    assert game("update", "by_turns", FONT=2).status == 0
    run = game("run", "by_turns", FONT=3)
    assert run.status == 1 and run.result["screens"]["battle"]["verdict"] == "regression", run
    assert [finding["screen"] for finding in run.findings if finding["left_behind"]] == ["battle"]


@pytest.mark.parametrize("variant", ["shop_leaks", "shop_leaks_heap"])
def test_leak_names_its_screen_and_is_not_left_behind_too(game, variant):
    run = game("run", variant)
    assert run.status == 1 and run.findings[0]["screen"] == "shop", run
    assert ("not counted here" in run.stdout) == (variant == "shop_leaks")
    assert game("update", variant, "--accept-growth", *STRICT).status == 0
    assert game("run", variant, *STRICT, cycles=48).status == 0


def test_screens_within_one_cycle_have_their_own_figures(cli, program, tmp_path):
    run = cli("run", "--html", "report.html", *program("screens", "in_one_cycle"))
    figures = {name: (screen["visits"], screen["own_peak_bytes"], screen["retained_objects"])
               for name, screen in run.result["screens"].items()}
    assert figures == {"map": (8, 256 << 10, 0), "tooltip <b>": (8, 1 << 10, 1)}, run
    assert "program, 1 object left behind" in run.stdout
    assert "tooltip &lt;b&gt;" in (tmp_path / "report.html").read_text()


def test_lines_open_screens_between_calls_that_end_cycles(cli, build):
    run = cli("run", "--open", r"opening (\w+)", "--env", "FONT=3", "--",
              build / "tests/programs/screens", "with_api_cycles", 8)
    assert retained(run) == {"battle": FONT, "shop": 0}, run


def test_saved_runs_keep_their_screens(cli, game):
    first = game("run", "by_turns", *STRICT, "--json", "a.json", "--recording", "r.json", FONT=2)
    assert cli("report", "a.json").stdout == first.stdout
    assert "64.0 KiB left behind" in cli("judge", "r.json").stdout
    game("run", "by_turns", "--json", "b.json")
    assert "left behind 64.0 KiB -> 0 B" in cli("diff", "a.json", "b.json").stdout


def test_screens_that_do_not_open_are_no_pass(cli, game, program):
    plain = program("screens", "by_turns", 24)
    for options, message in [(["--open", "never"], "no line matched"), (STRICT, "see --open"),
                             (["--one-pass"], "needs --open")]:
        run = cli("run", *options, *plain)
        assert run.status == 3 and message in run.result["error"], run
    assert game("update", "by_turns").status == 0
    run = cli("run", "--name", "game", "--open", "opening (battle)", *plain)
    assert run.status == 3 and '"shop", did not open' in run.result["error"], run
    assert "more than 128 screens" in cli("run", *program("screens", "too_many")).stdout


@pytest.mark.parametrize("cycles, status", [(1, 3), (2, 0), (3, 3), (5, 3)])
def test_one_pass_is_told_from_a_loop_that_ends_early(game, cycles, status):
    run = game("run", "by_turns", cycles=cycles)
    assert run.status == status and ("growth was not judged" in run.stdout) == (status == 0), run


def test_loop_that_shrinks_to_one_pass_is_no_pass(game):
    assert game("run", "by_turns", "--cycles", 24, cycles=2).status == 3
    assert game("update", "by_turns").status == 0
    assert game("run", "by_turns", cycles=2).status == 3


def test_numbered_screens_are_a_loop_unless_told_otherwise(game):
    assert game("run", "numbered").leaks["textures"] == 1
    assert sum(retained(game("run", "numbered", "--one-pass")).values()) == 24 << 10


def test_one_pass_has_budgets_and_a_baseline(game, tmp_path):
    assert game("run", "by_turns", "--budget", "gpu_bytes=100KiB", cycles=2).status == 1
    assert game("update", "by_turns", cycles=2).status == 0
    assert json.loads((tmp_path / "baselines/game.json").read_text())["metrics"] == {}
    assert game("run", "by_turns", cycles=2).status == 0
    assert game("run", "by_turns", cycles=2, FONT=1).status == 1


def test_googletest_recipe_lists_the_test_that_leaves_a_texture(cli, root, compile_c):
    suite = compile_c("tests", "programs/suite.cpp", "-lgtest", "-lgtest_main", "-lEGL", "-lGL",
                      compiler="c++")
    recipe = re.search(r"plateau (run[^`]*?)-- \./tests", (root / "docs/screens.md").read_text())[1]
    run = cli(*shlex.split(recipe.replace("\\\n", "")), "--", suite)
    assert retained(run) == {"Widgets.Label": 64 * 64 * 4, "Widgets.Button": 0, "Panels.Left": 0,
                             "Widgets.Skipped": 0, "Panels.Right": 0}, run
    assert run.status == 1 and "Never deleted." in source_of(run.findings[0])
