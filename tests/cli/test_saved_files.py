"""Files as people save them give the same result as a clean one, or a message."""
import json
import os
import resource
import subprocess

import pytest


def resave(path):
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))


def test_a_byte_order_mark_and_crlf_change_nothing(cli, recorded, workload):
    resave(recorded)
    saved = recorded.read_bytes()
    resave(workload("menu"))
    assert cli("run", "workloads", env={"CI": "true"}).status == 0
    assert cli("update", "workloads").status == 0
    assert recorded.read_bytes() == saved
    resave(workload("menu", "resident"))
    assert cli("run", "workloads").result["verdict"] == "regression"


@pytest.mark.parametrize("locale", ["C", "C.UTF-8"])
def test_spaces_and_accents_in_paths(cli, workload, tmp_path, locale):
    path = workload("menü 菜单", folder="mon jeu/workloads")
    assert cli("update", path, env={"LC_ALL": locale}).status == 0
    assert (tmp_path / "mon jeu/baselines/menü 菜单.json").exists()
    outcome = cli("run", path.parent, env={"LC_ALL": locale, "CI": "true"})
    assert outcome.status == 0, outcome
    assert outcome.result["workload"] == "menü 菜单"


def test_a_comma_decimal_locale_changes_nothing(cli, workload, tmp_path):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", tmp_path / "de_DE.UTF-8"],
                   check=True)
    german = {"LOCPATH": str(tmp_path), "LC_ALL": "de_DE.UTF-8"}
    assert subprocess.check_output(["/usr/bin/printf", "%.1f", "1"], env=german) == b"1,0"

    path = workload("rare", "rare", allow={"textures": 0.5, "texture_bytes": "0.05MiB"})
    outcome = cli("update", "--allow", "gpu_bytes=50.5KiB", path, env=german)
    assert outcome.status == 0, outcome
    assert outcome.result["metrics"]["gpu_bytes"]["allowance"] == 50.5 * 1024
    stored = json.loads((tmp_path / "baselines/rare.json").read_text())
    assert stored["metrics"]["textures"]["growth"] == pytest.approx(1 / 3)


@pytest.mark.parametrize("text, message", [
    ('{"command": ["true"],\n "cycels": 9}', ':2:2: unknown key "cycels"; did you mean "cycles"?'),
    ('{"command": ["true"]\n "cycles": 9}', ":2:2: not valid JSON"),
    ('{"command": ["true"]} {}', "text after the end"),
    ('{"command": ["true"], "command": ["false"]}', 'duplicate key "command"'),
    ('{"command": ["true"], "no-draw": true, "no_draw": false}', "duplicate key"),
    ('{\n<<<<<<< HEAD\n"command": ["true"]}', ":2:1: a merge-conflict marker"),
    ('{"format": 2, "command": ["true"]}', "format 2 is newer"),
    ('{"script": "gone.js"}', "gone.js: No such file"),
    ('{"command": ["true"], "cwd": "gone"}', "cannot start in"),
    ('{"command": "true --soak"}', "list of strings"),
    ('{"format": 1, "results": []}', "not a workload"),
    ('{"params": ' + "[" * 100000, "limit of 64 levels"),
    (" " * (1 << 20) + "{}", "limit of 1 MiB"),
], ids=lambda value: value[:40])
def test_a_bad_workload_is_named(cli, tmp_path, text, message):
    (tmp_path / "bad.json").write_text(text)
    outcome = cli("run", "bad.json")
    assert outcome.status == 2, outcome
    assert message in outcome.stderr
    assert message in outcome.result["error"]


def test_utf16_is_named(cli, tmp_path):
    (tmp_path / "bad.json").write_text('{"command": ["true"]}', encoding="utf-16")
    assert "save the file as UTF-8" in cli("run", "bad.json").stderr


def test_a_folder_means_its_own_visible_json_files(cli, workload, tmp_path):
    workload("deep", folder="workloads/leaks")
    (tmp_path / "workloads/._menu.json").write_bytes(b"\0")
    empty = cli("run", "workloads")
    assert empty.status == 2
    assert "has no workload" in empty.stderr
    workload("menu")
    assert cli("run", "workloads").result["workload"] == "menu"


def test_two_workloads_cannot_share_a_name_even_in_different_shards(cli, workload):
    outcome = cli("run", "--shard", "1/2", workload("menu"), workload("menu", folder="other"))
    assert outcome.status == 2
    assert 'two workloads have the name "menu"' in outcome.stderr


DAMAGE = {
    "empty": lambda text: "",
    "cut": lambda text: text[:len(text) // 2],
    "conflict": lambda text: text.replace('    "textures"', '<<<<<<< ours\n    "textures"'),
    "newer": lambda text: text.replace('"format": 3', '"format": 4'),
    "misspelt": lambda text: text.replace('"peak"', '"paek"', 1),
    "quoted": lambda text: text.replace('"level": 0', '"level": "0"', 1),
    "no metrics": lambda text: '{"format": 1, "metrics": {}, "environments": {}}',
    "no baseline": lambda text: "{}",
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_baseline_is_not_a_missing_one(cli, recorded, damage):
    damaged = DAMAGE[damage](recorded.read_text())
    recorded.write_text(damaged)
    for command in ("run", "update"):
        outcome = cli(command, "workloads")
        assert outcome.status == 2, outcome
        assert "baselines/menu.json:" in outcome.stderr
    assert recorded.read_text() == damaged


def test_a_broken_link_is_not_a_missing_baseline(cli, recorded):
    recorded.unlink()
    recorded.symlink_to("gone.json")
    assert cli("run", "workloads").status == 2


@pytest.mark.parametrize("command, name", [
    ("run", "/dev/zero"), ("run", "huge.json"), ("report", "huge.json"), ("report", "dense.json"),
])
def test_oversized_input_is_refused_within_little_memory(build, tmp_path, command, name):
    (tmp_path / "huge.json").touch()
    os.truncate(tmp_path / "huge.json", 1 << 34)
    if name == "dense.json":
        (tmp_path / name).write_text('{"results": [' + "0," * 17_000_000 + "0]}")

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (200 << 20, 200 << 20))

    done = subprocess.run([build / "plateau", command, name], cwd=tmp_path, preexec_fn=cap,
                          capture_output=True, text=True)
    assert done.returncode == 2
    assert "the limit of" in done.stderr
