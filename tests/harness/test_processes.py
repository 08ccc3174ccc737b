"""The metrics of the whole process tree, and what becomes of its processes."""
import os
import signal
import subprocess
import time
import uuid
from pathlib import Path

import pytest

MIB = 1 << 20


@pytest.fixture
def survivors(monkeypatch):
    """survivors() lists the processes that this test's runs have left."""
    tag = uuid.uuid4().hex
    monkeypatch.setenv("TEST_TAG", tag)

    def is_tagged(process):
        try:
            return tag.encode() in (process / "environ").read_bytes()
        except OSError:
            return False

    return lambda: [process for process in Path("/proc").glob("[0-9]*") if is_tagged(process)]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("variant, metric, rate", [
    ("descriptor", "fds", 1), ("thread", "threads", 1), ("child_process", "threads", 1),
    ("main_thread_ends", "fds", 1),
])
def test_leaked_handles_are_found(cli, program, survivors, variant, metric, rate):
    run = cli("run", *program("behaviours", variant))
    assert run.leaks[metric] == rate, run
    assert survivors() == []


def test_the_drivers_and_the_probes_own_are_not_counted(cli, program):
    run = cli("run", *program("behaviours", "healthy"))
    assert run.status == 0, run
    assert (set(run.samples("fds")), set(run.samples("threads"))) == ({3}, {1})
    assert len(set(run.samples("heap_bytes")[1:])) == 1
    assert run.samples("heap_bytes")[-1] < 16384


def test_every_allocator_is_counted_exactly(cli, program):
    run = cli("run", "--allow", "heap_bytes=0", *program("behaviours", "every_allocator", 12))
    assert run.leaks == {"heap_bytes": 7000}, run


def test_memory_taken_with_sbrk_is_not_mistaken_for_free_heap(cli, program):
    run = cli("run", *program("behaviours", "own_break", 12))
    assert run.leaks == {"rss_bytes": pytest.approx(MIB, rel=0.1)}, run


def test_children_that_come_and_go_are_no_leak(cli, program):
    assert cli("run", *program("behaviours", "passing_children", 24)).status == 0


@pytest.mark.parametrize("variant", ["daemonised", "forks_among_threads", "closes_descriptors",
                                     "fibre", "binary_flood", "own_buffer"])
def test_leak_is_exact_whatever_else_the_program_does(cli, program, survivors, variant):
    run = cli("run", *program("behaviours", variant))
    assert run.samples("textures") == list(range(1, 9)), run
    assert run.status == 1
    assert survivors() == []


@pytest.mark.parametrize("script", [
    "exec {}", "sleep 0.1; {}; true", "{} &", "sleep 1000 & {}", "sh -c 'exec {}' | cat",
])
def test_program_is_followed_through_a_launcher(cli, build, survivors, script):
    game = f"{build}/tests/programs/behaviours leaky 8"
    run = cli("run", "--mark", "done", "--", "sh", "-c", script.format(game))
    assert run.status == 1 and run.rate("textures") == 1, run
    assert survivors() == []


def test_more_processes_than_seats_may_pass_through(cli, build):
    script = f"for i in $(seq 2500); do /bin/true; done; {build}/tests/programs/behaviours leaky 8"
    assert cli("run", "--mark", "done", "--", "sh", "-c", script).status == 1


def test_spike_between_marks_breaks_the_budget(cli, gles, program):
    for arguments in (gles("spike", 6), program("behaviours", "short_spike")):
        run = cli("run", "--budget", "rss_bytes=150MiB", *arguments)
        assert run.result["verdict"] == "regression", run
        assert max(run.samples("rss_bytes")) < 150 * MIB
        assert run.result["metrics"]["rss_bytes"]["peak"] > 200 * MIB


def test_gl_peak_is_exact(cli, gles):
    run = cli("run", *gles("high-peak"))
    assert run.result["metrics"]["texture_bytes"]["peak"] == 4 * MIB
    assert set(run.samples("texture_bytes")) == {0}


@pytest.mark.parametrize("variant, metric", [("at_random", "textures"),
                                             ("heap_at_random", "heap_bytes")])
def test_random_leak_is_caught_in_nine_runs_of_ten(cli, program, variant, metric):
    runs = [cli("run", *program("behaviours", variant, 24), env={"SEED": str(seed)})
            for seed in range(1, 41)]
    assert sum(metric in run.leaks for run in runs) >= 36


@pytest.mark.parametrize("variant, cause, cycles", [
    ("killed", "was killed by SIGKILL", 7),
    ("fails", "exited with status 4", 7),
    ("endless_line", "timed out", 7),
    ("closes_output", "ran 3 cycles", 3),
])
def test_fault_is_named_and_keeps_its_samples(cli, program, survivors, variant, cause, cycles):
    run = cli("run", "--timeout", 3, *program("behaviours", variant, 24))
    assert run.status == 3 and cause in run.result["error"], run
    assert len(run.samples("textures")) == cycles
    assert len(run.stdout) < 4000
    assert survivors() == []


