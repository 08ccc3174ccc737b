"""The ways in which a page's cycles end, its screens, and the runs that cannot be judged."""
import socket

import pytest

SHOP = """
    const gl = context(), stock = [];
    window.shop = {open: () => stock.push(texture(gl)), close: () => gl.deleteTexture(stock.pop())};
"""


def test_a_line_on_the_console_ends_a_cycle_exactly(page):
    run = page("""
        const gl = context();
        for (let cycle = 0; ; cycle++) {
            console.info("opening %s", cycle % 2 ? "shop" : "map");
            texture(gl);
            const passing = texture(gl, 128);
            console.log("half way");
            gl.deleteTexture(passing);
            console.log("%ccycle", "color: red", cycle, "done");
        }
    """, "--mark", r"^cycle \d+ done$", "--open", r"opening (\w+)")
    assert run.samples("texture_bytes") == [64 * 64 * 4 * count for count in range(1, 9)], run
    assert {name: screen["visits"] for name, screen in run.result["screens"].items()} == {
        "map": 4, "shop": 4}


def test_contexts_are_collected_between_marked_lines(page):
    run = page("""
        for (;; await frame()) {
            texture(context());
            console.log("done");
        }
    """, "--mark", "done", cycles=24)
    assert run.status == 0, run


@pytest.mark.parametrize("where", ["site/scenario.js", "elsewhere.js"])
@pytest.mark.parametrize("closing, leaks", [("shop.close()", set()), ("", {"textures"})])
def test_a_scenario_works_an_unchanged_page(page, site, tmp_path, where, closing, leaks):
    site("")
    (tmp_path / where).write_text(
        "let isReady; export const setup = async () => isReady = true;\n"
        f"export default async () => {{ if (isReady) shop.open(); await frame(); {closing} }};")
    run = page(SHOP, "--scenario", where)
    assert (run.status, set(run.leaks) & {"textures"}) == (len(leaks), leaks), run


def test_a_scenarios_cycle_includes_the_frame_that_the_page_waits_for(page, tmp_path):
    (tmp_path / "scenario.js").write_text(
        "export default () => { shop.open(); requestAnimationFrame(shop.close); };")
    run = page(SHOP, "--scenario", "scenario.js")
    assert (run.status, set(run.samples("textures"))) == (0, {0}), run


def test_a_scenario_works_a_page_on_a_server(cli, site, serve, tmp_path):
    port = serve(site(SHOP + "export const visit = shop.open;"))
    (tmp_path / "visit.js").write_text('export {visit as default} from "/main.js";')
    run = cli("run", "--page", f"http://127.0.0.1:{port}", "--scenario", "visit.js", "--cycles", 8)
    assert run.leaks["textures"] == 1, run
    assert run.findings[0]["held_by"][0]["kind"].startswith("stock[")


@pytest.mark.parametrize("scenario, cause", [
    ("export default () => {};", "does not reach a screen"),
    ("export const visit = () => {};", "default export must be a function"),
    ("export default () => shop.enter();", "shop.enter is not a function"),
    ("export default (", "SyntaxError"),
])
def test_a_scenario_that_does_nothing_is_no_pass(page, tmp_path, scenario, cause):
    (tmp_path / "scenario.js").write_text(scenario)
    run = page(SHOP, "--scenario", "scenario.js")
    assert run.status == 3 and cause in run.result["error"], run


def test_a_screen_that_leaves_something_behind_names_its_holder(page):
    run = page("""
        const gl = context(), cache = {};
        loop((cycle) => {
            plateau.open(cycle % 2 ? "shop" : "map");
            if (cycle % 2)
                cache.shelves ??= texture(gl);
            gl.deleteTexture(texture(gl, 128));
        });
    """, "--budget", "retained_bytes=0")
    screens = run.result["screens"]
    assert (screens["shop"]["retained_bytes"], screens["map"]["retained_bytes"]) == (16384, 0), run
    assert run.findings[0]["held_by"][0]["kind"] == "cache.shelves > texture"


def test_a_suite_runs_until_it_closes_its_window(page):
    run = page("""
        const gl = context();
        for (const test of ["loads", "draws", "saves"]) {
            plateau.open(test);
            gl.deleteTexture(texture(gl));
            await plateau.cycle();
        }
        close();
    """, cycles=None)
    assert (run.status, run.result["one_pass"], len(run.result["screens"])) == (0, True, 3), run


