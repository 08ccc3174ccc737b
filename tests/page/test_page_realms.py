"""Workers and frames, whose contexts count with the page's."""
import pytest

WORKER = """
    importScripts("helpers.js");
    const gl = context(), sprites = [];
    onmessage = () => postMessage(sprites.push(texture(gl)));
"""
FRAME = """
    const gl = context(), sprites = [];
    onmessage = () => parent.postMessage(sprites.push(texture(gl)), "*");
"""
OPEN = {
    "worker": """
        function open() {
            const worker = new Worker("worker.js");
            return {close: () => worker.terminate(), ask: () => new Promise((resolve) => {
                worker.onmessage = resolve;
                worker.postMessage(0);
            })};
        }
    """,
    "frame": """
        async function open() {
            const element = Object.assign(document.createElement("iframe"), {src: "%s"});
            await new Promise((resolve) => document.body.appendChild(element).onload = resolve);
            return {close: () => element.remove(), ask: () => new Promise((resolve) => {
                addEventListener("message", () => resolve(), {once: true});
                element.contentWindow.postMessage(0, "*");
            })};
        }
    """,
}


@pytest.fixture(params=["worker", "frame", "frame of another site"])
def with_realm(request, page, site, serve):
    def run(script, **options):
        opener = OPEN[request.param.split()[0]]
        if request.param != "worker":
            other = f"http://127.0.0.1:{serve(site(''))}/" if "site" in request.param else ""
            opener %= f"{other}inner.html"
        return page(opener + script, worker=WORKER, inner=FRAME, **options)

    return run


def test_a_leak_in_there_has_its_line_and_holder(with_realm):
    run = with_realm("const realm = await open(); loop(realm.ask);")
    assert run.leaks["texture_bytes"] == 64 * 64 * 4, run
    (finding,) = run.findings
    assert finding["held_by"][0]["kind"].startswith("sprites[")
    assert "sprites.push(texture(gl))" in finding["stack"][1]["source"]
    assert not finding["stack"][1].get("library")


def test_closing_it_frees_its_objects(with_realm):
    run = with_realm("""
        loop(async () => {
            const realm = await open();
            await realm.ask();
            realm.close();
        });
    """, cycles=16)
    assert run.status == 0, run
    assert run.result["metrics"]["textures"]["level"] == 0
    assert run.result["metrics"]["textures"]["peak"] >= 1


def test_never_closing_it_leaks_its_context(with_realm):
    run = with_realm("const all = []; loop(async () => all[all.push(await open()) - 1].ask());")
    assert (run.leaks["contexts"], run.leaks["textures"]) == (1, 1), run


def test_a_worker_may_end_the_cycles_on_a_transferred_canvas(page):
    run = page("""
        const canvas = document.createElement("canvas").transferControlToOffscreen();
        new Worker("worker.js", {type: "module"}).postMessage(canvas, [canvas]);
    """, worker="""
        onmessage = async ({data}) => {
            for (const gl = data.getContext("webgl"); ; await plateau.cycle())
                gl.createBuffer();
        };
    """)
    assert run.leaks == {"buffers": 1}, run


def test_a_worker_that_never_yields_holds_nothing_up(page):
    run = page("""
        const gl = context();
        await new Promise((resolve) => new Worker("worker.js").onmessage = resolve);
        loop(() => gl.deleteTexture(texture(gl)));
    """, worker="""
        postMessage(0);
        const {buffer} = new WebAssembly.Memory({initial: 1, maximum: 1, shared: true});
        Atomics.wait(new Int32Array(buffer), 0, 0);
    """)
    assert run.status == 0, run


def test_every_other_kind_of_realm_is_watched_too(page):
    def serving(kind):
        return f"""
            const gl = new OffscreenCanvas(1, 1).getContext("webgl2");
            const channel = new BroadcastChannel("work");
            channel.onmessage = ({{data}}) => data && channel.postMessage(!gl.create{kind}());
            channel.postMessage(false);
        """

    run = page("""
        const channel = new BroadcastChannel("work");
        const hear = (count) => new Promise((done) => channel.onmessage = () => --count || done());
        const addFrame = (properties) =>
            document.body.appendChild(Object.assign(document.createElement("iframe"), properties));
        const ready = hear(4);
        window.kept = [new SharedWorker("shared.js"), new Worker("outer.js"), open("popup.html")];
        await navigator.serviceWorker.register("service.js");
        await ready;
        const blank = new (addFrame().contentWindow.OffscreenCanvas)(1, 1).getContext("webgl2");
        const boxed = addFrame({sandbox: "allow-scripts", srcdoc: `<script>
            const gl = new OffscreenCanvas(1, 1).getContext("webgl2");
            onmessage = () => parent.postMessage(!gl.createQuery(), "*"); </script>`});
        await new Promise((resolve) => boxed.onload = resolve);
        loop(async () => {
            blank.createProgram();
            boxed.contentWindow.postMessage(0, "*");
            await new Promise((resolve) => onmessage = resolve);
            channel.postMessage(true);
            await hear(4);
        });
    """, shared=serving("Buffer"), outer='self.inner = new Worker("nested.js");',
               nested=serving("Texture"), popup=serving("Sampler"), service=serving("Framebuffer"))
    assert run.leaks == dict.fromkeys(
        ["buffers", "textures", "samplers", "framebuffers", "programs", "queries"], 1), run