@pytest.mark.parametrize("variant, cause", [("crash", "SIGSEGV"), ("hang", "timed out")])
def test_crash_and_hang_are_never_a_pass(cli, gles, survivors, variant, cause):
    run = cli("run", "--timeout", 3, *gles(variant))
    assert run.status == 3 and cause in run.stdout, run
    assert run.result["cycles"] == 14
    assert survivors() == []


@pytest.mark.parametrize("late_marks, status", [(1, 1), (8, 3)])
def test_marks_after_gl_is_gone_hide_no_leak(cli, build, late_marks, status):
    script = (f"{build}/tests/programs/behaviours leaky 12;"
              f" for i in $(seq {late_marks}); do echo done; done")
    run = cli("run", "--mark", "done", "--", "sh", "-c", script)
    assert run.status == status and "no context or device any more" in run.stdout, run


def test_fork_handlers_that_allocate_do_not_hang(cli, compile_c, program):
    handlers = compile_c("handlers.so", "programs/fork_handlers.c", "-shared", "-fPIC")
    run = cli("run", "--timeout", 10, "--env", f"LD_PRELOAD={handlers}",
              *program("behaviours", "forks_among_threads"))
    assert run.status == 1, run


def test_x_server_that_is_missing_or_fails_is_named(cli, program, tmp_path):
    def error():
        run = cli("run", "--xvfb", *program("behaviours", "healthy"), env={"PATH": str(tmp_path)})
        assert run.status == 3, run
        return run.result["error"]

    assert "needs the package xvfb" in error()
    (tmp_path / "Xvfb").write_text("#!/bin/sh\necho no keymap >&2\nexit 1\n")
    (tmp_path / "Xvfb").chmod(0o755)
    assert error().startswith("Xvfb exited with status 1\nno keymap")


def test_output_is_shown_only_on_failure(cli, program):
    assert "cannot open level.dat" in cli("run", *program("behaviours", "fails", 24)).stdout
    passed = cli("run", *program("behaviours", "healthy"))
    assert "cycle 8 done" not in passed.stdout + passed.stderr


def test_program_that_waits_for_input_gets_none(cli, program):
    assert cli("run", *program("behaviours", "reads_input")).status == 0


def test_missing_program_is_named(cli):
    run = cli("run", "--mark", "x", "--", "./no-such-game")
    assert run.status == 2 and "cannot run ./no-such-game: No such file" in run.result["error"], run


def test_command_is_not_given_to_a_shell(cli, tmp_path):
    cli("run", "--mark", "x", "--", "echo", "$(touch one)", ";", "touch", "two")
    assert list(tmp_path.iterdir()) == []


def test_reports_hold_no_environment(cli, program, tmp_path):
    reports = ["--html", "r.html", "--junit", "r.xml", "--markdown", "r.md", "--json", "r.json"]
    run = cli("run", *reports, *program("behaviours", "leaky"), env={"TOKEN": "hunter2"})
    assert run.status == 1
    assert not any("hunter2" in path.read_text() for path in tmp_path.iterdir())


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_nothing_outlives_plateau(build, survivors, tmp_path, stop):
    script = (f"setsid sleep 1000 & echo $DISPLAY > display.part; mv display.part display;"
              f" exec {build}/tests/subjects/gles hang 24")
    with subprocess.Popen([build / "plateau", "run", "--xvfb", "--mark", "cycle done", "--",
                           "sh", "-c", script], cwd=tmp_path, stdout=subprocess.DEVNULL) as plateau:
        wait_until((tmp_path / "display").exists)
        assert len(survivors()) >= 5
        plateau.send_signal(stop)
    assert plateau.returncode == (3 if stop == signal.SIGINT else -stop)
    wait_until(lambda: survivors() == [])


def test_x_server_takes_no_stranger_and_no_network(cli, build, tmp_path):
    script = """
        xdotool getdisplaygeometry > own
        XAUTHORITY=/dev/null xdotool getdisplaygeometry > stranger
        grep -ci ":$(printf %04x $((6000 + ${DISPLAY#:}))) 0*:0000 0A" /proc/net/tcp > listening
        stat -Lc %a "$XAUTHORITY" "$PLATEAU_CHANNEL" > modes
        echo "$WAYLAND_DISPLAY" > wayland
    """
    cli("run", "--xvfb", "--mark", "x", "--", "sh", "-c", script, env={"WAYLAND_DISPLAY": "w-0"})
    assert {path.name: path.read_text().split() for path in tmp_path.iterdir()} == {
        "own": ["1280", "720"], "stranger": [], "listening": ["0"], "modes": ["600", "600"],
        "wayland": [],
    }


def test_driver_is_llvmpipe_unless_gpu_is_given(cli, program):
    env = {"GALLIUM_DRIVER": "softpipe", "LIBGL_ALWAYS_SOFTWARE": "1"}
    assert cli("run", *program("behaviours", "healthy"), env=env).result["renderer"] == "llvmpipe"
    run = cli("run", "--gpu", *program("behaviours", "healthy"), env=env)
    assert run.result["renderer"] == "softpipe"
    assert os.uname().machine in run.result["environment"]
