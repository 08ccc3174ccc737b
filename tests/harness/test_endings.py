"""How the process that uses GL ends, whatever a launcher makes of it."""
import subprocess

import pytest

SHELLS = {"shell": "{}; true", "pipe": "{} | cat", "orphan": "{} & exit 0"}
WAYS = [*SHELLS, "wait", "waitid", "waitpid", "system", "popen", "ignore"]
UNSEEN = ["system", "popen", "ignore"]


@pytest.fixture(params=["this kernel", "old kernel"])
def launch(request, build):
    """launch("waitid", "killed") gives the status and output for that ending behind that way."""
    programs = build / "tests/programs"

    def run(way, ending):
        game = f"{programs}/endings {ending} 24"
        command = (["sh", "-c", SHELLS[way].format(game)] if way in SHELLS
                   else [programs / "launcher", way, f"exec {game}"])
        kernel = [programs / "old_kernel"] if request.param == "old kernel" else []
        done = subprocess.run([*kernel, build / "plateau", "run", "--mark", "done", "--", *command],
                              capture_output=True, text=True)
        return done.returncode, done.stdout

    return run


@pytest.mark.parametrize("way", WAYS)
def test_bad_end_is_never_a_pass(launch, way):
    for ending, cause in [("killed", "SIGKILL"), ("terminated", "SIGTERM"), ("crashes", "SIGSEGV"),
                          ("fails", "status 4"), ("fails_at_once", "status 4")]:
        status, output = launch(way, ending)
        is_unnamed = way in UNSEEN and cause.startswith("SIG") and "killed or crashed" in output
        assert status == 3 and (cause in output or is_unnamed), output


@pytest.mark.parametrize("way", WAYS)
def test_clean_exit_passes(launch, way):
    for ending in ["succeeds", "succeeds_at_once"] + ["succeeds_unseen"] * (way not in UNSEEN):
        status, output = launch(way, ending)
        assert status == 0, output


def test_launcher_may_ask_the_program_to_stop(launch):
    status, output = launch("terminate", "waits")
    assert status == 0, output


def test_failure_of_a_launchers_check_for_gl_is_no_fault(cli, build):
    game = build / "tests/programs/endings"
    script = f"{game} fails 24 > /dev/null; {game} fails 12"
    assert cli("run", "--mark", "done", "--", "sh", "-c", script).status == 0


@pytest.mark.parametrize("script", [
    "for i in $(seq 12); do {} 1; done",
    "for i in $(seq 12); do {} 1 > /dev/null; echo done; done",
    "for i in 1 2 3; do {} 8; done",
])
def test_program_that_is_restarted_is_not_judged(cli, build, script):
    game = f"{build}/tests/programs/behaviours leaky"
    run = cli("run", "--mark", "done", "--", "sh", "-c", script.format(game))
    assert run.status == 3 and "nothing could pile up" in run.result["error"], run


def test_early_exit_is_no_pass_against_a_baseline_until_it_is_recorded(cli, program):
    def call(command, variant, *options):
        return cli(command, "--name", "game", *options, *program("endings", variant, 24))

    alone = call("run", "succeeds")
    assert alone.status == 0 and "ended after only 12 cycles" in alone.stdout, alone

    assert cli("update", "--name", "game", *program("behaviours", "healthy", 24)).status == 0
    run = call("run", "succeeds")
    assert run.status == 3 and "ended after 12 cycles" in run.result["error"], run
    assert call("run", "succeeds", "--cycles", 12).status == 0
    assert "cycles: 24 -> 12" in call("update", "succeeds").stdout
    assert "ended after" not in call("run", "succeeds").stdout
