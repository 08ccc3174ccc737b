"""Each way to install plateau, used by someone other than root once the checkout is gone."""
import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

GAME = Path(__file__).parent / "game"
NOBODY = 65534
PLAIN_ENV = {"PATH": "/usr/bin:/bin", "LANG": "C.UTF-8"}
LEAKING_LINE = "game.c:%d" % next(
    number for number, line in enumerate((GAME / "game.c").read_text().splitlines(), 1)
    if "glTexImage2D" in line)


def shell(command, cwd, status=0, env=None, **identity):
    done = subprocess.run(["bash", "-ec", command], cwd=cwd, env={**PLAIN_ENV, **(env or {})},
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **identity)
    assert done.returncode == status, done.stdout
    return done.stdout


def copy_checkout(root, target):
    """A git repository of the working tree, with any changes that are not committed yet."""
    names = subprocess.check_output(
        ["git", "-c", f"safe.directory={root}", "ls-files", "-z", "--cached", "--others",
         "--exclude-standard"], cwd=root, text=True).split("\0")
    for name in filter(lambda name: (root / name).is_file(), names):
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(root / name, target / name)
    shell("git init -q -b main; git add .; "
          "git -c user.name=test -c user.email=test@plateau.invalid commit -qm copy", target)
    return target


@dataclass
class Install:
    prefix: Path
    log: str
    sysroot: str = ""


@pytest.fixture(scope="module")
def public():
    """A folder that every user can read, unlike pytest's own."""
    with tempfile.TemporaryDirectory(prefix="plateau-installs-") as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


@pytest.fixture(scope="module")
def deb(root, public):
    source = copy_checkout(root, public / "deb/plateau")
    shell("dpkg-buildpackage --build=full --no-sign", source)
    shutil.rmtree(source)
    log = shell("dpkg-deb --extract plateau_*.deb root", source.parent)
    return Install(public / "deb/root/usr", log, sysroot=str(public / "deb/root"))


@pytest.fixture(scope="module")
def clone(root, public):
    """Installed by the GitLab template, which then judges a project that has no baseline yet."""
    source = copy_checkout(root, public / "origin")
    project = public / "gitlab"
    shutil.copytree(root / "workloads", project / "workloads")
    job = yaml.safe_load((root / "ci/plateau.gitlab-ci.yml").read_text())[".plateau"]
    env = {**job["variables"], "PLATEAU_REPOSITORY": source.as_uri(), "CI": "true",
           "PLATEAU_WORKLOADS": "workloads/pk-exercise.json", "TMPDIR": str(project),
           "CI_JOB_NAME": "memory 1/1", "CI_NODE_INDEX": "1", "CI_NODE_TOTAL": "1"}
    log = shell("\n".join(job["script"]), project, status=2, env=env)
    assert (project / job["artifacts"]["reports"]["junit"]).exists(), log
    (prefix,) = project.glob("tmp.*")
    prefix.chmod(0o755)
    shutil.rmtree(source)
    shutil.rmtree(prefix / "source")
    return Install(prefix, log)


@pytest.fixture(params=["deb", "clone"])
def user(request, public):
    """user(COMMAND) runs it in an empty home folder, with that install on the search paths."""
    install = request.getfixturevalue(request.param)
    home = Path(tempfile.mkdtemp(dir=public))
    identity = {}
    if os.geteuid() == 0:
        identity = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        os.chown(home, NOBODY, NOBODY)
    env = {"HOME": str(home), "PREFIX": str(install.prefix),
           "PATH": f"{install.prefix}/bin:{PLAIN_ENV['PATH']}",
           "PYTHONPATH": str(install.prefix / "lib/python3/dist-packages"),
           "PKG_CONFIG_PATH": str(next(install.prefix.rglob("plateau.pc")).parent),
           "PKG_CONFIG_SYSROOT_DIR": install.sysroot}

    def run(command, status=0):
        return shell(command, home, status, env, **identity)

    run.home = home
    return run


def test_install_catches_the_pk_leak(user):
    output = user("plateau run $PREFIX/share/plateau/workloads/leaks/pk-exercise-leak.json", 1)
    assert "NodePool" in output and "pk-exercise.js:" in output


def test_new_project_passes_and_then_shows_its_leak_everywhere(user):
    shutil.copy(GAME / "game.c", user.home)
    compile_game = "cc -g game.c -o game $(pkg-config --cflags --libs plateau) -lEGL -lGLESv2"
    user(compile_game)
    user("plateau init --name level -- ./game")
    user("CI=true plateau run workloads")
    assert "1 passed" in user("CI=true python3 -m pytest --plateau workloads")

    user(compile_game + " -DLEAK")
    user("CI=true plateau run workloads --junit junit.xml --markdown summary.md", 1)
    assert LEAKING_LINE in ElementTree.parse(user.home / "junit.xml").find(".//failure").text
    assert LEAKING_LINE in (user.home / "summary.md").read_text()
    assert LEAKING_LINE in user("CI=true python3 -m pytest --plateau workloads", 1)


def test_install_has_the_manual_page_and_completion(user):
    user("ls $PREFIX/share/man/man1/plateau.1* $PREFIX/share/bash-completion/completions/plateau")


def test_lintian_has_no_complaint(deb, public):
    shell("lintian --fail-on error,warning plateau_*.changes", public / "deb")


def test_gitlab_job_says_how_to_record_its_numbers(clone):
    assert "plateau update --from plateau-results/result-1-of-1.json" in clone.log


def test_meson_subproject_gives_the_header_and_the_command(root, tmp_path):
    source = copy_checkout(root, tmp_path / "origin")
    project = shutil.copytree(GAME, tmp_path / "game")
    (wrap,) = re.findall(r"```ini\n(.*?)```", (root / "docs/install.md").read_text(), re.S)
    (project / "subprojects").mkdir()
    (project / "subprojects/plateau.wrap").write_text(wrap.replace("REPOSITORY", source.as_uri()))
    shell("meson setup build --force-fallback-for=plateau", project)
    shutil.rmtree(source)
    shell("meson test -C build --print-errorlogs", project)

    (project / "game.c").write_text("#define LEAK\n" + (GAME / "game.c").read_text())
    assert "play_level (" in shell("meson test -C build --print-errorlogs", project, 1)
    shell("meson install -C build --destdir ../installed", project)
    assert [path.name for path in project.glob("installed/**/*") if path.is_file()] == ["game"]


def test_pip_installs_the_plugin_with_its_entry_point_and_types(root, tmp_path):
    shutil.copytree(root / "harness/pytest", tmp_path / "source")
    shell(f"{sys.executable} -m pip install --no-index --no-deps --no-build-isolation "
          "--target site ./source; rm -r source", tmp_path)
    assert (tmp_path / "site/pytest_plateau/py.typed").exists()
    assert "--plateau-update" in shell(f"PYTHONPATH=site {sys.executable} -m pytest -h", tmp_path)


@pytest.mark.parametrize("prefix", ["/usr", "/usr/local"])
def test_plugin_goes_where_python_looks_for_that_prefix(root, prefix):
    folder = shell(f"python3 harness/pytest/site_folder.py {prefix}", root).strip()
    assert f"{prefix}/{folder}" in shell("python3 -c 'import site; print(site.getsitepackages())'",
                                         root).split("'")


def test_every_package_has_the_same_version(root, cli):
    version = cli("--version").stdout.split()[1]
    assert (root / "debian/changelog").read_text().startswith(f"plateau ({version})")
    assert f'version = "{version}"' in (root / "harness/pytest/pyproject.toml").read_text()
