"""The stacks, garbage and heaps of unmodified scripts. The JVM's stacks are among the subjects."""
import json
import platform
import shutil
import subprocess
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).resolve().parent.parent / "programs/scripts"
PYTHONS = ["Debian's", "3.9", "3.14"]
LUAS = ["lua5.1", "lua5.2", "lua5.3", "lua5.4", "luajit"]


def compile_binding(output, *flags):
    subprocess.run(["cc", "-O1", "-fno-optimize-sibling-calls", "-o", output,
                    SCRIPTS / "binding.c", *flags, "-lEGL", "-lGL"], check=True)
    return output


def line_of(script, variant):
    lines = (SCRIPTS / script).read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1)
                if line.endswith((f"# {variant}", f"-- {variant}")))


def assert_leads_with(run, script, variant):
    assert run.status == 1, run
    first = next(frame for frame in run.findings[0]["stack"] if not frame.get("library"))
    assert (first["file"], first["line"]) == (str(SCRIPTS / script), line_of(script, variant)), run
    assert f"{variant}\n" in run.stdout.split("  > ")[1] and "+0x" not in run.stdout


@pytest.fixture(scope="module", params=PYTHONS)
def python(request, build, tmp_path_factory):
    """The command that runs game.py, but for its variant."""
    prefix = Path("/usr") if request.param == "Debian's" else build / f"python-{request.param}"
    if not prefix.exists() and (not shutil.which("micromamba") or subprocess.run(
            ["micromamba", "create", "--yes", "--quiet", "--prefix", prefix, "--channel",
             "conda-forge", f"python={request.param}"]).returncode):
        pytest.skip("other versions of Python need micromamba and conda-forge")
    program = prefix / "bin/python3"
    headers = subprocess.check_output(
        [program, "-c", "import sysconfig; print(sysconfig.get_path('include'))"], text=True)
    library = compile_binding(tmp_path_factory.mktemp("python") / "binding.so", "-DPYTHON",
                              "-shared", "-fPIC", f"-I{headers.strip()}")
    return ["--mark", "cycle done", "--", program, "-B", SCRIPTS / "game.py", library]


@pytest.mark.parametrize("variant", ["through_ctypes", "through_an_extension", "heap",
                                     "large_objects", "garbage_for_ever", "busy_threads"])
def test_python_line_is_named(cli, python, variant):
    assert_leads_with(cli("run", *python, variant), "game.py", variant)


def test_python_stack_is_whole_and_keeps_its_interpreter_in_the_result(cli, python):
    (finding,) = cli("run", *python, "through_ctypes").findings
    assert [frame["function"] for frame in finding["stack"] if "module" not in frame] == [
        "öffne_纹理", "<genexpr>", "through_ctypes", "<module>"]
    assert any("python3" in frame.get("module", "") for frame in finding["stack"])


def test_what_one_line_leaks_is_one_finding(cli, python):
    (finding,) = cli("run", *python, "one_line").findings
    assert "100 B per cycle in objects that keep growing" in finding["also"]


def test_python_line_of_a_delete_that_misses_is_named(cli, python):
    hint = cli("run", *python, "wrong_delete").findings[0]["hint"]
    assert f"glDeleteBuffers (game.py:{line_of('game.py', 'wrong_delete')})" in hint


def test_thread_that_python_waits_for_goes_without_and_says_why(cli, python):
    run = cli("run", "--timeout", 10, *python, "foreign_thread")
    assert run.leaks["textures"] == 1 and "the thread is not one of Python's" in run.stdout, run


def test_python_garbage_is_collected_and_reported(cli, python):
    run = cli("run", *python, "garbage")
    assert run.status == 0 and "asked Python to collect" in run.stdout, run
    assert run.samples("textures")[:15] == [*range(1, 7), *range(1, 9), 1]
    assert "textures by 7" in run.stdout


def test_nothing_is_collected_without_doubt(cli, root):
    subject = root / "tests/subjects/moderngl/run"
    run = cli("run", "--mark", "cycle done", "--", subject, "fixed", 24)
    assert run.status == 0 and "collected_from" not in run.result, run


def test_baseline_keeps_the_same_help_for_later_runs(cli, python, tmp_path):
    assert cli("update", "--name", "game", *python, "garbage").status == 0
    assert json.loads((tmp_path / "baselines/game.json").read_text())["collected_from"] == 6
    run = cli("run", "--name", "game", "--allow", "textures=9", "--allow", "texture_bytes=1MiB",
              "--allow", "gpu_bytes=1MiB", *python, "garbage")
    assert run.status == 0 and run.result["collected_from"] == 6, run


@pytest.fixture(scope="module", params=LUAS)
def lua(request, tmp_path_factory):
    flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", request.param], text=True)
    host = compile_binding(tmp_path_factory.mktemp("lua") / request.param, "-DLUA", "-rdynamic",
                           *flags.split())
    return ["--mark", "cycle done", "--", host, SCRIPTS / "game.lua"]


@pytest.mark.parametrize("variant", ["images", "in_coroutines", "heap"])
def test_lua_line_is_named(cli, lua, variant):
    assert_leads_with(cli("run", *lua, variant), "game.lua", variant)


@pytest.mark.parametrize("lua", ["luajit"], indirect=True)
def test_luajit_line_is_named_through_its_ffi(cli, lua):
    assert_leads_with(cli("run", *lua, "through_ffi"), "game.lua", "through_ffi")


@pytest.mark.parametrize("lua", LUAS[1:], indirect=True)
def test_lua_collector_that_was_stopped_stays_so(cli, lua):
    run = cli("run", *lua, "garbage_for_ever")
    assert_leads_with(run, "game.lua", "garbage_for_ever")
    assert "could not be made to run" in run.stdout


@pytest.mark.parametrize("variant", ["garbage", "moving_stacks"])
def test_lua_garbage_is_no_leak(cli, lua, variant):
    run = cli("run", *lua, variant)
    assert run.status == 0 and (variant != "garbage" or "asked Lua to collect" in run.stdout), run


def test_lua_heap_is_measured(cli, lua):
    run = cli("run", *lua, "strings")
    assert run.leaks["script_heap_bytes"] == pytest.approx(100_000, rel=0.25), run


@pytest.mark.parametrize("variant, leaks", [("compiles", []), ("buffers", ["heap_bytes"])])
def test_jvms_own_growth_is_no_leak_but_a_direct_buffers_is(cli, tmp_path, variant, leaks):
    classes = f"/usr/share/java/lwjgl.jar:{tmp_path}"
    subprocess.run(["javac", "-cp", classes, "-d", tmp_path, SCRIPTS / "Game.java"], check=True)
    run = cli("run", "--xvfb", "--mark", "cycle done", "--", "java", "-cp", classes,
              f"-Djava.library.path=/usr/lib/jni:/usr/lib/{platform.machine()}-linux-gnu/jni",
              "Game", variant)
    assert run.status == len(leaks) and list(run.leaks) == leaks, run


def test_qml_garbage_is_no_leak(cli, root):
    run = cli("run", root / "bench/programs/qt-quick.json")
    assert run.status == 0 and run.result["collector"] == "QML", run
