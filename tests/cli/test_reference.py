"""The man page, manual, completion and schema keep in step with the program."""
import json
import re
import subprocess

import jsonschema
import pytest

COMMANDS = ["run", "update", "report", "judge", "diff", "init", "doctor"]


def options_in(text):
    return set(re.findall(r"(?<![\w-])--[a-z][a-z0-9-]*", text))


def options_of(cli, command):
    return set(re.findall(r"^  (?:-\w, )?(--\S+)", cli(command, "--help").stdout, re.M))


@pytest.fixture
def options(cli):
    return {"--version"}.union(*(options_of(cli, command) for command in COMMANDS))


@pytest.fixture
def metrics(cli, gles):
    return set(cli("run", *gles("fixed")).result["metrics"])


@pytest.fixture
def schema(root):
    return json.loads((root / "harness/files/workload.schema.json").read_text())


def test_the_man_page_has_every_option_and_metric(root, options, metrics):
    done = subprocess.run(["groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rHY=0", "-rLL=999n",
                           root / "harness/cli/plateau.1"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert options_in(done.stdout.split("EXAMPLES")[0]) == options
    assert metrics <= set(re.findall(r"\w+", done.stdout))


def test_the_manual_has_every_option(root, options):
    assert options_in((root / "docs/commands.md").read_text()) == options


@pytest.fixture
def complete(root, build, tmp_path):
    def candidates(*words):
        script = ('source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); '
                  '_plateau "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; '
                  'printf "%s\\n" "${COMPREPLY[@]}"')
        output = subprocess.check_output(
            ["bash", "-c", script, "bash", root / "harness/cli/completion.bash", build / "plateau",
             *words], cwd=tmp_path, text=True)
        return set(output.splitlines()) - {""}

    return candidates


def test_completion_offers_commands_and_their_options(cli, complete):
    listed = re.findall(r"^  (\w+) ", cli("--help").stdout.split("Commands:")[1].split("\n\n")[0],
                        re.M)
    assert complete("") == {*listed, "--help", "--version"}
    for command in COMMANDS:
        assert complete(command, "--") == options_of(cli, command)


def test_completion_offers_values(complete, metrics, tmp_path):
    (tmp_path / "my folder").mkdir()
    (tmp_path / "menu.json").touch()
    (tmp_path / "menu.txt").touch()
    assert complete("run", "--allow", "") == {f"{name}=" for name in metrics}
    assert complete("run", "--backend", "") == {"egl", "osmesa"}
    assert complete("run", "--baselines", "m") == {"my folder"}
    assert complete("run", "--xvfb", "m") == {"my folder", "menu.json"}
    assert complete("run", "-j", "") == set()
    assert "bash" in complete("run", "--", "bas")


def test_the_schema_and_manual_have_every_key(cli, root, schema, metrics, tmp_path):
    (tmp_path / "w.json").write_text('{"0123456789": 1}')
    keys = set(cli("run", "w.json").stderr.split("the keys are ")[1].strip().split(", "))
    jsonschema.Draft7Validator.check_schema(schema)
    assert set(schema["properties"]) == keys
    assert set(schema["definitions"]["metrics"]["properties"]) == metrics
    assert keys <= set(re.findall(r"`([^`\n]+)`", (root / "docs/workloads.md").read_text()))


def test_the_schema_takes_the_projects_workloads(root, schema):
    paths = [*root.glob("workloads/*.json"), *root.glob("workloads/leaks/*.json"),
             *root.glob("tests/unit/files/samples/workload-*.json")]
    assert paths
    for path in paths:
        jsonschema.validate(json.loads(path.read_text()), schema)


@pytest.mark.parametrize("keys, valid", [
    ({"$schema": "x", "description": "y", "format": 1, "no_draw": True}, True),
    ({"allow": {"heap_bytes": "1.5 KiB", "textures": 0.5}, "ignore": "x"}, True),
    ({"tolerance": {"rss_bytes": "10%"}, "env": {"A": ""}, "cycles": 6}, True),
    ({"allow": {"heap_bytes": "10%"}}, False),
    ({"allow": {"heap_bytes": "4K"}}, False),
    ({"budget": {"textures": -1}}, False),
    ({"budget": []}, False),
    ({"max-cycles": 200}, True),
    ({"max-cycles": 200, "cycles": 24}, False),
    ({"cycles": 5}, False),
    ({"cycles": 6.5}, False),
    ({"cycles": "24"}, False),
    ({"timeout": 0}, False),
    ({"xvfb": "yes"}, False),
    ({"env": {"A": 1}}, False),
    ({"env": {"A=": "b"}}, False),
    ({"command": []}, False),
    ({"command": ["true", 1]}, False),
    ({"script": "w.json"}, False),
    ({"params": {}}, False),
    ({"mark": ""}, False),
    ({"mark": "a", "mark-frames": 1}, False),
    ({"mark": "a", "drive": "b"}, True),
    ({"mark-frames": 2, "drive": "b"}, False),
    ({"setup": "a"}, False),
], ids=str)
def test_the_schema_and_the_reader_agree(cli, schema, tmp_path, keys, valid):
    document = {"command": ["true"], **keys}
    (tmp_path / "w.json").write_text(json.dumps(document))
    assert jsonschema.Draft7Validator(schema).is_valid(document) == valid
    assert (cli("run", "w.json").status != 2) == valid
