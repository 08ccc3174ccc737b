"""A regression, an update and `plateau diff` say what has changed, and nothing else."""
import json
import os
import re
import subprocess
from pathlib import Path

import pytest


@pytest.fixture
def commit(compile_c):
    """commit("ADDED") builds the game with that change, and gives the arguments that run it."""
    def build(*changes):
        game = compile_c("game", "programs/levels.c", "-O0", *(f"-D{name}" for name in changes),
                         "-lEGL", "-lGL")
        return ["--name", "game", "--mark", "done", "--", game, "battle", 8]

    return build


def lines_of(finding):
    return " ".join(Path(frame["file"]).read_text().splitlines()[frame["line"] - 1]
                    for frame in finding["stack"])


@pytest.mark.parametrize("change, what, verb, size", [
    ("ADDED", "128x128 RGBA8 texture", "added", 128 * 128 * 4),
    ("SAME_SIZE", "256x256 RGBA8 texture", "more", 256 * 256 * 4),
    ("RESIZED", "200x200 RGBA8 texture", "resized from 32x32 RGBA8 texture", (200**2 - 32**2) * 4),
    ("HEAP", "heap block", "larger", 1 << 20),
])
def test_regression_blames_the_line_that_changed(cli, commit, tmp_path, change, what, verb, size):
    assert cli("update", *commit()).status == 0
    run = cli("run", "--markdown", "summary.md", "--tolerance", "texture_bytes=0", *commit(change))
    (finding,) = run.findings
    assert (finding["what"], finding["bytes_change"]) == (what, size), run
    assert f"/* {change} */" in lines_of(finding)
    assert verb in run.stdout and verb in (tmp_path / "summary.md").read_text()


def test_what_was_removed_is_told_too_and_shows_in_the_baselines_diff(cli, commit, tmp_path):
    assert cli("update", *commit()).status == 0
    before = set((tmp_path / "baselines/game.json").read_text().splitlines())
    changed = commit("SAME_SIZE", "REMOVED")
    removed = "removed: 64x64 RGBA8 texture, -16.0 KiB at the peak, in new_texture < load < battle"
    assert removed in cli("run", *changed).stdout
    assert removed in cli("update", *changed).stdout
    after = set((tmp_path / "baselines/game.json").read_text().splitlines())
    assert set(re.findall(r"\d+x\d+", "".join(before ^ after))) == {"64x64", "256x256"}


def test_baseline_of_format_1_still_leads_to_the_added_texture(cli, commit, tmp_path):
    assert cli("update", *commit()).status == 0
    path = tmp_path / "baselines/game.json"
    stored = json.loads(path.read_text())
    textures = [group for group in stored["groups"] if group["metric"] == "textures"]
    sums = {key: sum(group.get(key, 0) for group in textures)
            for key in ("count", "bytes", "peak_bytes")}
    stored.update(format=1, groups=[{"metric": "textures", "function": "new_texture", **sums}])
    path.write_text(json.dumps(stored))
    (finding,) = cli("run", "--tolerance", "texture_bytes=0", *commit("ADDED")).findings
    assert "/* ADDED */" in lines_of(finding)


def test_diff_lists_the_changes_largest_first(cli, commit):
    cli("run", "--json", "a.json", *commit()[2:])
    cli("run", "--json", "b.json", *commit("ADDED", "RESIZED", "HEAP")[2:])
    shown = cli("diff", "a.json", "b.json")
    assert shown.status == 0 and re.findall(r"^  (\w+): (\S+) .*, in ", shown.stdout, re.M) == [
        ("larger", "heap"), ("added", "200x200"), ("added", "128x128"), ("removed", "32x32")]
    assert "texture_bytes: peak" in shown.stdout
    assert cli("diff", "a.json", "a.json").stdout == "game: no change\n"


def test_diff_refuses_what_it_cannot_compare(cli, gles):
    cli("run", "--json", "crash.json", *gles("crash"))
    cli("run", "--json", "fixed.json", *gles("fixed"))
    assert cli("diff", "fixed.json", "crash.json").status == 3
    assert "two result files" in cli("diff", "fixed.json").stderr
    missing = cli("diff", "fixed.json", "none.json")
    assert missing.status == 2 and "none.json" in missing.stderr


def test_run_that_passes_has_an_inventory(cli, commit, tmp_path):
    run = cli("run", "--html", "report.html", *commit()[2:])
    assert [(row["what"], row["count"], row["bytes"]) for row in run.result["inventory"]] == [
        ("heap block", 1, 2 << 20), ("512x512 RGBA8 texture", 1, 1 << 20)]
    assert "512x512 RGBA8 texture" in (tmp_path / "report.html").read_text()


def test_bisect_recipe_skips_what_cannot_be_judged(root, build, tmp_path):
    def git(*words):
        return subprocess.check_output(["git", "-c", "user.name=test", "-c", "user.email=test",
                                        *words], cwd=tmp_path, text=True)

    git("init", "-q")
    (tmp_path / "workloads").mkdir()
    (tmp_path / "workloads/menu.json").write_text('{"command": ["../game"], "mark": "cycle done"}')
    (tmp_path / "game").touch(0o755)
    for number, variant in enumerate("fixed crash crash unbuildable crash fixed texture".split()):
        (tmp_path / "Makefile").write_text(f"all:\n\ttest {variant} != unbuildable\n")
        (tmp_path / "game").write_text(
            f"#!/bin/sh\nexec {build}/tests/subjects/gles {variant} 24 # {number}\n")
        git("add", ".")
        git("commit", "-qm", variant)
        if number == 0:
            git("tag", "v1.0")

    recipe = re.search(r"```sh\n(git bisect.*?)```", (root / "docs/ci.md").read_text(), re.S)[1]
    subprocess.run(["bash", "-e", "-c", recipe], cwd=tmp_path, check=True,
                   env={**os.environ, "PATH": f"{build}:{os.environ['PATH']}"})
    assert git("log", "-1", "--format=%s", "refs/bisect/bad") == "texture\n"
