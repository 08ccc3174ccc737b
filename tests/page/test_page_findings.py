"""The lines and holders that a page's findings name."""
import base64
import json

import pytest


def holders(run):
    return [holder["kind"] for holder in run.findings[0]["held_by"]]


def own_places(finding):
    return [f"{frame['function']} {frame['file']}:{frame['line']}" for frame in finding["stack"]
            if not frame.get("library")]


def test_what_is_dropped_is_a_leak_at_once(page):
    run = page("""
        const gl = context();
        loop(function visit() {
            gl.bindVertexArray(gl.createVertexArray());
        });
    """, cycles=None)
    assert (run.leaks, run.result["cycles"]) == ({"vertex_arrays": 1}, 24), run
    assert "dropped without deleteVertexArray()" in run.findings[0]["hint"]
    assert (holders(run), own_places(run.findings[0])[0]) == ([], "visit site/main.js:3")


@pytest.mark.parametrize("start, keep, holder", [
    ("const kept = new Map();", "kept.set(cycle, sprite)", "kept > Sprite > texture"),
    ("window.game = {levels: {}};", "game.levels[`level ${cycle}`] = sprite",
     'window.game.levels["level 2"] > Sprite > texture'),
    ("let last;", "last = {sprite, previous: last}", "last.previous.previous > Sprite > texture"),
    ("", "addEventListener('resize', function refit() { sprite.draw(); })",
     "Window > EventListener > refit() > Sprite > texture"),
    ("", "setInterval(function tick() { sprite.draw(); }, 1e6)", "tick() > Sprite > texture"),
    ("let last;", "last = Object.assign(sprite.texture, {older: last})",
     "older > WebGLTexture > texture"),
    ("const nodes = [], extras = new WeakMap();",
     "nodes.push({}); extras.set(nodes.at(-1), sprite)", "nodes[2] > Sprite > texture"),
])
def test_the_container_that_grows_is_the_holder(page, start, keep, holder):
    run = page("""
        class Sprite { texture = texture(gl); }
        const gl = context();
        %s
        loop((cycle) => { const sprite = new Sprite(); %s; });
    """ % (start, keep))
    assert holders(run)[0].endswith(holder), run


LIBRARY = """/*! A library, by its banner. */
export class Renderer {
    gl = context();
    everything = [];
    upload(depth) {
        if (depth)
            return this.upload(depth - 1);
        this.everything.push(texture(this.gl));
        return this.everything.at(-1);
    }
}
"""


def test_the_users_line_and_container_come_before_a_librarys(page):
    run = page("""
        import {Renderer} from "./engine.js";
        const renderer = new Renderer();
        const bench = [];
        loop(function duel() {
            bench.push({fighter: {skin: renderer.upload(40)}});
        });
    """, engine=LIBRARY.replace("texture(this.gl)", "this.gl.createTexture()"))
    assert own_places(run.findings[0])[0] == "duel site/main.js:5", run
    assert holders(run) == ["bench[2] > texture", "renderer.everything[2] > texture"]
    assert "declared at   bench (site/main.js:3)" in run.stdout
    assert "> const bench = [];" in run.stdout
    assert run.findings[0]["hint"].startswith("bench keeps what it is given")


def test_a_script_from_another_server_is_a_librarys(cli, site, serve, tmp_path):
    (tmp_path / "cdn").mkdir()
    (tmp_path / "cdn/tiny.js").write_text("function upload(gl) { gl.createBuffer(); }")
    folder = site("const gl = context();\nloop(function visit() { upload(gl); });")
    index = folder / "index.html"
    index.write_text(index.read_text() +
                     f'<script src="http://127.0.0.1:{serve(tmp_path / "cdn")}/tiny.js"></script>')
    run = cli("run", "--page", "site", "--cycles", 8)
    assert own_places(run.findings[0])[0] == "visit site/main.js:2", run


def vlq(*numbers):
    digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
    text = ""
    for number in numbers:
        rest = abs(number) * 2 + (number < 0)
        while rest >= 32:
            text, rest = text + digits[32 + rest % 32], rest // 32
        text += digits[rest]
    return text


