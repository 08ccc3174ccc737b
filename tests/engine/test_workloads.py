"""The shipped workloads under plateau: what passes, what leaks, and which line gets the blame."""
import json
import re
import shutil

import pytest

PAIRS = ["autorelease", "scene-stack", "texture-cache", "dynamic-load", "actions", "listeners"]
MIB = 1 << 20


@pytest.fixture
def run(cli, root):
    return lambda name, *options: cli("run", *options, root / f"workloads/{name}.json")


def line_of(script, text):
    (number,) = [i for i, line in enumerate(script.read_text().splitlines(), 1) if text in line]
    return number


def has_frame(stack, script, text):
    return any(frame["file"].endswith(script.name) and frame["line"] == line_of(script, text)
               for frame in stack[:1])


def test_the_pk_leak_is_found_and_explained(run, root):
    outcome = run("leaks/pk-exercise-leak")
    assert outcome.status == 1
    assert list(map(outcome.rate, ["textures", "armatures", "gpu_bytes"])) == [1, 3, 4 * MIB]
    assert outcome.result["metrics"]["rss_bytes"]["verdict"] == "leak"
    assert len(set(outcome.samples("cached_textures"))) == 1
    assert outcome.rate("script_heap_bytes") < outcome.rate("gpu_bytes") / 100

    script = root / "workloads/scripts/pk-exercise.js"
    (finding,) = outcome.result["findings"]
    holder = finding["held_by"][0]
    assert (finding["what"], finding["label"]) == ("1024x1024 RGBA8 texture", "ripple_tex.png")
    assert finding["stack"][0]["function"] == "texture_set_image"
    assert [holder[key] for key in ("kind", "label", "state", "per_cycle")] == [
        "Armature", "ripple", "never disposed", 3]
    assert holder["stack"][0]["function"] == "spawnRipple"
    assert has_frame(holder["stack"], script, "ripple = new dragonBones")
    assert f"pk-exercise.js:{line_of(script, 'new cc.NodePool')}" in finding["hint"]
    assert "clear()" in finding["hint"]


def test_the_pool_leaks_as_many_armatures_as_were_on_screen(run):
    outcome = run("leaks/pk-exercise-leak", "--cycles", 8, "--param", "ripples=7")
    assert (outcome.status, outcome.rate("armatures"), outcome.rate("textures")) == (1, 7, 1)


@pytest.mark.parametrize("name, param, status", [
    ("leaks/pk-exercise-leak", "clearPool=true", 0),
    ("leaks/pk-exercise-leak", "opponent=false", 0),
    ("pk-exercise", "clearPool=false", 1),
])
def test_one_parameter_decides_the_pk_verdict(run, name, param, status):
    assert run(name, "--cycles", 8, "--param", param).status == status


def test_both_back_ends_give_the_same_counts(run):
    egl, osmesa = (run("leaks/pk-exercise-leak", "--cycles", 8, "--backend", backend)
                   for backend in ("egl", "osmesa"))
    if "has no OSMesa" in osmesa.stdout:
        pytest.skip("built without OSMesa")
    assert (egl.status, osmesa.status) == (1, 1)
    of_the_driver = {"rss_bytes", "heap_bytes", "fds", "threads"}
    for name in set(egl.result["metrics"]) - of_the_driver:
        assert egl.samples(name) == osmesa.samples(name), name


def test_the_start_up_cost_is_no_leak(run):
    outcome = run("pk-exercise", "--cycles", 6)
    assert outcome.status == 0
    assert outcome.samples("rss_bytes")[0] - outcome.result["timeline"][0]["rss_bytes"] > 10 * MIB


def test_the_atlas_that_outlives_its_scene_is_blamed_on_the_retain(run, root):
    outcome = run("leaks/atlas-leak")
    (finding,) = outcome.findings
    assert (outcome.status, outcome.leaks, finding["bytes_change"]) == (1, {}, 4 * MIB)
    assert has_frame(finding["held_by"][0]["retained_at"], root / "workloads/scripts/atlas.js",
                     "// The mistake.")


