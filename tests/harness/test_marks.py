"""The ways to end a cycle, and how exact each is."""
import re
import shlex

import pytest

ONE_A_CYCLE = list(range(1, 9))


@pytest.fixture
def behaviours(build):
    return build / "tests/programs/behaviours"


@pytest.fixture
def window(build):
    return build / "tests/programs/window"


def test_mark_is_exact_without_a_flush(cli, program):
    assert cli("run", *program("behaviours", "leaky")).samples("textures") == ONE_A_CYCLE


def test_mark_is_exact_when_it_bypasses_the_c_library(cli, program):
    run = cli("run", *program("behaviours", "raw_mark", 300, mark="^raw mark$"))
    assert run.samples("textures") == list(range(1, 301)), run
    heap = run.samples("heap_bytes")
    assert {after - before for before, after in zip(heap[1:], heap[2:])} == {24}


@pytest.mark.parametrize("flags", [["-O0"], ["-O2", "-D_FORTIFY_SOURCE=2"]], ids=" ".join)
def test_mark_is_exact_whichever_function_ends_its_line(cli, compile_c, flags):
    game = compile_c("game", "programs/printing.c", *flags, "-lEGL", "-lGL")
    for way in ("vprintf vdprintf vwprintf putchar putchar_unlocked putc_unlocked fputs_unlocked "
                "fwrite_unlocked dprintf wprintf putwchar fputws perror syscall").split():
        run = cli("run", "--mark", "cycle done", "--", game, way)
        assert run.samples("fds")[:23] == [3] * 23, way


def test_mark_is_exact_in_a_program_that_does_little_but_allocate(cli, build):
    run = cli("run", "--mark", "cycle done", "--", build / "bench/glload", "churn", 30, "leak")
    assert run.samples("textures") == list(range(1, 31)), run


def test_mark_that_passes_through_tee_is_waited_for(cli, behaviours):
    run = cli("run", "--mark", "done", "--", "sh", "-c", f"{behaviours} leaky 8 | tee log")
    assert run.status == 1 and run.rate("textures") == 1, run


def test_cycles_stops_a_program_that_would_go_on(cli, program):
    run = cli("run", "--cycles", 8, *program("behaviours", "leaky", 2000000000))
    assert run.status == 1 and run.samples("textures") == ONE_A_CYCLE, run


@pytest.mark.parametrize("options, cycles, cause", [
    ([], 5, "at least 6 are needed"),
    (["--cycles", 12], 8, "after 8 of the 12 cycles"),
])
def test_too_few_cycles_are_not_judged(cli, program, options, cycles, cause):
    run = cli("run", *options, *program("behaviours", "healthy", cycles))
    assert run.status == 3 and cause in run.result["error"], run


def test_plateau_h_ends_cycles_and_sets_gauges(cli, behaviours):
    run = cli("run", "--", behaviours, "api_cycle", 8)
    assert run.samples("textures") == ONE_A_CYCLE, run
    assert run.samples("listeners") == [6, 6, 6, 8, 10, 12, 14, 16]
    assert run.leaks["listeners"] == 2
    assert run.samples("open_screens") == [0] * 8
    assert run.result["metrics"]["open_screens"]["peak"] == 1
    assert run.samples("gauge_textures") == [5] * 8


def test_mark_wins_over_plateau_cycle(cli, program):
    assert cli("run", *program("behaviours", "api_cycle")).samples("textures") == ONE_A_CYCLE


def test_marks_that_arrive_together_are_not_judged(cli, program):
    run = cli("run", *program("behaviours", "bunched_marks", mark="twice"))
    assert run.status == 3 and "arrived together" in run.result["error"], run


def test_missing_mark_lists_the_ways_and_the_repeated_lines(cli, program):
    run = cli("run", *program("behaviours", "healthy", mark="level closed"))
    assert run.status == 3, run
    for words in ("--mark ", "--mark-frames", "--drive", "plateau_cycle()", "8 x  cycle 1 done"):
        assert words in run.result["error"]


def test_mark_frames_samples_at_every_nth_swap(cli, build):
    glfw = build / "tests/subjects/glfw"
    run = cli("run", "--xvfb", "--mark-frames", 6, "--", glfw, "sync", 1000)
    assert run.result["cycles"] == 96, run
    assert run.leaks == {"syncs": 6}


def documented_drive(root):
    page = (root / "docs/your-program.md").read_text()
    return shlex.split(re.search(r"--drive ('xdotool[^']*')", page)[1])[0]


@pytest.mark.parametrize("pace", ["busy", "idle"])
@pytest.mark.parametrize("variant, left", [("fixed", [0] * 6), ("leaky", [1, 2, 3, 4, 5, 6])])
def test_drive_clicks_through_a_window(cli, root, window, variant, left, pace):
    run = cli("run", "--xvfb", "--cycles", 6, "--drive", documented_drive(root), "--",
              window, variant, pace)
    assert run.samples("textures") == left, run
    assert run.result["metrics"]["textures"]["peak"] >= 4
    assert run.status == (variant == "leaky")


def test_failed_drive_command_is_named_with_its_output(cli, window):
    run = cli("run", "--xvfb", "--drive", "test $PLATEAU_CYCLE = 1 || { echo no button; exit 5; }",
              "--", window, "fixed", "idle")
    assert run.status == 3, run
    assert "cycle 2, the --drive command exited with status 5:\nno button" in run.result["error"]


def test_drive_command_that_hangs_times_out(cli, window):
    run = cli("run", "--xvfb", "--timeout", 4, "--drive", "sleep 100", "--",
              window, "fixed", "idle")
    assert run.status == 3 and "--drive command did not finish" in run.result["error"], run
