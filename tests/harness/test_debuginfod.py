"""Debug information and sources from the servers in DEBUGINFOD_URLS."""
import http.server
import shutil
import subprocess
import threading

import pytest


@pytest.fixture
def server(root, tmp_path, monkeypatch):
    """Serves a game's debug file and source, of which this machine then has neither. Gives the
    list of requests."""
    source = shutil.copytree(root / "tests/programs", tmp_path / "source")
    subprocess.run(["cc", "-g", "-O0", "-Wl,--build-id", "-o", "full", source / "levels.c",
                    "-DADDED", "-lEGL", "-lGL"], cwd=tmp_path, check=True)
    subprocess.run(["strip", "-o", "game", "full"], cwd=tmp_path, check=True)
    shutil.rmtree(source)
    requests = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            name = self.path.replace("%2F", "/").rsplit("/", 1)[1]
            path = tmp_path / "full" if name == "debuginfo" else root / "tests/programs" / name
            self.send_response(200)
            self.send_header("Content-Length", path.stat().st_size)
            self.end_headers()
            self.wfile.write(path.read_bytes())

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as listening:
        threading.Thread(target=listening.serve_forever, daemon=True).start()
        monkeypatch.setenv("DEBUGINFOD_URLS", f"http://127.0.0.1:{listening.server_port}")
        monkeypatch.setenv("DEBUGINFOD_CACHE_PATH", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield requests
        listening.shutdown()


def test_only_a_failure_asks_the_server_and_gets_lines_and_source(cli, server, tmp_path):
    game = ["--name", "game", "--mark", "done", "--", "./game", "battle", 8]
    assert cli("update", *game).status == cli("run", *game).status == 0
    assert server == []

    baseline = tmp_path / "baselines/game.json"
    baseline.write_text(baseline.read_text().replace("128x128", "8x8").replace("65536", "256"))
    run = cli("run", "--budget", "textures=1", "--budget", "texture_bytes=1", *game)
    assert "new_texture (source/program.h:" in run.stdout and "> glTexImage2D(" in run.stdout, run
    assert len([path for path in server if path.endswith("debuginfo")]) == 1
