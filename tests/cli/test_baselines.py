"""Recording baselines, and judging against them."""
import json
import shlex
import subprocess

import pytest


def test_a_baseline_passes_its_own_program_at_any_cycle_count(cli, recorded, workload):
    for cycles in (6, 24, 200):
        outcome = cli("run", workload("menu", cycles_run=cycles), env={"CI": "true"})
        assert outcome.status == 0, outcome
        assert outcome.result["metrics"]["gpu_bytes"]["baseline"]["peak"] == 256 * 128 * 4


@pytest.mark.parametrize("variant, figure", [("resident", "level"), ("high-peak", "peak")])
def test_flat_but_higher_is_a_regression_until_updated(cli, recorded, workload, variant, figure):
    path = workload("menu", variant)
    outcome = cli("run", path)
    assert (outcome.status, outcome.result["verdict"]) == (1, "regression"), outcome
    assert outcome.result["metrics"]["gpu_bytes"]["reason"].startswith(figure)

    update = cli("update", path)
    assert update.status == 0, update
    assert "peak 128.0 KiB -> " in update.stdout
    assert cli("run", path).status == 0

    lower = cli("run", workload("menu"))
    assert lower.status == 0
    assert "Well below the baseline" in lower.stdout


def test_an_update_that_finds_nothing_new_leaves_the_bytes(cli, recorded, workload):
    before = recorded.read_bytes()
    for cycles in (24, 12, 100):
        outcome = cli("update", workload("menu", cycles_run=cycles))
        assert "unchanged" in outcome.stdout, outcome
        assert recorded.read_bytes() == before


@pytest.mark.parametrize("variant, options, status", [
    ("texture", [], 1),
    ("crash", ["--accept-growth"], 3),
    ("high-peak", ["--budget", "gpu_bytes=1MiB"], 1),
    ("texture", ["--accept-growth", "--budget", "textures=5"], 1),
])
def test_update_refuses_and_leaves_the_baseline_whole(cli, recorded, workload, variant, options,
                                                      status):
    before = recorded.read_bytes()
    outcome = cli("update", *options, workload("menu", variant))
    assert outcome.status == status, outcome
    assert "not recorded" in outcome.stdout
    assert recorded.read_bytes() == before


@pytest.mark.parametrize("variant, faster", [
    ("texture", "mipmaps"), ("rare", "texture"), ("sawtooth-leak", "texture"),
    ("heap", "texture"), ("mapping", "texture"),
])
def test_accepted_growth_passes_until_the_fix_is_recorded(cli, workload, variant, faster):
    assert cli("update", "--accept-growth", workload("menu", variant)).status == 0
    for cycles in (23, 24, 200):
        outcome = cli("run", workload("menu", variant, cycles))
        assert outcome.status == 0, outcome
        assert "a leak that the baseline accepts" in outcome.stdout
    assert "unchanged" in cli("update", "--accept-growth", workload("menu", variant, 50)).stdout
    assert cli("run", workload("menu", faster)).result["verdict"] == "leak"

    fixed = cli("update", workload("menu", "shared-context"))
    assert "no longer accepted" in fixed.stdout, fixed
    assert cli("run", workload("menu", variant)).result["verdict"] == "leak"


def test_an_accepted_leak_belongs_to_its_cause(cli, workload):
    accepted = cli("update", "--accept-growth", workload("menu", "texture"))
    assert "accepted: 256x128 RGBA8 texture, 128.0 KiB per cycle, from load_texture < texture" in (
        accepted.stdout)
    assert cli("run", workload("menu", "fixed")).status == 0
    # Each of these is no faster than the leak that has gone.
    for variant in ("rare", "cube", "no-context"):
        outcome = cli("run", workload("menu", variant))
        assert outcome.result["verdict"] == "leak", outcome
        assert "not from the leak that the baseline accepts" in outcome.stdout


def test_the_fix_of_a_rare_leak_passes_before_it_is_recorded(cli, workload):
    cli("update", "--accept-growth", workload("menu", "rare"))
    outcome = cli("run", workload("menu", "fixed"))
    assert outcome.status == 0 and "Well below the baseline" in outcome.stdout, outcome


@pytest.mark.parametrize("variant", ["texture", "heap"])
def test_an_accepted_leak_is_recognised_after_a_rebuild(cli, compile_c, root, tmp_path, variant):
    source = (root / "tests/subjects/gles/main.c").read_text()
    arguments = ["--name", "game", "--mark", "cycle done", "--", "./game", variant, 24]
    libraries = ["-fno-optimize-sibling-calls", "-lEGL", "-lGLESv2"]
    (tmp_path / "main.c").write_text(source)
    compile_c("game", tmp_path / "main.c", *libraries)
    assert cli("update", "--accept-growth", *arguments).status == 0
    (tmp_path / "main.c").write_text(source.replace("{\n", "{\n\n\n"))
    compile_c("game", tmp_path / "main.c", "-O2", *libraries)
    outcome = cli("run", *arguments)
    assert outcome.status == 0, outcome


