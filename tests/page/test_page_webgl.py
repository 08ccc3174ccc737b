"""What a page's WebGL calls come to in the ledger, and that the page cannot tell."""
import pytest


def test_every_kind_of_object_is_counted_until_it_is_deleted(page):
    run = page("""
        const gl = context(), old = context("webgl");
        const arrays = old.getExtension("OES_vertex_array_object"), kept = [];
        const kinds = ["Texture", "Buffer", "Renderbuffer", "Framebuffer", "VertexArray", "Shader",
                       "Program", "Sampler", "Query", "TransformFeedback"];
        loop(() => {
            for (const kind of kinds) {
                kept.push(gl[`create${kind}`](gl.VERTEX_SHADER));
                const gone = gl[`create${kind}`](gl.VERTEX_SHADER);
                for (const object of [gone, gone, null])
                    gl[`delete${kind}`](object);
            }
            kept.push(gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0));
            gl.deleteSync(gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0));
            kept.push(arrays.createVertexArrayOES());
            arrays.deleteVertexArrayOES(arrays.createVertexArrayOES());
        });
    """)
    assert run.leaks == {
        "textures": 1, "buffers": 1, "renderbuffers": 1, "framebuffers": 1, "vertex_arrays": 2,
        "shaders": 1, "programs": 1, "samplers": 1, "queries": 1, "transform_feedbacks": 1,
        "syncs": 1}, run


# Each is done to a new texture, renderbuffer or buffer, in WebGL 2 (gl) or WebGL 1 (old).
SIZES = [
    ("gl.texImage2D(T, 0, gl.RGB, 8, 4, 0, gl.RGB, gl.UNSIGNED_SHORT_5_6_5, null)", 64),
    ("gl.texImage2D(T, 0, gl.LUMINANCE_ALPHA, 8, 4, 0, gl.LUMINANCE_ALPHA, BYTE, null)", 64),
    ("gl.texImage2D(T, 0, gl.RGBA16F, 8, 4, 0, gl.RGBA, gl.HALF_FLOAT, null)", 256),
    ("old.texImage2D(T, 0, gl.RGBA, 8, 4, 0, gl.RGBA, gl.FLOAT, null)", 512),
    ("old.texImage2D(T, 0, gl.RGBA, 8, 4, 0, gl.RGBA, half.HALF_FLOAT_OES, null)", 256),
    ("gl.texImage2D(T, 0, gl.RGBA, gl.RGBA, BYTE, new ImageData(10, 3))", 120),
    ("gl.texImage2D(T, 0, gl.RGBA, gl.RGBA, BYTE, canvas)", 20 * 5 * 4),
    ("gl.texImage2D(T, 0, gl.RGBA, gl.RGBA, BYTE, bitmap)", 20 * 5 * 4),
    ("gl.texImage2D(T, 0, gl.RGBA, gl.RGBA, BYTE, videoFrame)", 20 * 5 * 4),
    ("gl.texImage2D(T, 0, gl.RGBA, gl.RGBA, BYTE, scaledImage)", 20 * 5 * 4),
    ("gl.texImage2D(T, 0, gl.RGBA, gl.RGBA, BYTE, scaledSvg)", 7 * 9 * 4),
    ("gl.texImage2D(T, 0, gl.RGBA, 4, 2, 0, gl.RGBA, BYTE, canvas)", 32),
    ("gl.copyTexImage2D(T, 0, gl.RGBA, 0, 0, 4, 4, 0)", 64),
    ("gl.texStorage2D(T, 3, gl.RG8, 8, 8)", 2 * (64 + 16 + 4)),
    ("gl.texStorage2D(gl.TEXTURE_CUBE_MAP, 1, gl.R8, 4, 4)", 6 * 16),
    ("gl.texStorage3D(gl.TEXTURE_2D_ARRAY, 2, gl.R8, 4, 4, 3)", 3 * (16 + 4)),
    ("gl.texImage3D(gl.TEXTURE_3D, 0, gl.R32F, 2, 3, 4, 0, gl.RED, gl.FLOAT, null)", 96),
    ("gl.compressedTexImage2D(T, 0, s3tc.COMPRESSED_RGB_S3TC_DXT1_EXT, 8, 8, 0, bytes(32))", 32),
    ("rgba(gl, 4, 4); gl.generateMipmap(T)", 4 * (16 + 4 + 1)),
    ("rgba(gl, 4, 4); gl.texParameteri(T, gl.TEXTURE_MAX_LEVEL, 1); gl.generateMipmap(T)", 80),
    ("rgba(gl, 4, 4); rgba(gl, 2, 2); rgba(gl, 4, 4)", 64),
    ("gl.renderbufferStorageMultisample(gl.RENDERBUFFER, 4, gl.RGBA8, 4, 4)", 256),
    ("old.renderbufferStorage(gl.RENDERBUFFER, gl.DEPTH_STENCIL, 4, 4)", 64),
    ("gl.bufferData(B, 100, gl.STATIC_DRAW)", 100),
    ("gl.bufferData(B, new ArrayBuffer(30), gl.STATIC_DRAW)", 30),
    ("gl.bufferData(B, new Float32Array(10), gl.STATIC_DRAW, 4)", 24),
    ("gl.bufferData(B, new Float32Array(10), gl.STATIC_DRAW, 4, 2)", 8),
    # WebGL refuses these.
    ("rgba(old, 3, 5); old.generateMipmap(T)", 60),
    ("rgba(gl, 60000, 1)", 0),
    ("gl.texImage2D(T, 0, gl.RGBA, 8, 8, 0, gl.RGBA, BYTE, bytes(4))", 0),
    ("gl.texImage2D(T, 0, gl.RGBA16F, 8, 4, 0, gl.RGBA, BYTE, null)", 0),
    ("gl.texStorage2D(T, 1, gl.R8, 2, 2); rgba(gl, 4, 4)", 4),
    ("gl.bindTexture(T, null); rgba(gl, 4, 4)", 0),
    ("gl.bufferData(B, -1, gl.STATIC_DRAW)", 0),
    ("gl.bufferData(B, 8, gl.RGBA)", 0),
]


