"""Reported leaks of real libraries, before and after their fixes, and the native probe's view."""
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

PAGES = Path(__file__).parent / "pages"
TRUTHS = {path.parent.name: json.loads(path.read_text()) for path in sorted(PAGES.glob("*/*.json"))}


def install(prefix, packages):
    if (prefix / "installed").exists():
        return
    if not shutil.which("npm"):
        pytest.skip("the library comes from npm, which is not installed")
    prefix.mkdir(parents=True, exist_ok=True)
    done = subprocess.run(["npm", "install", "--prefix", prefix, "--no-save", "--ignore-scripts",
                           "--no-audit", "--no-fund", "--fetch-retries=0", *packages],
                          capture_output=True, text=True)
    if done.returncode:
        pytest.skip(f"npm cannot install {packages}: {done.stderr[:200]}")
    (prefix / "installed").touch()


@pytest.mark.parametrize("name, variant", [
    (name, variant) for name, truth in TRUTHS.items() for variant in truth["variants"]])
def test_a_librarys_leak_has_its_rate_line_and_holder(cli, build, tmp_path, name, variant):
    truth = TRUTHS[name]["variants"][variant]
    prefix = build / "tests/page" / f"{name}-{variant}"
    install(prefix, truth["npm"])
    shutil.copytree(PAGES / name, tmp_path, dirs_exist_ok=True)
    for file in TRUTHS[name]["files"]:
        shutil.copy(prefix / "node_modules" / file, tmp_path)

    run = cli("run", "--cycles", 24, "--page", f"index.html?variant={variant}")
    assert run.result["verdict"] == truth["verdict"], run
    if truth["verdict"] == "leak":
        assert {metric: run.rate(metric) for metric in truth["per_cycle"]} == truth["per_cycle"]
        first = run.findings[0]
        own = next(frame for frame in first["stack"] if not frame.get("library"))
        assert f"{own['file']}:{own['line']}" == truth["line"]
        if truth["survives_gc"]:
            assert truth["holder"] in first["held_by"][0]["kind"]
        else:
            assert "dropped without" in first["hint"]


def test_the_native_probe_finds_the_same_rates(cli, site, serve, tmp_path):
    url = "http://127.0.0.1:%d/" % serve(site("""
        const gl = context("webgl2", document.createElement("canvas"));
        window.kept = [];
        for (let cycle = 0; cycle < 12; cycle++) {
            const color = texture(gl, 32), target = gl.createFramebuffer();
            const depth = gl.createRenderbuffer(), points = gl.createBuffer();
            gl.generateMipmap(gl.TEXTURE_2D);
            gl.bindFramebuffer(gl.FRAMEBUFFER, target);
            gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, color, 0);
            gl.bindRenderbuffer(gl.RENDERBUFFER, depth);
            gl.renderbufferStorage(gl.RENDERBUFFER, gl.DEPTH_COMPONENT16, 32, 32);
            gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.RENDERBUFFER, depth);
            gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
            gl.bindFramebuffer(gl.FRAMEBUFFER, null);
            gl.bindBuffer(gl.ARRAY_BUFFER, points);
            gl.bufferData(gl.ARRAY_BUFFER, new Uint8Array(1000), gl.STATIC_DRAW);
            gl.deleteTexture(color);
            kept.push(target, depth, points);
            // The native probe is in the GPU process, which has to catch up.
            gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
            console.log("cycle done");
            await new Promise((resolve) => setTimeout(resolve, 100));
        }
        close();
    """))
    in_page = cli("run", "--mark", "cycle done", "--page", url)
    native = cli("run", "--mark", "cycle done", "--", "chromium", "--headless",
                 "--enable-logging=stderr", f"--user-data-dir={tmp_path}/profile", "--use-gl=angle",
                 "--use-angle=gl-egl", "--ignore-gpu-blocklist", "--disable-gpu-compositing",
                 "--disable-background-networking", "--disable-component-update",
                 *(["--no-sandbox"] if os.geteuid() == 0 else []), url)
    assert len(in_page.leaks) == 8, in_page
    assert {name: native.rate(name) for name in in_page.leaks} == in_page.leaks, native