def as_format_1(path):
    stored = json.loads(path.read_text())
    stored.update(format=1)
    stored.pop("accepted", None)
    for metrics in stored["environments"].values():
        del metrics["mapped_bytes"]
    path.write_text(json.dumps(stored))
    return stored


def test_a_leak_accepted_in_format_1_passes_and_gets_its_cause_at_an_update(cli, workload,
                                                                            tmp_path):
    cli("update", "--accept-growth", workload("menu", "texture"))
    as_format_1(tmp_path / "baselines/menu.json")
    assert cli("run", workload("menu", "texture", 50)).status == 0
    assert cli("run", workload("menu", "mipmaps")).status == 1
    assert "accepted: 256x128" in cli("update", workload("menu", "texture")).stdout
    assert json.loads((tmp_path / "baselines/menu.json").read_text())["format"] == 3
    assert cli("run", workload("menu", "cube")).status == 1


def test_mappings_that_format_1_accepted_as_rss_still_pass(cli, workload, tmp_path):
    cli("update", "--accept-growth", workload("menu", "mapping"))
    as_format_1(tmp_path / "baselines/menu.json")
    assert cli("run", workload("menu", "mapping")).status == 0
    assert "accepted: mapping" in cli("update", workload("menu", "mapping")).stdout
    assert cli("run", workload("menu", "mapping")).status == 0


def test_a_gauge_of_format_1_that_has_a_new_metrics_name_is_renamed(cli, recorded):
    stored = as_format_1(recorded)
    stored["metrics"]["mapped_bytes"] = {"level": 1, "growth": 0, "peak": 1}
    recorded.write_text(json.dumps(stored))
    outcome = cli("run", "workloads")
    assert outcome.status == 3 and "did not measure: gauge_mapped_bytes" in outcome.stdout


def test_without_a_baseline_the_output_has_the_command_that_records_one(cli, gles, tmp_path):
    arguments = ["--name", "my menu", *gles("fixed")]
    outcome = cli("run", *arguments)
    assert outcome.status == 0
    advice = outcome.stdout.split("Record one with: plateau ")[1].splitlines()[0]
    assert cli(*shlex.split(advice)).status == 0
    assert (tmp_path / "baselines/my menu.json").exists()
    assert "No baseline" not in cli("run", *arguments).stdout


def test_ci_requires_a_baseline_of_what_would_pass(cli, gles, workload):
    ci = {"CI": "true"}
    missing = cli("run", workload("menu"), env=ci)
    assert (missing.status, missing.result["verdict"]) == (2, "error")
    assert "plateau update" in missing.stdout
    assert cli("run", workload("menu", "texture"), env=ci).status == 1
    assert cli("run", workload("menu", "crash"), env=ci).status == 3
    assert cli("run", *gles("fixed"), env=ci).status == 0
    assert cli("run", workload("menu"), env={"CI": "false"}).status == 0


def test_a_parameter_sets_the_baseline_aside(cli, root, tmp_path):
    outcome = cli("run", "--json", "r.json", "--param", "ripples=7",
                  root / "workloads/pk-exercise.json", env={"CI": "true"})
    assert outcome.status == 0, outcome
    assert "baseline was not compared" in outcome.stdout
    assert cli("update", "--from", "r.json").status == 2
    assert not (tmp_path / "baselines").exists()


def test_the_nearest_baselines_folder_is_used(cli, workload, tmp_path):
    for folder in ("baselines", "game/baselines"):
        (tmp_path / folder).mkdir(parents=True)
    path = workload("menu", folder="game/tests/memory")
    assert cli("update", path).status == 0
    assert cli("update", "--baselines", "else/where", path).status == 0
    assert sorted(str(p.parent.relative_to(tmp_path)) for p in tmp_path.rglob("menu.json")) == [
        "else/where", "game/baselines", "game/tests/memory"]
    assert cli("run", path, cwd="/", env={"CI": "true"}).status == 0


def test_cycles_that_create_nothing_are_no_pass(cli, recorded, workload):
    before = recorded.read_bytes()
    idle = workload("menu", "late-step", cycles_run=12)
    outcome = cli("run", idle)
    assert outcome.status == 3, outcome
    assert "created no GPU object" in outcome.stdout
    assert cli("update", idle).status == 3
    assert recorded.read_bytes() == before


