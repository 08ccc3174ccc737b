"""The probe does its host no harm, and none of its own needs are put down to the host."""
import os
import socket
import subprocess

import pytest

MIB = 1 << 20
ONE_A_CYCLE = list(range(1, 9))


def runs(*command):
    return subprocess.run([*command, "true"], capture_output=True).returncode == 0


@pytest.mark.parametrize("variant", ["filtered", "pending_dlerror", "forks_in_a_handler",
                                     "timer_thread"])
def test_leak_is_exact_in_a_difficult_host(cli, program, variant):
    run = cli("run", "--timeout", 20, *program("hosts", variant))
    assert run.status == 1 and run.samples("textures") == ONE_A_CYCLE, run


def test_filter_that_leaves_the_probe_no_way_is_named(cli, program):
    run = cli("run", *program("hosts", "filtered_too_tightly"))
    assert run.status == 3 and "seccomp" in run.result["error"], run


@pytest.mark.parametrize("flags", ["-Ur", "-Urnpf --mount-proc"])
@pytest.mark.parametrize("options", [["--mark", "cycle.* done"], []], ids=["mark", "plateau.h"])
def test_program_in_a_namespace_is_measured(cli, build, flags, options):
    unshare = ["unshare", *flags.split()]
    if not runs(*unshare):
        pytest.skip("this user may not make namespaces")
    run = cli("run", *options, "--", *unshare, build / "tests/programs/behaviours", "api_cycle", 8)
    assert run.status == 1 and run.samples("textures") == ONE_A_CYCLE, run
    assert 30 * MIB < run.samples("rss_bytes")[-1] < 300 * MIB


def test_x_server_can_be_reached_from_a_namespace(cli, build):
    if not runs("unshare", "-Ur"):
        pytest.skip("this user may not make namespaces")
    run = cli("run", "--xvfb", "--mark", "done", "--", "unshare", "-Ur",
              build / "tests/programs/displays")
    assert run.samples("textures") == [1] * 8, run


@pytest.mark.skipif(os.geteuid() != 0, reason="only root may set its groups")
def test_user_may_be_in_very_many_groups(build, program):
    done = subprocess.run([build / "plateau", "run", *map(str, program("behaviours", "leaky"))],
                          extra_groups=range(1_000_000_000, 1_000_005_000), capture_output=True)
    assert done.returncode == 1, done


@pytest.mark.parametrize("variant", ["new_stacks", "new_labels"])
def test_probes_tables_are_not_the_programs_rss(cli, program, variant):
    run = cli("run", *program("hosts", variant, 24))
    rss = run.samples("rss_bytes")
    assert run.status == 0 and abs(rss[-1] - rss[3]) < MIB, run


def test_child_counts_for_its_own_memory_and_not_for_its_parents(cli, program):
    rss = cli("run", *program("hosts", "helpers")).result["metrics"]["rss_bytes"]
    assert rss["peak"] < rss["level"] + 10 * MIB
    rss = cli("run", *program("hosts", "worker")).result["metrics"]["rss_bytes"]
    assert rss["peak"] > rss["level"] + 150 * MIB


@pytest.mark.parametrize("variant, cause", [
    *((variant, "overwrote") for variant in
      ["noise", "zeros", "one_tally", "heap_tallies", "control_page"]),
    ("unfinished_edit", "no sample could be taken"),
])
def test_damaged_figures_are_never_judged(cli, program, variant, cause):
    run = cli("run", "--html", "report.html", *program("vandals", variant, 24))
    assert run.status == 3 and cause in run.result["error"], run
    assert run.samples("contexts")[:7] == [1] * 7


def test_closing_a_display_ends_what_was_made_on_it(cli, build):
    run = cli("run", "--xvfb", "--mark", "done", "--", build / "tests/programs/displays")
    assert [run.samples(name) for name in ("contexts", "surfaces", "textures")] == [[1] * 8] * 3


@pytest.mark.parametrize("shell", [{}, {"WAYLAND_DISPLAY": "wayland-0", "GDK_BACKEND": "wayland"}])
def test_xvfb_keeps_the_program_off_the_users_desktop(cli, tmp_path, monkeypatch, shell):
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    script = """if True:
        import ctypes, os
        connect = ctypes.CDLL("libwayland-client.so.0").wl_display_connect
        connect.restype = ctypes.c_void_p
        open("seen", "w").write(f"{connect(None)} {os.getenv('GDK_BACKEND')}")"""
    with socket.socket(socket.AF_UNIX) as desktop:
        desktop.bind(str(tmp_path / "wayland-0"))
        desktop.listen()
        cli("run", "--xvfb", "--mark", "x", "--", "/usr/bin/python3", "-c", script,
            env={"XDG_RUNTIME_DIR": str(tmp_path), **shell})
    assert (tmp_path / "seen").read_text() == "None None"


def test_drivers_threads_are_set_only_by_the_workload(cli, tmp_path):
    def threads(*options):
        cli("run", *options, "--mark", "x", "--", "sh", "-c", "echo $LP_NUM_THREADS > seen",
            env={"LP_NUM_THREADS": "2"})
        return (tmp_path / "seen").read_text()

    assert (threads(), threads("--env", "LP_NUM_THREADS=3")) == ("0\n", "3\n")
