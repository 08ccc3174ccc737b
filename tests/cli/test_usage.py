"""Arguments that are refused, and what plateau says about them."""
import re

import pytest


@pytest.mark.parametrize("arguments, message", [
    ("rnu", 'did you mean "run"?'),
    ("run", "name a workload file"),
    ("run --cylces 9 w", "did you mean --cycles?"),
    ("run --cycle=9 w", "did you mean --cycles?"),
    ("run -json r w", "did you mean --json?"),
    ("run ./game --soak", "go after --"),
    ("run w --cycles", "--cycles needs a value"),
    ("run --junit --html r w", "--junit needs a value"),
    ("run --xvfb=no w", "takes no value"),
    ("run --cycles 5 w", "from 6 to 100000"),
    ("run --cycles 1e9 w", "from 6 to 100000"),
    ("run --cycles ten w", "whole number"),
    ("run --timeout 0 w", "seconds above 0"),
    ("run --timeout nan w", "seconds above 0"),
    ("run --mark ( w", "not a regular expression"),
    ("run --ignore [ w", "not a regular expression"),
    ("run --mark a --mark-frames 2 w", "second way to end a cycle"),
    ("run --setup a -- b", "before the first drive command"),
    ("run --allow textures w", "needs METRIC=N"),
    ("run --allow textures=-1 w", "a number from 0"),
    ("run --allow textures=1KiB w", "is a count"),
    ("run --allow heap_bytes=1,5KiB w", "1.5MiB"),
    ("run --budget gpu_byte=1MiB w", 'did you mean "gpu_bytes"?'),
    ("run --budget gpu_bytes=10% w", "a number from 0"),
    ("run --backend vulkan w", '"egl" or "osmesa"'),
    ("run --backend egl -- true", "only to a workload with a"),
    ("run --param a=1 -- true", "only to a workload with a"),
    ("run -j0 w", "from 1"),
    ("run --shard 0/2 w", "I from 1 to N"),
    ("run --shard 3/2 w", "I from 1 to N"),
    ("run --shard 1 w", "I from 1 to N"),
    ("run --", "needs a command"),
    ("run w -- true", "not both"),
    ("run --name ../x -- true", "cannot name a baseline"),
    ("run --name /x -- true", "cannot name a baseline"),
    ("run --baselines nowhere -- true", "no folder nowhere"),
    ("run --accept-growth w", "plateau update"),
    ("run missing.json", "cannot read missing.json"),
    ("run /bin/true", "a program goes after --"),
    ("update --param a=1 w", "update refuses --param"),
    ("update -- true", "needs --name"),
    ("update --from", "name the result files"),
    ("update --cycles 9 --from r.json", "--from runs nothing"),
    ("report missing.json", "cannot read missing.json"),
    ("init -- true", "needs a name"),
    ("doctor now", "no arguments"),
])
def test_bad_usage_is_named(cli, arguments, message):
    outcome = cli(*arguments.split())
    assert outcome.status == 2, outcome
    assert message in outcome.stderr


def test_no_arguments_is_bad_usage(cli):
    outcome = cli()
    assert outcome.status == 2
    assert "Usage:" in outcome.stderr


def test_version_is_the_projects(cli, root):
    version = re.search(r"\bversion: '(.+?)'", (root / "meson.build").read_text())[1]
    assert cli("--version").stdout == f"plateau {version}\n"


@pytest.mark.parametrize("command", ["run", "update", "report", "init", "doctor"])
def test_each_command_has_help_with_examples(cli, command):
    outcome = cli(command, "--help")
    assert outcome.status == 0
    assert f"Examples:\n  plateau {command}" in outcome.stdout
    assert cli("help", command).stdout == outcome.stdout


def test_a_message_cannot_carry_control_sequences(cli):
    assert "\x1b" not in cli("run", "--\x1b[2J").stderr
    assert "\x1b" not in cli("run", "\x1b[2J.json").stderr


def test_a_misspelt_metric_is_refused_even_if_the_program_leaks(cli, gles):
    outcome = cli("run", "--allow", "texturs=1", *gles("texture"))
    assert outcome.status == 2, outcome
    assert 'did you mean "textures"?' in outcome.stdout


def test_the_programs_own_arguments_arrive_untouched(cli, tmp_path):
    words = ["--", "--help", "$HOME; *", ""]
    cli("run", "--env", "A=b=c", "--", "sh", "-c", 'printf "%s\\n" "$A" "$@" > seen', "sh", *words)
    assert (tmp_path / "seen").read_text().splitlines() == ["b=c", *words]


def test_a_parameter_that_names_a_path_is_made_absolute(cli, tmp_path):
    (tmp_path / "workloads").mkdir()
    (tmp_path / "hero.png").touch()
    (tmp_path / "workloads/show.js").write_text(
        'throw new Error(JSON.stringify(plateau.params({skin: "", other: "", count: ""})));')
    (tmp_path / "workloads/show.json").write_text('{"script": "show.js", "params": {"count": "1"}}')
    outcome = cli("run", "--param", "skin=hero.png", "--param", "other=no.png", "workloads")
    assert f'"skin":"{tmp_path.resolve()}/hero.png"' in outcome.result["output"]
    assert '"other":"no.png"' in outcome.result["output"]
    assert '"count":"1"' in outcome.result["output"]

    misspelt = cli("run", "--param", "Count=2", "workloads")
    assert misspelt.status == 2
    assert 'did you mean "count"?' in misspelt.stderr