def test_update_keeps_that_guard_whatever_else_the_run_shows(cli, recorded, workload, tmp_path):
    before = recorded.read_bytes()
    idle = workload("menu", "late-step", cycles_run=12)
    stored = json.loads(before)
    stored["metrics"]["contexts"]["level"] = 0
    recorded.write_text(json.dumps(stored))
    assert cli("run", idle).result["verdict"] == "regression"
    update = cli("update", idle)
    assert update.status == 3 and "created no GPU object" in update.stdout, update
    assert json.loads(recorded.read_text()) == stored

    recorded.unlink()
    assert cli("run", "--json", "result.json", idle).status == 0
    recorded.write_bytes(before)
    assert cli("update", "--from", "result.json").status == 3
    assert recorded.read_bytes() == before


def test_a_gauge_that_is_gone_is_no_pass_until_updated(cli, recorded):
    stored = json.loads(recorded.read_text())
    stored["metrics"]["enemies"] = {"level": 1, "growth": 0, "peak": 1}
    recorded.write_text(json.dumps(stored))
    assert cli("run", "workloads").status == 3
    assert "enemies: dropped" in cli("update", "workloads").stdout
    assert cli("run", "workloads").status == 0


def result_from(cli, path, environment, tmp_path):
    """The name of a result file as another machine's CI would write it."""
    file = tmp_path / f"{environment}.json"
    cli("run", "--json", file, path, env={"CI": "true"})
    document = json.loads(file.read_text())
    document["results"][0]["environment"] = environment
    file.write_text(json.dumps(document))
    return file


def test_figures_from_elsewhere_are_kept_beside_those_from_here(cli, workload, tmp_path):
    path = workload("menu", folder="game/workloads")
    assert cli("update", "--from", result_from(cli, path, "ci", tmp_path)).status == 0
    baseline = tmp_path / "game/baselines/menu.json"
    theirs = json.loads(baseline.read_text())["environments"]["ci"]

    outcome = cli("run", path, env={"CI": "true"})
    assert outcome.status == 0
    assert "were not compared" in outcome.stdout
    assert cli("run", workload("menu", "resident", folder="game/workloads")).status == 1

    assert cli("update", path).status == 0
    environments = json.loads(baseline.read_text())["environments"]
    assert len(environments) == 2
    assert environments["ci"] == theirs


def test_update_from_refuses_a_leak_unless_accepted(cli, workload, tmp_path):
    file = result_from(cli, workload("menu", "texture"), "ci", tmp_path)
    assert cli("update", "--from", file).status == 1
    assert not (tmp_path / "baselines").exists()
    assert cli("update", "--from", file, "--accept-growth").status == 0
    assert cli("run", "workloads").status == 0


def test_a_result_file_cannot_choose_a_place_outside_the_project(cli, workload, tmp_path):
    document = json.loads(result_from(cli, workload("menu"), "ci", tmp_path).read_text())
    project = tmp_path / "project"
    project.mkdir()
    for changes, status in [({"baseline_path": "../menu.json"}, 0),
                            ({"baseline_path": str(tmp_path / "menu.json")}, 0),
                            ({"workload": "../../menu"}, 2)]:
        document["results"][0].update(changes)
        (project / "r.json").write_text(json.dumps(document))
        assert cli("update", "--from", "r.json", cwd=project).status == status
    assert not (tmp_path / "menu.json").exists()
    assert (project / "baselines/menu.json").exists()


def test_updates_at_once_lose_nothing(cli, build, workload, tmp_path):
    text = result_from(cli, workload("menu"), "ci", tmp_path).read_text()
    names = [f"machine-{number}" for number in range(24)]
    for name in names:
        (tmp_path / name).write_text(text.replace('"ci"', f'"{name}"'))
    updates = [subprocess.Popen([build / "plateau", "update", "--from", name], cwd=tmp_path,
                                stdout=subprocess.DEVNULL) for name in names]
    assert [update.wait() for update in updates] == [0] * len(names)
    (baseline,) = (tmp_path / "baselines").iterdir()
    assert set(json.loads(baseline.read_text())["environments"]) == set(names)


def test_update_writes_through_a_link(cli, recorded, workload, tmp_path):
    target = recorded.rename(tmp_path / "shared.json")
    recorded.symlink_to(target)
    before = target.read_bytes()
    assert cli("update", workload("menu", "resident")).status == 0
    assert recorded.is_symlink()
    assert target.read_bytes() != before
