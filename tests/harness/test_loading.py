"""Every way for a program to reach GL, and the programs that the probe cannot see."""
import os
import shutil
import subprocess

import pytest

MARK = ("--mark", "cycle done", "--")
LINKED = ["-lEGL", "-lGL"]


def finder(library, function):
    return [f'-DLIBRARY="{library}"', f'-DFINDER="{function}"']


ROUTES = {
    "libGL": LINKED,
    "libOpenGL": ["-lEGL", "-lOpenGL"],
    "libGLESv2": ["-lEGL", "-lGLESv2"],
    "no PLT": ["-fno-plt", "-Wl,-z,now", *LINKED],
    "not position independent": ["-fno-pie", "-no-pie", *LINKED],
    "dlsym libGL": ['-DLIBRARY="libGL.so.1"'],
    "dlsym libGLESv2 by its link": ['-DLIBRARY="libGLESv2.so"'],
    "RTLD_DEFAULT": ["-DSCOPE=RTLD_DEFAULT", "-Wl,--no-as-needed", *LINKED],
    "RTLD_NEXT": ["-DSCOPE=RTLD_NEXT", "-Wl,--no-as-needed", *LINKED],
    "eglGetProcAddress": finder("libEGL.so.1", "eglGetProcAddress"),
    "glXGetProcAddress": finder("libGL.so.1", "glXGetProcAddress"),
    "glXGetProcAddressARB": finder("libGLX.so.0", "glXGetProcAddressARB"),
    "OSMesa": ["-DOSMESA", "-lOSMesa"],
    "OSMesaGetProcAddress": ["-DOSMESA", *finder("libOSMesa.so.8", "OSMesaGetProcAddress"),
                             "-lOSMesa"],
    "epoxy": ["-DEPOXY", "-lepoxy", "-lEGL"],
    "GLEW": ["-DGLEW", "-lGLEW", *LINKED],
}


def assert_sees_the_leak(run):
    assert run.status == 1, run
    assert run.samples("texture_bytes") == [1024 * cycle for cycle in range(1, 9)]


@pytest.mark.parametrize("route", ROUTES)
def test_gl_is_seen(cli, compile_c, route):
    assert_sees_the_leak(cli("run", *MARK, compile_c("game", "programs/loading.c", *ROUTES[route])))


def test_gl_is_seen_through_glad(cli, compile_c, tmp_path):
    subprocess.run(["glad", "--quiet", "--reproducible", "--api", "gl:compatibility=2.1",
                    "--extensions", "", "--out-path", tmp_path, "c"], check=True)
    game = compile_c("game", "programs/loading.c", "-DGLAD", f"-I{tmp_path}/include",
                     tmp_path / "src/gl.c", "-lEGL")
    assert_sees_the_leak(cli("run", *MARK, game))


@pytest.mark.parametrize("mode", ["local", "deep"])
@pytest.mark.parametrize("route", ["libGL", "no PLT", "RTLD_DEFAULT", "dlsym libGL"])
def test_gl_is_seen_in_a_plug_in_that_is_unloaded(cli, compile_c, mode, route):
    compile_c("plugin.so", "programs/loading.c", "-DPLUGIN", "-shared", "-fPIC", *ROUTES[route])
    # By its bare name, so that only the host's own run path finds it.
    host = compile_c("host", "programs/loading_host.c", "-Wl,-rpath,$ORIGIN")
    run = cli("run", *MARK, host, "plugin.so", mode)
    assert_sees_the_leak(run)
    frame = run.findings[0]["stack"][0]
    assert (frame["function"], os.path.basename(frame["file"])) == ("play", "loading.c")


@pytest.mark.parametrize("flags", [
    ["-DOWN_POINTERS", "-lEGL"],
    ["-DWEAK", *ROUTES["libOpenGL"]],
    ROUTES["RTLD_NEXT"],
    ["-Wl,-soname,libGLESRenderer.so", *LINKED],
], ids=["own pointers", "weak symbol", "RTLD_NEXT", "name like a driver's"])
def test_gl_is_seen_in_a_linked_library(cli, compile_c, tmp_path, flags):
    compile_c("libGLESRenderer.so", "programs/loading.c", "-DPLUGIN", "-shared", "-fPIC", *flags)
    game = compile_c("game", "programs/loading_host.c", "-DLINKED", f"-L{tmp_path}",
                     "-lGLESRenderer", "-Wl,-rpath,$ORIGIN")
    run = cli("run", "--allow", "heap_bytes=0", *MARK, game)
    assert_sees_the_leak(run)
    assert run.leaks["heap_bytes"] == 100