def test_a_cache_that_fills_late_passes_by_going_on(page):
    run = page("""
        const gl = context(), cache = [];
        loop((cycle) => cache[cycle % 26] ??= texture(gl, 8));
    """, cycles=None)
    assert (run.status, run.result["cycles"]) == (0, 48), run


def test_what_the_page_handles_or_asks_does_not_stop_it(page):
    run = page("""
        const gl = context();
        loop(async () => {
            const late = Promise.reject(Error("handled in a later task"));
            await new Promise((resolve) => setTimeout(resolve, 5));
            await late.catch(() => {});
            await new Promise((resolve) => setTimeout(resolve, 5));
            alert("Sure?");
            console.error("half a pair: \\ud800");
            debugger;
            gl.deleteTexture(texture(gl));
        });
    """)
    assert run.status == 0, run


def test_a_page_may_load_again_as_it_starts(page):
    run = page("""
        const gl = context();
        texture(gl);
        loop((cycle) => {
            gl.flush();
            if (cycle === 1 && !location.search)
                return new Promise(() => location.search = "?again");
        });
    """)
    assert (run.status, set(run.samples("textures"))) == (0, {1}), run


LOSE = 'gl.getExtension("WEBGL_lose_context").loseContext()'


@pytest.mark.parametrize("work, cause", [
    ("if (cycle === 3) null.x", "the page threw TypeError: Cannot read properties of null"),
    ("if (cycle === 3) setTimeout(() => { throw 'up'; }); await frame()", "threw up (main.js:4)"),
    (f"if (cycle === 0) {LOSE}", "had lost its WebGL context"),
    (f"if (cycle === 7) {LOSE}", "lost its WebGL context in cycle 8"),
    ("if (cycle === 4) await new Promise(() => location.reload())", "loaded anew after cycle 4"),
    ("if (cycle === 4) close()", "closed after 4 of the 8 cycles"),
    ("plateau.cycle()", "await it"),
])
def test_a_page_that_goes_wrong_is_not_judged(page, work, cause):
    run = page("""
        const gl = context();
        console.log("started", 1);
        loop(async (cycle) => {
            %s;
            gl.deleteTexture(texture(gl));
        });
    """ % work)
    assert run.status == 3 and cause in run.result["error"], run
    assert "| started 1" in run.stdout


@pytest.mark.parametrize("script, cause", [
    ("loop(() => {});", "no WebGL call was seen"),
    ("context(); (await navigator.gpu.requestAdapter()).requestDevice();", "WebGPU"),
    ("await navigator.gpu.requestAdapter(); loop(() => {});", "WebGPU"),
])
def test_a_page_without_webgl_is_not_judged(page, script, cause):
    run = page(script)
    assert run.status == 3 and cause in run.result["error"].splitlines()[0], run


def test_a_page_that_falls_back_from_webgpu_is_judged(page):
    run = page("""
        await navigator.gpu.requestAdapter();
        const gl = context();
        loop(() => gl.deleteTexture(texture(gl)));
    """)
    assert run.status == 0 and "asked for WebGPU" in run.stdout, run


@pytest.mark.parametrize("script, cause, line", [
    ('import "./missing.js";', "no mark was seen", "404 (Not Found) http://plateau.localhost/miss"),
    ('console.log("busy"); for (;;);', "did not load within the timeout", "busy"),
])
def test_a_page_that_never_gets_going_times_out_with_its_lines(page, script, cause, line):
    run = page(script, "--timeout", 5)
    assert run.status == 3 and cause in run.result["error"] and line in run.stdout, run


def test_a_server_that_refuses_or_lacks_the_page_is_named(cli, serve, tmp_path):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        run = cli("run", "--page", f"http://127.0.0.1:{silent.getsockname()[1]}/")
    assert run.status == 3 and "did not load: net::ERR_CONNECTION_REFUSED" in run.stdout, run
    run = cli("run", "--page", f"http://127.0.0.1:{serve(tmp_path)}/missing.html")
    assert run.status == 3 and "status 404" in run.stdout, run
