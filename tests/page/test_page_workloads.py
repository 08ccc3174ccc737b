"""A page as a workload: its files, its baseline, its options and its browser."""
import contextlib
import json
import os
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import jsonschema
import pytest

HEALTHY = "const gl = context(); loop(() => gl.deleteTexture(texture(gl)));"


def test_init_records_a_baseline_that_a_larger_texture_fails(cli, site, root, tmp_path):
    script = """
        const gl = context();
        function loadTerrain() { texture(gl, 256); }
        function loadEffect() { texture(gl, %d); }
        loadTerrain(), loadEffect(), loop(() => gl.deleteTexture(texture(gl)));
    """
    site(script % 32)
    assert cli("init", "--name", "game", "--page", "site/index.html?level=1").status == 0
    workload = json.loads((tmp_path / "workloads/game.json").read_text())
    assert workload == {"page": "site/index.html?level=1", "cwd": ".."}
    jsonschema.validate(workload,
                        json.loads((root / "harness/files/workload.schema.json").read_text()))
    assert cli("run", "game.json", cwd=tmp_path / "workloads", env={"CI": "true"}).status == 0

    site(script % 128)
    run = cli("run", "workloads", "--junit", "j.xml", "--markdown", "m.md", "--html", "h.html")
    assert run.result["verdict"] == "regression", run
    (finding,) = run.findings
    assert finding["change"] == "resized from 32x32 RGBA8 texture"
    assert finding["stack"][1]["function"] == "loadEffect"
    for report in "j.xml", "m.md", "h.html":
        assert "128x128 RGBA8 texture" in (tmp_path / report).read_text()


def test_an_accepted_leak_does_not_cover_another(cli, site):
    script = "const gl = context(), font = () => texture(gl), map = () => texture(gl); loop(%s);"
    words = ["--name", "game", "--cycles", 12, "--page", site(script % "font")]
    assert cli("update", "--accept-growth", *words).status == 0
    assert cli("run", *words).status == 0
    site(script % "map")
    assert cli("run", *words).result["verdict"] == "leak"


def test_pages_run_side_by_side(cli, site, tmp_path):
    site(HEALTHY, leaky="const gl = context(); loop(() => gl.createBuffer());")
    for name in "index", "leaky":
        (tmp_path / f"{name}.json").write_text(json.dumps({"page": f"site/{name}.html"}))
    run = cli("run", "-j", 2, "index.json", "leaky.json")
    assert [result["verdict"] for result in run.results] == ["pass", "leak"], run


def test_the_fixture_runs_a_page(plateau, site):
    assert plateau.run_page(site(HEALTHY) / "index.html", cycles=6).verdict == "pass"


def test_nothing_outside_the_root_is_served(cli, site, tmp_path):
    folder = site("""
        const status = async (path) => (await fetch(location.origin + path)).status;
        for (const path of ["/../secret.txt", "/%2e%2e/secret.txt", "/..%2fsecret.txt",
                            "/up/secret.txt", "/link.txt", "/helpers.js%00", "/pipe",
                            "/" + location.hash.slice(1), "/../site-private/secret.txt",
                            "/beside/secret.txt"])
            if (await status(path) !== 404)
                throw Error(`${path} was served`);
        for (const path of ["/inside.js?v=1", "/a%20b%23.txt", "/"])
            if (await status(path) !== 200)
                throw Error(`${path} was refused`);
    """ + HEALTHY)
    (tmp_path / "site-private").mkdir()
    for secret in "secret.txt", "site-private/secret.txt", "site/a b#.txt":
        (tmp_path / secret).touch()
    for name, target in {"up": "..", "link.txt": "../secret.txt", "beside": "../site-private",
                         "inside.js": "helpers.js"}.items():
        (folder / name).symlink_to(target)
    os.mkfifo(folder / "pipe")
    run = cli("run", "--cycles", 6, "--page", f"site/index.html#{tmp_path}/secret.txt")
    assert run.status == 0, run


def test_a_root_lets_the_page_reach_further(cli, site, tmp_path):
    site('import "../shared.js";' + HEALTHY)
    (tmp_path / "shared.js").touch()
    (tmp_path / "w.json").write_text('{"page": "site", "root": ".", "cycles": 6}')
    run = cli("run", "w.json")
    assert run.status == 0, run


@pytest.mark.parametrize("words, cause", [
    ("--page missing.html", "cannot read the page missing.html: No such file"),
    ("--page site --scenario missing.js", "cannot read the scenario missing.js"),
    ("--page site --root site/main.js", "it is no folder"),
    ("--page site --root /dev", "lies outside its root"),
    ("--page http://", "no valid address"),
    ("--page site --xvfb", "xvfb does not apply"),
    ("--page site --no-draw", "no-draw does not apply"),
    ("--page site --drive true", "drive does not apply"),
    ("--page site --mark-frames 3", "mark-frames does not apply"),
    ("--page site --mark x --scenario site/main.js", "already ends the cycles"),
    ("--page site --backend egl", "applies only to a workload with a \"script\""),
    ("--page site -- true", "--page is a workload of its own"),
    ("--page site/index.html --html site/index.html", "would overwrite"),
    ("--scenario site/main.js -- true", "scenario applies only to a page"),
    ("site/index.html", "a page goes after --page"),
])
def test_bad_usage_names_its_cause(cli, site, words, cause):
    site(HEALTHY)
    run = cli("run", *words.split())
    assert run.status == 2 and cause in run.stdout + run.stderr, run