@pytest.mark.parametrize("mode", ["linked", "local", "deep"])
@pytest.mark.parametrize("style", ["gnu", "sysv"])
def test_dependency_keeps_its_own_variables_with_gls_names(cli, compile_c, tmp_path, mode, style):
    source, here = "programs/pointer_table.c", [f"-L{tmp_path}", "-Wl,-rpath,$ORIGIN"]
    shared = ["-shared", "-fPIC", f"-Wl,--hash-style={style}", "-lEGL"]
    compile_c("libloader.so", source, *shared)
    compile_c("libplugin.so", source, "-DUSER", *shared, *here, "-lloader")
    linking = ["-DLINKED", "-lplugin"] * (mode == "linked")
    host = compile_c("host", "programs/loading_host.c", *here, *linking)
    run = cli("run", *MARK, host, "libplugin.so", mode)
    assert run.status == 1 and run.samples("textures") == list(range(1, 9)), run


def test_users_own_preload_is_kept(cli, compile_c, tmp_path):
    overlay = compile_c("overlay.so", "programs/overlay.c", "-shared", "-fPIC")
    game = compile_c("game", "programs/loading.c", *LINKED)
    assert_sees_the_leak(cli("run", "--env", f"LD_PRELOAD={overlay}", *MARK, game))
    assert (tmp_path / "overlay-ran").exists()


def test_what_a_preloaded_overlay_leaks_is_seen(cli, compile_c):
    overlay = compile_c("overlay.so", "programs/overlay.c", "-shared", "-fPIC")
    game = compile_c("game", "programs/loading.c", *LINKED)
    assert cli("run", "--env", f"LD_PRELOAD={overlay}", *MARK, game).leaks["buffers"] == 1


@pytest.mark.parametrize("flags", [["-fsanitize=address"], ["-fsanitize=thread"],
                                   ["-Wl,--no-as-needed", "-l:libjemalloc.so.2"]])
def test_own_allocator_leaves_the_heap_unmeasured(cli, compile_c, flags):
    game = compile_c("game", "programs/loading.c", *flags, *LINKED)
    # ThreadSanitizer needs the address space laid out as it expects.
    run = cli("run", *MARK, "setarch", "-R", game,
              env={"ASAN_OPTIONS": "detect_leaks=0", "TSAN_OPTIONS": "report_bugs=0"})
    assert_sees_the_leak(run)
    assert run.result["metrics"]["heap_bytes"]["per_cycle"] is None
    assert "not measured" in run.stdout and "own allocator" in run.stdout


def test_probe_works_from_a_folder_with_a_space(build, program, tmp_path):
    folder = tmp_path / "my tools: ü"
    folder.mkdir()
    for name in ("plateau", "plateau-keeper", "libplateau-probe.so"):
        shutil.copy(build / name, folder)
    done = subprocess.run([folder / "plateau", "run", *map(str, program("behaviours", "leaky"))],
                          capture_output=True, text=True)
    assert done.returncode == 1 and "behaviours.c" in done.stdout, done


@pytest.fixture
def marker(compile_c):
    """marker(FLAG...) builds a program that prints marks and uses no GL."""
    return lambda *flags: compile_c("game", "programs/no_gl.c", *flags)


def assert_blind(run, reason):
    assert run.status == 3, run
    assert "no GL or Vulkan call was seen" in run.result["error"] and reason in run.result["error"]
    assert run.result["metrics"]["textures"]["per_cycle"] is None


def test_program_without_gl_is_not_judged(cli, marker):
    assert_blind(cli("run", *MARK, marker()), "no context current")


def test_static_program_is_named(cli, marker):
    game = marker("-static")
    assert_blind(cli("run", *MARK, game), "statically linked")
    assert_blind(cli("run", *MARK, "sh", "-c", f"{game}; true"), "statically linked")


def test_setuid_program_is_named(cli, marker):
    game = marker()
    game.chmod(0o4755)
    assert_blind(cli("run", *MARK, game), "setuid")


def test_launcher_that_clears_the_environment_is_named(cli, marker):
    assert_blind(cli("run", *MARK, "env", "-i", marker()), "LD_PRELOAD")


def test_gl_that_only_a_launchers_check_used_is_not_enough(cli, marker, build):
    check = build / "tests/programs/behaviours"
    run = cli("run", *MARK, "sh", "-c", f"{check} healthy 0 && {marker()}")
    assert run.status == 3, run
    assert "no GL or Vulkan call was seen after start-up" in run.result["error"], run