@pytest.mark.parametrize("name", PAIRS)
def test_each_leak_is_blamed_on_its_one_mistake(run, root, name):
    healthy, leaky = (json.loads((root / f"workloads/{each}.json").read_text())
                      for each in (name, f"leaks/{name}-leak"))
    assert leaky["script"] == "../" + healthy["script"] and len(leaky["params"]) == 1
    outcome = run(f"leaks/{name}-leak")
    assert outcome.status == 1
    holder = outcome.result["findings"][0]["held_by"][0]
    assert has_frame(holder["retained_at"], root / "workloads" / healthy["script"], "The mistake")


def test_healthy_workloads_pass_with_a_flat_heap_and_save_what_the_docs_say(cli, root):
    outcome = cli("run", "-j", 2, root / "workloads", env={"CI": "true"})
    assert outcome.status == 0
    metrics = {result["workload"]: result["metrics"] for result in outcome.results}
    assert set(metrics) >= {*PAIRS, "pk-exercise", "pk-exercise-solo", "skeleton"}
    assert [name for name, each in metrics.items() if each["heap_bytes"]["per_cycle"]] == []

    peak = {name: each["texture_bytes"]["peak"] for name, each in metrics.items()}
    assert peak["textures-full"] >= 3 * peak["textures-compressed"]
    assert peak["textures-full"] >= 3 * peak["textures-low-res"]
    assert peak["skeleton-whole"] >= 2 * peak["skeleton-split"]
    rows = re.findall(r"\| `(\S+)` \| (\d+) KiB \| `(\S+)` \| (\d+) KiB \| ([\d.]+) \|",
                      (root / "docs/pk-story.md").read_text())
    assert len(rows) == 4
    for before, before_kib, after, after_kib, factor in rows:
        assert (peak[before], peak[after]) == (int(before_kib) << 10, int(after_kib) << 10)
        assert float(factor) == round(peak[before] / peak[after], 1)

    level = {name: each["gpu_bytes"]["level"] for name, each in metrics.items()}
    assert level["pk-exercise-unoptimised"] > 10 * level["pk-exercise"]


@pytest.mark.parametrize("page", ["", "_0"])
def test_a_users_export_is_loaded_and_unloaded_in_every_cycle(run, root, tmp_path, page):
    folder = tmp_path / "my art"
    folder.mkdir()
    for name in ("ripple_ske.json", "ripple_tex.png"):
        shutil.copy(root / "workloads/assets" / name, folder)
    shutil.copy(root / "workloads/assets/ripple_tex.json", folder / f"ripple_tex{page}.json")
    outcome = run("skeleton", "--cycles", 6, "--param", "file=my art/ripple_ske.json")
    assert outcome.status == 0
    assert outcome.samples("texture_bytes") == [0] * 6
    assert outcome.result["metrics"]["texture_bytes"]["peaks"] == [4 * MIB] * 6


@pytest.mark.parametrize("body, message", [
    ("if (n === 9)\n  throw new Error('boom');", "s.js:2: Error: boom"),
    ("new cc.Sprite('w.json');", "w.json: not a PNG"),
])
def test_a_script_error_is_named_and_never_a_pass(cli, tmp_path, body, message):
    (tmp_path / "s.js").write_text(f"plateau.cycle(function (n) {{ {body} }});")
    (tmp_path / "w.json").write_text('{"script": "s.js"}')
    outcome = cli("run", "w.json")
    assert outcome.status == 3 and message in outcome.stdout + outcome.stderr


def test_a_mistyped_parameter_is_named_and_never_a_pass(run):
    outcome = run("autorelease", "--param", "extraretain=true")
    assert outcome.status in (2, 3) and "extraRetain" in outcome.stdout + outcome.stderr