SOURCES = {
    "../lib/gl.ts": "export function makeBuffer(gl: GL) {\n  return gl.createBuffer();\n}\n",
    "../src/shop.ts": "const shelves: Buffer[] = [];\nfunction openShop() {\n"
                      "  shelves.push(makeBuffer(gl));\n}\nloop(openShop);\n",
}
# Each piece of the bundle, with its source, line and column.
PIECES = [("function a(t){", 0, 0, 7), ("return t.createBuffer()}", 0, 1, 2),
          ("const g=context(),", 1, 0, 0), ("Xr=[];", 1, 0, 6), ("function b(){", 1, 1, 0),
          ("Xr.push(a(g))}", 1, 2, 2), ("loop(b);", 1, 4, 0)]


def source_map(**more):
    segments, before, column = [], (0, 0, 0, 0), 0
    for text, *origin in PIECES:
        now = (column, *origin)
        segments.append(vlq(*(a - b for a, b in zip(now, before))))
        before, column = now, column + len(text)
    return json.dumps({"version": 3, "sources": list(SOURCES), "mappings": ",".join(segments),
                       "ignoreList": [0], **more})


@pytest.mark.parametrize("form", ["inline", "file", "server", "without contents"])
def test_a_source_map_gives_the_lines_and_names(cli, site, serve, tmp_path, form):
    text = source_map(**({} if form == "without contents" else
                         {"sourcesContent": list(SOURCES.values())}))
    address = "main.js.map"
    if form == "inline":
        address = "data:application/json;base64," + base64.b64encode(text.encode()).decode()
    folder = site("".join(piece[0] for piece in PIECES) + f"\n//# sourceMappingURL={address}")
    (folder / "main.js.map").write_text(text)
    if form == "without contents":
        (tmp_path / "src").mkdir()
        (tmp_path / "src/shop.ts").write_text(SOURCES["../src/shop.ts"])
    target = f"http://127.0.0.1:{serve(folder)}/" if form == "server" else "site"
    run = cli("run", "--page", target, "--cycles", 8, "--recording", "run.json")

    (finding,) = run.findings
    assert own_places(finding)[0] == "openShop src/shop.ts:3", run
    assert "shelves.push(makeBuffer(gl));" in finding["stack"][1]["source"]
    assert holders(run) == ["shelves[2] > buffer"]
    assert "> const shelves: Buffer[] = [];" in run.stdout
    assert "Buffer[]" not in (tmp_path / "run.json").read_text()
    again = cli("judge", "run.json").stdout
    assert "created in    openShop (src/shop.ts:3)" in again and "shelves[2] > buffer" in again


def test_a_map_cannot_have_a_file_outside_the_project_shown(cli, site, tmp_path):
    (tmp_path / "private.ts").write_text("secret\n" * 9)
    folder = site("".join(piece[0] for piece in PIECES) + "\n//# sourceMappingURL=main.js.map")
    (folder / "main.js.map").write_text(
        source_map(sources=["../private.ts", str(tmp_path / "private.ts")]))
    run = cli("run", "--page", ".", "--cycles", 8, cwd=folder)
    assert run.leaks == {"buffers": 1} and "secret" not in json.dumps(run.result), run


def test_a_broken_map_leaves_the_scripts_own_lines(page):
    run = page("""
        const gl = context();
        loop(() => gl.createBuffer());
        //# sourceMappingURL=data:application/json,{%22mappings%22:%22!%22}
    """)
    assert own_places(run.findings[0])[0] == "(anonymous) site/main.js:2", run


def test_a_texture_has_its_files_name_and_a_picture(page, site, tmp_path):
    (site("") / "red <b>.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="4">'
        '<rect width="8" height="4" fill="red"/></svg>')
    run = page("""
        const gl = context(), image = Object.assign(new Image(), {src: "red <b>.svg"});
        await image.decode();
        loop(() => {
            gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
            gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, 8, 4);
            gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, gl.RGBA, gl.UNSIGNED_BYTE, image);
        });
    """, "--html", "report.html")
    assert (run.findings[0]["what"], run.findings[0]["label"]) == (
        "8x4 RGBA8 texture", "red <b>.svg"), run
    assert run.findings[0]["picture"]
    assert "red <b>" not in (tmp_path / "report.html").read_text()


def test_ignore_matches_a_function_of_the_page(page):
    run = page("""
        const gl = context();
        const cacheGlyph = () => texture(gl);
        loop(() => { cacheGlyph(); gl.createBuffer(); });
    """, "--ignore", "cacheGlyph")
    assert run.leaks == {"buffers": 1}, run
