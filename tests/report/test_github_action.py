"""action.yml: its shell steps, run as GitHub's runner would, and actionlint's opinion."""
import json
import os
import re

import shutil
import subprocess

import pytest
import yaml


@pytest.fixture
def action(root):
    return yaml.safe_load((root / "action.yml").read_text())


@pytest.fixture
def project(tmp_path, build):
    """project(NAME=VARIANT...) writes those workloads, and returns the project's folder."""
    def write(**variants):
        folder = tmp_path / "project"
        (folder / "my workloads").mkdir(parents=True, exist_ok=True)
        for name, variant in variants.items():
            command = [str(build / "tests/subjects/gles"), variant, "12"]
            (folder / f"my workloads/{name}.json").write_text(
                json.dumps({"command": command, "mark": "cycle done"}))
        return folder

    return write


@pytest.fixture
def run_action(action, root, build, tmp_path):
    def run(folder, **given):
        inputs = {name: entry["default"] for name, entry in action["inputs"].items()}
        inputs.update({"workloads": "'my workloads'", **given})
        env = {**os.environ, "PATH": f"{build}:{os.environ['PATH']}", "CI": "true",
               "GITHUB_ACTIONS": "true", "GITHUB_ACTION_PATH": str(root), "GITHUB_RUN_ID": "77",
               "GITHUB_WORKSPACE": str(folder), "GITHUB_OUTPUT": str(tmp_path / "outputs"),
               "GITHUB_STEP_SUMMARY": str(tmp_path / "summary")}
        for step in (step for step in action["runs"]["steps"] if "run" in step):
            step_env = {name: re.sub(r"\$\{\{ inputs\.(\S+) }}", lambda m: inputs[m[1]], value)
                        for name, value in step.get("env", {}).items()}
            done = subprocess.run(["bash", "-eo", "pipefail", "-c", step["run"]], cwd=folder,
                                  env={**env, **step_env}, capture_output=True, text=True)
        return done

    return run


@pytest.fixture
def paste(build, tmp_path):
    """paste(COMMAND, FOLDER) runs it with a gh that, like the real one, overwrites no file."""
    gh = tmp_path / "bin/gh"
    gh.parent.mkdir()
    gh.write_text(f"""#!/bin/sh
        [ "$1 $2 $3 $4 $5 $6" = "run download 77 --name plateau-results --dir" ] &&
        [ ! -e "$7/result.json" ] && cp -r {tmp_path}/project/plateau-results/. "$7"
    """)
    gh.chmod(0o755)
    env = {**os.environ, "PATH": f"{gh.parent}:{build}:{os.environ['PATH']}", "TMPDIR": tmp_path}
    return lambda command, folder: subprocess.run(command, shell=True, cwd=folder, env=env,
                                                  check=True)


def test_printed_command_records_the_numbers_in_another_checkout_each_time(
        project, run_action, paste, cli, tmp_path):
    runner = project(menu="fixed")
    assert cli("update", "my workloads", cwd=runner).status == 0
    assert "update --from" not in run_action(runner).stdout
    laptop = shutil.copytree(runner, tmp_path / "laptop")

    for variant in "high-peak", "resident":
        project(menu=variant)
        done = run_action(runner)
        assert done.returncode == 1
        command = re.search(r"checkout:\n\n(.*?)\n\n", done.stdout, re.S)[1]
        summary = (tmp_path / "summary").read_text()
        assert "regression" in summary and command in summary
        paste(command, laptop)
        shutil.copy(laptop / "baselines/menu.json", runner / "baselines")
        assert run_action(runner).returncode == 0


@pytest.mark.parametrize("name, workloads", [("memory 2/2", ["b"]), ("memory: [gles]", ["a", "b"])])
def test_gitlab_shards_for_parallel_but_not_for_a_matrix(project, root, build, name, workloads):
    folder = project(a="fixed", b="fixed")
    subprocess.run([root / "ci/job"], cwd=folder, check=True, env={
        **os.environ, "PATH": f"{build}:{os.environ['PATH']}", "CI_JOB_NAME": name,
        "CI_NODE_INDEX": "2", "CI_NODE_TOTAL": "2", "PLATEAU_WORKLOADS": "'my workloads'"})
    (file,) = folder.glob("plateau-results/result*.json")
    assert [result["workload"] for result in json.loads(file.read_text())["results"]] == workloads


def test_shards_keep_their_results_apart(project, run_action, cli, tmp_path):
    folder = project(a="fixed", b="texture")
    for shard in "1/2", "2/2":
        run_action(folder, shard=shard, options="--cycles 8")
    assert "artifact=plateau-results-2-of-2" in (tmp_path / "outputs").read_text()
    merged = cli("report", *folder.glob("plateau-results/result-*.json"))
    assert merged.status == 1
    assert "2 workloads" in merged.stdout and "8 cycles" in merged.stdout


def test_inputs_are_words_and_never_shell(project, run_action):
    folder = project(menu="fixed")
    done = run_action(folder, workloads="'$(echo my workloads)'")
    assert done.returncode == 2
    assert "$(echo my workloads)" in done.stdout + done.stderr
    done = run_action(folder, options="--ignore 'font")
    assert done.returncode == 2 and "quote" in done.stderr


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_actionlint_accepts_the_action_and_the_manual(action, root, tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    shutil.copy(root / "action.yml", tmp_path)
    workflows = tmp_path / ".github/workflows"
    workflows.mkdir(parents=True)

    examples = re.findall(r"```yaml\n(on:.*?)```", (root / "docs/ci.md").read_text(), re.S)
    assert examples
    for number, example in enumerate(examples):
        (workflows / f"{number}.yml").write_text(re.sub(r"OWNER/plateau@\S+", "./", example))

    # actionlint checks the steps of workflows only, so give it the action's as one.
    inputs = {name: {"type": "string"} for name in action["inputs"]}
    (workflows / "steps.yml").write_text(yaml.safe_dump({
        "on": {"workflow_call": {"inputs": inputs}},
        "jobs": {"job": {"runs-on": "ubuntu-latest", "steps": action["runs"]["steps"]}}}))
    done = subprocess.run(["actionlint"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