def test_storage_has_the_size_that_webgl_gives_it(page):
    cases = ",\n".join(f"() => {{ {call} }}" for call, _ in SIZES)
    run = page("""
        const gl = context(), old = context("webgl");
        const T = gl.TEXTURE_2D, B = gl.ARRAY_BUFFER, BYTE = gl.UNSIGNED_BYTE;
        old.getExtension("OES_texture_float");
        const half = old.getExtension("OES_texture_half_float");
        const s3tc = gl.getExtension("WEBGL_compressed_texture_s3tc");
        const bytes = (count) => new Uint8Array(count);
        const rgba = (gl, w, h) => gl.texImage2D(T, 0, gl.RGBA, w, h, 0, gl.RGBA, BYTE, null);
        const canvas = Object.assign(document.createElement("canvas"), {width: 20, height: 5});
        canvas.getContext("2d").fillRect(0, 0, 1, 1);
        const bitmap = await createImageBitmap(canvas);
        const videoFrame = new VideoFrame(canvas, {timestamp: 0});
        const scaledImage = Object.assign(new Image(7, 9), {src: canvas.toDataURL()});
        const scaledSvg = Object.assign(new Image(7, 9), {src:
            'data:image/svg+xml,<svg xmlns="http://www.w3.org/2000/svg" width="20" height="5"/>'});
        await Promise.all([scaledImage.decode(), scaledSvg.decode()]);
        for (const work of [%s]) {
            const made = [];
            for (const each of [gl, old]) {
                const make = (kind, target) => {
                    const object = each[`create${kind}`]();
                    each[`bind${kind}`](target, object);
                    made.push(() => each[`delete${kind}`](object));
                };
                const more = each === gl ? [gl.TEXTURE_3D, gl.TEXTURE_2D_ARRAY] : [];
                for (const target of [T, gl.TEXTURE_CUBE_MAP, ...more])
                    make("Texture", target);
                make("Buffer", B);
                make("Renderbuffer", gl.RENDERBUFFER);
            }
            work();
            await plateau.cycle();
            made.forEach((remove) => remove());
        }
    """ % cases, cycles=len(SIZES))
    assert list(zip((call for call, _ in SIZES), run.samples("gpu_bytes"))) == SIZES, run


