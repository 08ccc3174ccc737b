"""Pages that a test writes for itself, and servers for them on loopback."""
import functools
import http.server
import textwrap
import threading

import pytest

HELPERS = """
const context = (type = "webgl2", canvas = new OffscreenCanvas(8, 8)) => canvas.getContext(type);
const frame = () => new Promise(requestAnimationFrame);
function texture(gl, side = 64) {
    const made = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, made);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, side, side, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
    return made;
}
async function loop(work) {
    for (let cycle = 0; ; cycle++) {
        await work(cycle);
        await plateau.cycle();
    }
}
"""


@pytest.fixture
def site(tmp_path):
    """site(SCRIPT, **files) writes site/index.html, whose module main.js is SCRIPT.

    Each keyword is another script. A frame or a worker gets the helpers from helpers.js.
    """
    def write(script, **files):
        folder = tmp_path / "site"
        folder.mkdir(exist_ok=True)
        (folder / "helpers.js").write_text(HELPERS)
        for name, text in {"main": script, **files}.items():
            (folder / f"{name}.js").write_text(textwrap.dedent(text).lstrip("\n"))
            (folder / ("index.html" if name == "main" else f"{name}.html")).write_text(
                '<!doctype html><meta charset="utf-8"><body><script src="helpers.js"></script>'
                f'<script type="module" src="{name}.js"></script>')
        return folder

    return write


@pytest.fixture
def page(cli, site):
    """page(SCRIPT, OPTION..., **files) runs such a site, for 8 cycles unless told otherwise."""
    def run(script, *options, cycles=8, **files):
        site(script, **files)
        return cli("run", "--page", "site/index.html", *(["--cycles", cycles] if cycles else []),
                   "--timeout", 30, *options)

    return run


@pytest.fixture
def serve():
    """serve(FOLDER) is the port of a server for it."""
    class Quiet(http.server.SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    servers = []

    def start(folder):
        server = http.server.ThreadingHTTPServer(
            ("127.0.0.1", 0), functools.partial(Quiet, directory=str(folder)))
        servers.append(server)
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        return server.server_port

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