@pytest.fixture
def browser(tmp_path):
    """browser(SHELL) is the environment for a Chromium that runs that first."""
    def environment(shell):
        path = tmp_path / "browser"
        path.write_text(f'#!/bin/sh\n{shell}\nexec chromium "$@"\n')
        path.chmod(0o755)
        return {"PLATEAU_BROWSER": str(path)}

    return environment


def test_a_missing_or_broken_browser_is_named(cli, site, browser):
    run = cli("run", "--page", site(HEALTHY), env={"PATH": "/nonexistent"})
    assert run.status == 3 and "install the package chromium" in run.stdout, run
    run = cli("run", "--page", "site", env=browser("echo no libnss3 >&2; exit 127"))
    assert run.status == 3 and "status 127" in run.stdout and "| no libnss3" in run.stdout, run


def processes_with(text):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if text in (command := path.read_text(errors="replace")):
                found.append((int(path.parent.name), command))
        except OSError:
            pass
    return found


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture
def running(build, site):
    """A page in an endless run, and the folder that has its browser's files."""
    with tempfile.TemporaryDirectory(dir="/tmp") as scratch:
        home = {name: f"{scratch}/home" for name in ("HOME", "XDG_CACHE_HOME")}
        process = subprocess.Popen(
            [build / "plateau", "run", "--cycles", "100000", "--page", site(HEALTHY)], text=True,
            env={**os.environ, **home, "TMPDIR": scratch}, stdout=subprocess.PIPE)
        wait_for(lambda: any("--type=renderer" in words for _, words in processes_with(scratch)))
        yield process, Path(scratch)
        process.kill()
        process.communicate()
        wait_for(lambda: not processes_with(scratch))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_the_browser_and_its_profile_end_with_plateau(running, number):
    process, scratch = running
    sockets = set()
    for pid, _ in processes_with(str(scratch)):
        # A browser that is starting closes descriptors, and ends helpers, at any moment.
        with contextlib.suppress(OSError):
            for fd in Path(f"/proc/{pid}/fd").iterdir():
                with contextlib.suppress(OSError):
                    sockets.add(os.readlink(fd))
    listening = {f"socket:[{row.split()[9]}]" for table in Path("/proc/net").glob("tcp*")
                 for row in table.read_text().splitlines() if row.split()[3] == "0A"}
    assert sockets and not sockets & listening
    process.send_signal(number)
    wait_for(lambda: not processes_with(str(scratch)))
    assert not list(scratch.glob("plateau-*")) and not list(scratch.glob("home/Default"))


@pytest.mark.parametrize("part, cause", [("gpu-process", "lost its WebGL context"),
                                         ("renderer", "process crashed")])
def test_a_crash_in_the_browser_is_named(running, part, cause):
    process, scratch = running

    def crash():
        time.sleep(1)
        for pid, command in processes_with(str(scratch)):
            if f"--type={part}" in command:
                os.kill(pid, signal.SIGKILL)
        return process.poll() is not None

    time.sleep(2)
    wait_for(crash)
    assert process.returncode == 3 and cause in process.stdout.read()


@pytest.mark.parametrize("machine, flags", [
    ("allows it", ["none"]), ("forbids it", ["none", "--no-sandbox"])])
def test_the_sandbox_is_given_up_only_where_it_cannot_run(build, site, machine, flags):
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        folder = Path(name)
        folder.chmod(0o777)
        shutil.copytree(site(HEALTHY), folder / "site")
        for part in "plateau", "plateau-keeper", "plateau-engine", "libplateau-probe.so":
            shutil.copy(build / part, folder)
        refusal = "echo 'No usable sandbox!' >&2; exit 1" if machine == "forbids it" else ""
        # The real one goes without in either case, so that the test does not depend on the machine.
        (folder / "browser").write_text(
            '#!/bin/sh\ncase "$*" in\n*--no-sandbox*) echo --no-sandbox >>flags ;;\n'
            f'*) echo none >>flags; {refusal} ;;\nesac\nexec chromium --no-sandbox "$@"\n')
        (folder / "browser").chmod(0o755)
        done = subprocess.run(
            [folder / "plateau", "run", "--cycles", "6", "--page", "site"], cwd=folder, text=True,
            env={"PATH": "/usr/bin:/bin", "HOME": name, "PLATEAU_BROWSER": f"{name}/browser"},
            capture_output=True, user=65534 if os.geteuid() == 0 else None)
        assert done.returncode == 0, done.stdout + done.stderr
        assert (folder / "flags").read_text().split() == flags
        assert ("without its sandbox" in done.stdout) == (machine == "forbids it")