def test_a_deleted_texture_lives_while_a_framebuffer_has_it(page):
    run = page("""
        const gl = context(), targets = [];
        loop(() => {
            const color = texture(gl), target = gl.createFramebuffer();
            gl.bindFramebuffer(gl.FRAMEBUFFER, target);
            gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, color, 0);
            gl.bindFramebuffer(gl.FRAMEBUFFER, null);
            gl.deleteTexture(color);
            targets.push(target);
        });
    """)
    assert run.leaks["texture_bytes"] == 64 * 64 * 4, run
    (finding,) = run.findings
    assert "still attached to the framebuffer" in finding["hint"]
    assert [holder["kind"].split("[")[0] for holder in finding["held_by"]] == [
        "framebuffer", "targets"]


def test_a_binding_that_webgl_refuses_changes_nothing(page):
    run = page("""
        const gl = context(), other = context(), foreign = texture(other, 2);
        const cube = gl.createTexture(), deleted = gl.createTexture();
        gl.bindTexture(gl.TEXTURE_CUBE_MAP, cube);
        gl.deleteTexture(deleted);
        loop(() => {
            const made = texture(gl, 1);
            for (const wrong of [foreign, cube, deleted])
                gl.bindTexture(gl.TEXTURE_2D, wrong);
            gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 8, 8, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
            gl.deleteTexture(made);
        });
    """)
    assert run.status == 0, run
    assert (set(run.samples("textures")), set(run.samples("gpu_bytes"))) == ({2}, {16})
    assert run.result["metrics"]["gpu_bytes"]["peak"] == 16 + 256


def test_a_context_from_another_frames_method_is_counted_once(page):
    run = page("""
        const other = document.body.appendChild(document.createElement("iframe")).contentWindow;
        const {getContext} = other.OffscreenCanvas.prototype;
        const gl = getContext.call(new OffscreenCanvas(1, 1), "webgl");
        loop(() => gl.createBuffer());
    """)
    assert (run.leaks, set(run.samples("contexts"))) == ({"buffers": 1}, {1}), run


def test_a_delete_in_another_context_is_named(page):
    run = page("""
        const gl = context(), other = context();
        loop(() => other.deleteTexture(texture(gl)));
    """)
    assert run.leaks["textures"] == 1, run
    assert "deleteTexture (main.js:2) is called in another context" in run.findings[0]["hint"]


def test_the_page_gets_its_errors_and_pixels_as_ever(page):
    run = page("""
        const gl = context(), check = (got, wanted) => {
            if (String(got) !== String(wanted))
                throw Error(`${got}, not ${wanted}`);
        };
        const errors = () => [gl.getError(), gl.getError(), gl.getError()].sort();
        check([gl.texImage2D.name, gl.texImage2D.length], "texImage2D,6");
        const prepare = Error.prepareStackTrace = () => "the page's own";
        Error.stackTraceLimit = 3;
        loop((cycle) => {
            gl.enable(0);
            const made = texture(gl, cycle + 1);
            check(errors(), [0, 0, gl.INVALID_ENUM]);
            gl.enable(0);
            gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, -1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
            gl.enable(0);
            check(errors(), [0, gl.INVALID_ENUM, gl.INVALID_VALUE]);
            check(gl.getParameter(gl.TEXTURE_BINDING_2D) === made, true);
            gl.deleteTexture(made);
            gl.clearColor(1, 0, 1, 1);
            gl.clear(gl.COLOR_BUFFER_BIT);
            const pixel = new Uint8Array(4);
            gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
            check([pixel, gl.getError()], "255,0,255,255,0");
            check([Error.prepareStackTrace === prepare, Error.stackTraceLimit], "true,3");
        });
    """, "--html", "report.html")
    assert run.status == 0, run


