"""Unmodified programs on real engines, with default settings, against their truth.json."""
import json
import os
import re
import subprocess
from functools import partial
from pathlib import Path

import pytest

SUBJECTS = Path(__file__).resolve().parent.parent / "subjects"
TRUTHS = {path.parent.name: json.loads(path.read_text())
          for path in sorted(SUBJECTS.glob("*/truth.json"))}
CASES = [(subject, variant) for subject, truth in TRUTHS.items() for variant in truth["variants"]]
WORKLOADS = sorted(path for folder in ("workloads", "workloads/leaks")
                   for path in (SUBJECTS.parent.parent / folder).glob("*.json"))
STATUS = {"pass": 0, "leak": 1, "error": 3}

# For the subjects in C and C++: the line that makes the object that leaks.
MADE_BY = {
    "gles": {
        "texture": "load_texture(256, 128)", "mipmaps": "load_texture(256, 256)",
        "cube": "glTexImage2D", "compressed": "glTexStorage2D", "rare": "load_texture(256, 128)",
        "wrong-delete": "glRenderbufferStorage", "no-context": "load_texture(256, 128)",
        "held": "load_texture(256, 128)", "image": "eglCreateImage", "heap": "malloc(100000)",
        "growing-buffer": "glBufferData", "sawtooth-leak": "load_texture(16, 16)",
    },
    "glfw": {
        "fbo": "glTextureStorage2D", "attached": "glTextureStorage2D", "shader": "glCreateShader",
        "sync": "glFenceSync", "query": "glGenQueries", "sampler": "glGenSamplers",
    },
    "sdl2": {
        "backdrop": "load(renderer, 256, 128)", "target": "SDL_CreateTexture(",
        "label": "load(renderer, 64, 16)",
    },
    "sfml": {
        "rendertexture": "panel->create", "thread": "loadFromImage", "glyphs": "panel->draw(text)",
    },
    "vk-placebo": {"upload": "pl_upload_plane", "cache": "pl_tex_create", "renderer": "pl_render"},
    "vk-raw": {
        **dict.fromkeys(["image", "image-handle", "mipmaps", "aliased", "cache", "undrained",
                         "no-teardown"], "vkCreateImage("),
        "image-memory": "vkAllocateMemory", "memory": "vkAllocateMemory",
        "view": "vkCreateImageView", "buffer": "vkCreateBuffer", "sampler": "vkCreateSampler",
        "pipeline": "vkCreateGraphicsPipelines", "shader": "vkCreateShaderModule",
        "framebuffer": "vkCreateFramebuffer", "query": "vkCreateQueryPool", "sync": "vkCreateFence",
        "swapchain": "vkCreateSwapchainKHR", "descriptor-sets": "vkAllocateDescriptorSets",
        "command-buffers": "vkAllocateCommandBuffers", "command-reset": "vkAllocateCommandBuffers",
        "device": "vkCreateDevice",
    },
}


@pytest.fixture(scope="module", autouse=True)
def built(build):
    for subject in "pixi", "lwjgl":
        subprocess.run([SUBJECTS / subject / "run", "build"], check=True,
                       env={**os.environ, "PLATEAU_BUILD": str(build)})


@pytest.fixture
def command(build, monkeypatch):
    monkeypatch.setenv("PLATEAU_BUILD", str(build))
    return lambda subject, variant, cycles: [SUBJECTS / subject / "run", variant, str(cycles)]


@pytest.fixture
def judge(cli, command):
    def run(subject, variant, *options):
        return cli("run", *options, *["--xvfb"] * TRUTHS[subject]["needs_x"], "--mark",
                   "cycle done", "--", *command(subject, variant, 24))

    return run


@pytest.mark.parametrize("subject, variant", CASES)
def test_verdict_rate_and_line_are_right(judge, subject, variant):
    truth = TRUTHS[subject]["variants"][variant]
    run = judge(subject, variant)
    assert (run.result["verdict"], run.status) == (truth["verdict"], STATUS[truth["verdict"]]), run
    assert run.result["cycles"] == 24 or truth["verdict"] == "error"
    for metric, rate in truth.get("per_cycle", {}).items():
        assert run.leaks[metric] == pytest.approx(rate, rel=truth.get("tolerance", 0), abs=0)

    if "line" in truth:
        places = [f"{Path(frame['file'] or '').name}:{frame['line']}"
                  for finding in run.findings for frame in finding["stack"]]
        assert truth["line"] in places and truth["line"] in run.stdout and "+0x" not in run.stdout

    if variant in MADE_BY.get(subject, {}):
        lines = [Path(frame["file"]).read_text().splitlines()[frame["line"] - 1]
                 for frame in run.findings[0]["stack"]
                 if str(SUBJECTS) in (frame.get("file") or "")]
        assert any(MADE_BY[subject][variant] in line for line in lines), run


