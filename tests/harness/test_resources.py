"""Mappings, shared memory, descriptors, threads, children and small heap blocks, as objects."""
import resource
import subprocess
from pathlib import Path

import pytest

KIB, MIB = 1 << 10, 1 << 20
STACK_LIMIT = resource.getrlimit(resource.RLIMIT_STACK)[0]
DEFAULT_STACK = 2 * MIB if STACK_LIMIT == resource.RLIM_INFINITY else STACK_LIMIT

# The metric and its rate, then the finding's name and label, and the call on its first line.
LEAKS = {
    "mapping": ("mapped_bytes", 200 * KIB, "200.0 KiB mapping", None, "mmap("),
    "reservation": ("mapped_bytes", MIB, "1.0 MiB mapping", None, "mmap("),
    "hole": ("mapped_bytes", 128 * KIB, "64.0 KiB mapping", None, "mmap("),
    "remapped": ("mapped_bytes", 64 * KIB, "mapping", None, "mremap("),
    "many_mappings": ("mapped_bytes", 64 * KIB, "64.0 KiB mapping", None, "mmap("),
    "shared_frame": ("mapped_bytes", 8 * MIB, "8.0 MiB mapping", None, "mmap("),
    "attached_segment": ("mapped_bytes", MIB, "1.0 MiB mapping", None, "shmat("),
    "segment": ("mapped_bytes", MIB, "1.0 MiB shared memory object", None, "shmget("),
    "named_memory": ("mapped_bytes", MIB, "1.0 MiB", None, "(NULL, MIB"),
    "unjoined": ("mapped_bytes", MIB, "1.0 MiB thread stack", None, "pthread_create("),
    "unjoined_c11": ("mapped_bytes", DEFAULT_STACK, "thread stack", None, "thrd_create("),
    "sleeper": ("threads", 1, "thread", "resources", "pthread_create("),
    "forked": ("zombie_processes", 1, "zombie process", "resources", "fork("),
    "spawned": ("zombie_processes", 1, "zombie process", "true", "posix_spawnp("),
    "file": ("fds", 1, "descriptor", "/dev/null", "open("),
    "stream": ("fds", 1, "descriptor", "/dev/zero", "fopen("),
    "sockets": ("fds", 1, "descriptor", "socket", "socketpair("),
    "event": ("fds", 1, "descriptor", "eventfd", "eventfd("),
    "small_blocks": ("heap_bytes", 4472, "2.7 KiB heap block", None, "malloc(2752)"),
}


@pytest.fixture
def run(cli, program, tmp_path):
    yield lambda variant, **env: cli("run", *program("resources", variant, 24), env=env)
    leftovers = tmp_path / "leftovers"
    for name in leftovers.read_text().split() if leftovers.exists() else []:
        if name.isdigit():
            subprocess.run(["ipcrm", "-m", name], capture_output=True)
        else:
            Path(name).unlink(missing_ok=True)


@pytest.mark.parametrize("variant", LEAKS)
def test_leak_has_its_rate_and_its_line(run, variant):
    metric, rate, what, label, call = LEAKS[variant]
    outcome = run(variant)
    assert outcome.leaks == {metric: rate}, outcome
    finding = outcome.findings[0]
    assert what in finding["what"] and finding["label"] == label
    frame = finding["stack"][0]
    assert call in Path(frame["file"]).read_text().splitlines()[frame["line"] - 1]


@pytest.mark.parametrize("variant", LEAKS)
def test_its_tidy_twin_passes(run, variant):
    outcome = run(variant, TIDY="yes")
    assert (outcome.status, outcome.findings) == (0, []), outcome


def test_a_descriptor_that_was_made_unseen_gets_no_others_stack(run):
    (finding,) = run("unseen_file").findings
    assert (finding["label"], finding["per_cycle"], finding["stack"]) == ("/dev/null", 1, [])


def test_blocks_that_are_replaced_during_the_samples_are_no_leak(run):
    for _ in range(5):
        outcome = run("busy_worker")
        assert outcome.status == 0, outcome


def test_smaller_growth_passes_with_its_finding_and_is_recorded_aloud(cli, program):
    arguments = ["--name", "game", *program("resources", "tiny_block", 24)]
    outcome = cli("run", "--json", "r.json", *arguments)
    assert outcome.status == 0
    for shown in (outcome.stdout, cli("report", "r.json").stdout):
        assert "300 B heap block" in shown and "tolerated" in shown and "tiny_block (" in shown
    assert "growth per cycle 300 B" in cli("update", *arguments).stdout


def test_update_refuses_a_heap_leak_of_4_kib(cli, program):
    assert cli("update", "--name", "game", *program("resources", "small_blocks", 24)).status == 1