@pytest.mark.parametrize("ending", [
    "", 'gl.getExtension("WEBGL_lose_context").loseContext()', "console.log(gl)"])
def test_what_goes_with_its_context_is_no_leak(page, ending):
    run = page("""
        function visit() {
            const gl = context("webgl", document.createElement("canvas"));
            texture(gl);
            %s;
        }
        loop(visit);
    """ % ending, cycles=24)
    assert run.status == 0, run
    assert set(run.samples("contexts")) == set(run.samples("textures")) == {0}


def test_a_lost_context_counts_while_it_is_held(page):
    run = page("""
        const viewers = new Set();
        loop(() => {
            const gl = context();
            texture(gl);
            gl.getExtension("WEBGL_lose_context").loseContext();
            viewers.add(gl);
        });
    """)
    assert run.leaks == {"contexts": 1}, run
    assert run.findings[0]["held_by"][0]["kind"] == "viewers > context"


def test_more_contexts_than_chromium_allows_are_a_leak_and_no_loss(page):
    run = page("const all = []; loop(() => all.push(context(), context()));", cycles=None)
    assert (run.leaks, run.result["cycles"]) == ({"contexts": 2}, 24), run


def test_a_cycle_may_lose_and_restore_its_context(page):
    run = page("""
        const canvas = document.createElement("canvas"), gl = context("webgl2", canvas);
        const loss = gl.getExtension("WEBGL_lose_context");
        canvas.addEventListener("webglcontextlost", (event) => {
            event.preventDefault();
            setTimeout(() => loss.restoreContext());
        });
        let earlier = null;
        loop(() => new Promise((resolve) => {
            canvas.addEventListener("webglcontextrestored", () => {
                gl.deleteTexture(earlier);
                resolve(earlier = texture(gl));
            }, {once: true});
            loss.loseContext();
            gl.createBuffer();
        }));
    """)
    assert run.status == 0, run
    assert [set(run.samples(name)) for name in ("contexts", "textures", "buffers")] == [
        {1}, {1}, {0}]


def test_a_finalizer_that_deletes_is_given_its_chance(page):
    run = page("""
        const gl = context(), registry = new FinalizationRegistry((made) => gl.deleteTexture(made));
        loop(() => registry.register({}, texture(gl)));
    """, cycles=None)
    assert (run.status, run.result["cycles"]) == (0, 24), run


def test_being_watched_adds_nothing_to_the_scripts_heap(page):
    run = page("""
        loop(async (cycle) => {
            const gl = context();
            for (let i = 0; i < 2000; i++)
                gl.createBuffer();
            const code = `/* ${String(cycle).repeat(200000)} */ gl.createTexture();`;
            new Function("gl", `${code}\\n//# sourceURL=made-${cycle}.js`)(gl);
            console.log(new Uint8Array(1 << 20), code);
            await new Promise((resolve) => Object.assign(
                new Worker(URL.createObjectURL(new Blob(["postMessage(0); close();"]))),
                {onmessage: resolve}));
        });
    """, cycles=24)
    assert run.status == 0, run


def test_the_scripts_heap_is_judged_and_the_browsers_own_figures_are_not(page):
    run = page("""
        const gl = context(), history = [];
        loop(() => history.push(new Uint8Array(1 << 20)));
    """, cycles=12)
    assert run.leaks == {"script_heap_bytes": pytest.approx(1 << 20, rel=0.1)}, run
    for name in "rss_bytes", "heap_bytes", "threads", "fds":
        assert run.result["metrics"][name]["verdict"] == "error"
    assert run.stdout.count("not measured") == 1