def test_stripped_engine_still_gets_size_rate_and_picture(judge):
    (finding,) = judge("godot", "pool", "--html", "report.html").findings
    assert (finding["what"], finding["per_cycle"]) == ("256x128 SRGB8_ALPHA8 texture", 3)
    assert finding["since_cycle"] == 1 and finding["picture"]


@pytest.mark.parametrize("subject, variant", [
    ("glfw", "attached"), ("godot", "drained"), ("love", "canvas"), ("moderngl", "context"),
    ("moderngl", "mesh"), ("sfml", "rendertexture"),
])
def test_one_cause_is_one_finding(judge, subject, variant):
    run = judge(subject, variant)
    assert len(run.findings) == 1, run


def test_one_line_is_one_finding_and_the_rest_is_accounted_for(judge):
    run = judge("kivy", "history")
    lines = [next(frame["line"] for frame in finding["stack"] if not frame.get("library"))
             for finding in run.findings]
    assert lines == [23, 39], run
    assert re.search(r"The findings leave out \S+ KiB of the \S+ KiB per cycle in heap", run.stdout)


def test_java_list_that_grows_is_found_under_its_garbage(judge):
    run = judge("lwjgl", "arrays")
    assert run.leaks["script_heap_bytes"] == pytest.approx(800 << 10, rel=0.1), run


def test_library_frames_stay_in_the_result_and_the_page(judge, tmp_path):
    run = judge("sdl2", "backdrop", "--html", "report.html")
    assert "libSDL2" in run.findings[0]["inner"][0]["module"] and "libSDL2" not in run.stdout
    assert "libSDL2" in (tmp_path / "report.html").read_text()


# What libplacebo makes and frees by how far its queue has got, so that two drawn runs differ too.
TIMED = {"vk-placebo": {"syncs", "buffers", "buffer_bytes", "gpu_bytes"}}


def assert_same_gl_metrics(run, timed=()):
    drawn, skipped = run(), run("--no-draw")
    names = list(drawn.result["metrics"])
    for name in names[:names.index("gpu_bytes") + 1]:
        assert name in timed or skipped.samples(name) == drawn.samples(name) != [], name


@pytest.mark.parametrize("subject, variant", [
    (subject, variant) for subject, truth in TRUTHS.items()
    for variant in (next(iter(truth["variants"])), list(truth["variants"])[-1])])
def test_no_draw_gives_a_subject_the_same_gl_metrics(judge, subject, variant):
    assert_same_gl_metrics(partial(judge, subject, variant, "--cycles", 6), TIMED.get(subject, ()))


@pytest.mark.parametrize("workload", WORKLOADS, ids=lambda path: path.stem)
def test_no_draw_gives_a_workload_the_same_gl_metrics(cli, workload):
    assert_same_gl_metrics(partial(cli, "run", workload, "--cycles", 6))


def drawing(trace):
    """What Mesa's rasteriser was asked to make, upload and draw, from its own trace."""
    calls = re.findall(r"<call no='\d+' (class='pipe_\w+' method='(?:draw_vbo|clear|blit|"
                       r"resource_create|texture_subdata|create_[fv]s_state|create_blend_state|"
                       r"set_viewport_states)'.*?)<time>", trace.read_text(), re.DOTALL)
    # Addresses differ from run to run, and so do the members that a draw call leaves unset.
    unsteady = r"<ptr>.*?</ptr>|<null/>|<member name='(\w+_index|index_bias)'>.*?</member>"
    return [re.sub(unsteady, "", call) for call in calls]


@pytest.mark.parametrize("subject", TRUTHS)
def test_subject_draws_and_prints_the_same_under_plateau(cli, command, tmp_path, subject):
    # Both run inside one plateau, for its X server and its settings, but one without the probe.
    script = """
        env LD_PRELOAD= ${TRACE:+GALLIUM_TRACE=$PWD/bare.xml} "$@" > bare.log 2>&1
        env ${TRACE:+GALLIUM_TRACE=$PWD/probed.xml} "$@" > probed.log 2>&1
    """
    # Mesa's tracer crashes in Chromium, so that page prints a checksum of its pixels instead.
    # Lavapipe has no tracer.
    env = {} if subject == "pixi" or subject.startswith("vk-") else {"TRACE": "yes"}
    run = cli("run", "--xvfb", "--html", "report.html", "--", "sh", "-c", script, "sh",
              *command(subject, "fixed", 6), env=env)
    assert run.result["renderer"] == "llvmpipe", run

    bare, probed = ((tmp_path / f"{name}.log").read_text() for name in ("bare", "probed"))
    assert bare.count("cycle done") == 6
    if subject == "pixi":
        # The browser's log has times and process ids, and lines of its own that come and go.
        bare, probed = (re.findall(r'CONSOLE.*?("[^"]*")', log) for log in (bare, probed))
    assert probed == bare
    if env:
        assert drawing(tmp_path / "probed.xml") == drawing(tmp_path / "bare.xml") != []
