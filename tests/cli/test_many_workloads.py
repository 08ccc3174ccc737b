"""-j, --shard and `plateau report`."""
import json
import re

import pytest

VERDICTS = {"fixed": "pass", "crash": "error", "texture": "leak", "sawtooth": "pass",
            "held": "leak"}


@pytest.fixture
def mixed(workload):
    for variant in VERDICTS:
        workload(variant, variant)


@pytest.mark.parametrize("jobs", [1, 5])
def test_verdicts_and_their_order_are_the_same_at_any_j(cli, mixed, jobs):
    outcome = cli("run", "-j", jobs, "workloads")
    assert outcome.status == 1
    assert [(r["workload"], r["verdict"]) for r in outcome.results] == sorted(VERDICTS.items())
    assert re.findall(r"^(\w+)   [A-Z]+ ", outcome.stdout, re.M) == sorted(VERDICTS)


def test_a_suffix_in_capitals_is_a_workload_too(cli, workload):
    workload("a")
    path = workload("B", "texture")
    path.rename(path.with_suffix(".JSON"))
    outcome = cli("run", "workloads")
    assert {r["workload"]: r["verdict"] for r in outcome.results} == {"B": "leak", "a": "pass"}


def test_jobs_really_run_side_by_side(cli, workload, build):
    script = 'touch "$1"; until [ -e "$2" ]; do sleep 0.01; done; exec "$0" fixed 24'
    for name, other in ("ab", "ba"):
        workload(name, command=["sh", "-c", script, f"{build}/tests/subjects/gles", name, other])
    assert cli("run", "-j2", "workloads").status == 0


def test_shards_cover_the_list_once_and_merge(cli, mixed, tmp_path):
    files = [f"shard-{shard}.json" for shard in range(1, 7)]
    statuses = [cli("run", "--shard", f"{shard}/6", "--json", file, "workloads").status
                for shard, file in enumerate(files, 1)]
    assert statuses == [3, 0, 1, 0, 1, 0]
    assert cli("report", *files, "--json", "all.json").status == 1
    merged = json.loads((tmp_path / "all.json").read_text())["results"]
    assert [(r["workload"], r["verdict"]) for r in merged] == sorted(VERDICTS.items())
    assert cli("report", *files[:2]).status == 3
    assert cli("report", files[5]).status == 2


@pytest.mark.parametrize("names, status", [
    (["fixed", "crash"], 3), (["crash", "missing"], 2), (["missing", "texture", "crash"], 1),
])
def test_one_wins_over_two_and_two_over_three(cli, mixed, names, status):
    paths = [f"workloads/{name}.json" for name in names]
    assert cli("run", "--json", "r.json", *paths).status == status
    assert cli("report", "r.json").status == status


def test_report_renders_what_run_did(cli, mixed, tmp_path):
    def reports(prefix):
        return [f"--{kind}={prefix}.{kind}" for kind in ("junit", "markdown", "html", "bencher")]

    assert cli("update", "workloads/fixed.json").status == 0
    run = cli("run", "--json", "run.json", *reports("run"), "workloads", env={"CI": "true"})
    again = cli("report", "--json", "again.json", *reports("again"), "run.json")
    assert (again.status, again.stdout) == (run.status, run.stdout)
    for path in tmp_path.glob("run.*"):
        assert path.with_stem("again").read_text() == path.read_text()


def test_report_takes_a_result_with_few_keys_or_unknown_ones(cli, tmp_path):
    (tmp_path / "r.json").write_text(json.dumps({"format": 1, "later": 1, "results": [{
        "workload": "menu", "verdict": "leak", "cycles": 3, "later": {},
        "metrics": {"textures": {"samples": [5, 6, 7], "per_cycle": 1, "peak": 7,
                                 "verdict": "leak"}},
        "findings": [{"metric": "textures", "per_cycle": 1, "what": "1x1 texture"}]}]}))
    outcome = cli("report", "r.json")
    assert outcome.status == 1
    assert "1x1 texture" in outcome.stdout
