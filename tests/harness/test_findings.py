"""What a finding names: the line, the label, the holder and the mistake."""
import base64
import os
import struct
import subprocess
import zlib

import pytest


def functions(stack):
    return [frame["function"] for frame in stack]


def source(frame):
    with open(frame["file"]) as file:
        return file.readlines()[frame["line"] - 1]


def only_finding(run):
    assert len(run.findings) == 1, run
    return run.findings[0]


@pytest.fixture
def explain(cli, program):
    return lambda variant, *options: cli("run", *options, *program("causes", variant, 12))


def test_texture_is_traced_to_its_upload(cli, gles):
    finding = only_finding(cli("run", *gles("texture")))
    assert (finding["metric"], finding["what"]) == ("textures", "256x128 RGBA8 texture")
    assert (finding["per_cycle"], finding["bytes_per_cycle"]) == (1, 131072)
    assert functions(finding["stack"]) == ["load_texture", "texture", "main"]
    assert "glTexImage2D" in source(finding["stack"][0])


def test_garbage_is_not_blamed(cli, gles):
    assert only_finding(cli("run", *gles("sawtooth-leak")))["what"] == "16x16 RGBA8 texture"


def test_framebuffer_that_holds_a_deleted_texture_is_named(cli, gles):
    finding = only_finding(cli("run", *gles("held")))
    (holder,) = finding["held_by"]
    assert holder["kind"] == "framebuffer" and "glGenFramebuffers" in source(holder["stack"][0])
    assert "deleted, but still attached" in finding["hint"]


@pytest.mark.parametrize("variant, holder", [
    ("held_by_vertex_array", "vertex array"), ("held_by_other_context", "context"),
    ("held_by_feedback", "transform feedback"), ("view", "texture"),
])
def test_gls_other_holders_are_named(cli, program, variant, holder):
    finding = only_finding(cli("run", *program("lifetimes", variant)))
    assert [link["kind"] for link in finding["held_by"]] == [holder]


def test_program_that_holds_a_deleted_shader_is_the_finding(cli, program):
    finding = only_finding(cli("run", *program("lifetimes", "held_by_program")))
    assert (finding["what"], finding["also"]) == ("program", ["1 x shader per cycle"])


@pytest.mark.parametrize("variant, hint", [
    ("no-context", "glDeleteTextures (main.c:39) is called with no current context"),
    ("wrong-delete", "glDeleteTextures (main.c:129) is given the name of the renderbuffer"),
    ("growing-buffer", "one buffer keeps growing"),
    ("image", "eglDestroyImage"),
])
def test_hint_comes_from_evidence(cli, gles, variant, hint):
    assert hint in only_finding(cli("run", *gles(variant)))["hint"]


def test_no_evidence_gives_no_hint(cli, gles):
    assert not only_finding(cli("run", *gles("texture"))).get("hint")


def test_delete_in_the_wrong_context_is_named(cli, program):
    hint = only_finding(cli("run", *program("lifetimes", "wrong_context")))["hint"]
    assert hint.startswith("glDeleteVertexArrays") and "another context" in hint


def test_heap_leak_is_traced(cli, gles, explain):
    finding = only_finding(cli("run", *gles("heap")))
    assert (finding["metric"], functions(finding["stack"])) == ("heap_bytes", ["heap", "main"])
    assert functions(explain("cpp_heap").findings[0]["stack"])[:2] == ["game::Level::load",
                                                                       "cpp_heap"]


def test_long_lived_holder_is_blamed_at_its_retain(explain):
    finding = only_finding(explain("registry"))
    assert [(link["kind"], link.get("label")) for link in finding["held_by"]] == [
        ("Registry", None), ("Sprite", "hero"), ("Texture", "hero.png")]
    assert "the registry's retain" in source(finding["held_by"][0]["retained_at"][0])


def test_retain_with_no_release_is_blamed(explain):
    finding = only_finding(explain("by_hand"))
    assert "the retain by hand" in source(finding["held_by"][0]["retained_at"][0])
    assert "has no release" in finding["hint"]


def test_objects_that_hold_each_other_are_one_finding(explain):
    assert "retain each other" in only_finding(explain("each_other"))["hint"]


def test_labels_come_from_gl(explain):
    run = explain("labelled")
    assert only_finding(run)["label"] == "a<b>&c\x1b[31m\ufffd"
    assert "\x1b" not in run.stdout
    assert only_finding(explain("debug_group"))["label"] == "shop"


def test_numbered_labels_make_one_finding(explain):
    finding = only_finding(explain("numbered_labels"))
    assert finding["per_cycle"] == 100


def test_costliest_cause_comes_first(explain):
    assert [finding["what"] for finding in explain("two_causes").findings] == [
        "512x512 RGBA8 texture", "8x8 RGBA8 texture"]


def test_leak_is_found_while_the_total_falls(explain):
    run = explain("beside_a_drain")
    assert run.samples("textures")[-1] < run.samples("textures")[0]
    assert run.leaks["textures"] == 1 and only_finding(run)["what"] == "8x8 RGBA8 texture"


def test_heap_leak_is_found_while_the_heap_shrinks(explain):
    run = explain("heap_beside_a_drain")
    assert run.samples("heap_bytes")[-1] < run.samples("heap_bytes")[0]
    assert functions(run.findings[0]["stack"])[0] == "game::Level::load", run


def test_full_heap_cache_is_no_leak(cli, program):
    assert cli("run", *program("causes", "heap_cache", 24)).status == 0


def test_container_that_doubles_for_ever_is_found(cli, program):
    run = cli("run", *program("causes", "doubling_vector", 24))
    assert run.leaks["heap_bytes"] == 200000, run
    assert "doubling_vector" in functions(only_finding(run)["stack"])


def test_buffer_that_doubles_for_ever_is_found(cli, program):
    run = cli("run", *program("causes", "doubling_buffer", 24))
    assert run.leaks["buffer_bytes"] == pytest.approx(10000, rel=0.1), run
    assert "ever larger steps" in only_finding(run)["decided_by"]


def test_exception_from_a_debug_callback_hides_nothing(explain):
    assert explain("throwing_callback").samples("textures") == list(range(1, 13))


def test_ignore_leaves_a_group_out_and_says_so(explain):
    run = explain("two_causes", "--ignore", "^shop$")
    assert only_finding(run)["what"] == "512x512 RGBA8 texture"
    assert run.rate("textures") == 1 and '"shop"' in run.result["ignored"][0]
    assert explain("two_causes", "--ignore", "two_causes").status == 0
    assert "matched nothing" in explain("two_causes", "--ignore", "libfoo").stdout


@pytest.mark.parametrize("variant, what, count", [
    ("resident", "512x512 RGBA8 texture", 1), ("high-peak", "1024x1024 RGBA8 texture", 0),
])
def test_regression_names_the_group_that_grew(cli, gles, variant, what, count):
    assert cli("update", "--name", "game", *gles("fixed")).status == 0
    finding = only_finding(cli("run", "--name", "game", *gles(variant)))
    assert (finding["what"], finding["count_change"]) == (what, count)


def test_thumbnail_shows_the_texture_and_disturbs_nothing(explain):
    plain, pictured = explain("labelled"), explain("labelled", "--html", "report.html")
    assert not only_finding(plain).get("picture")
    for metric in ("textures", "texture_bytes", "heap_bytes", "fds"):
        assert pictured.samples(metric) == plain.samples(metric)

    png = base64.b64decode(only_finding(pictured)["picture"])
    assert struct.unpack(">II", png[16:24]) == (128, 64)
    # Every filter leaves the first pixel of the first row as it is.
    assert zlib.decompressobj().decompress(png[png.index(b"IDAT") + 4:])[1:5] == b"\xff\0\0\xff"


@pytest.fixture
def traced(cli):
    def stack(game):
        run = cli("run", "--mark", "cycle done", "--", game, "texture", 8)
        return only_finding(run)["stack"]

    return stack


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_inlined_frames_are_shown(traced, compile_c, compiler):
    stack = traced(compile_c("game", "subjects/gles/main.c", "-O3", "-fno-optimize-sibling-calls",
                             "-lEGL", "-lGLESv2", compiler=compiler))
    assert functions(stack)[:2] == ["load_texture", "texture"]
    assert stack[0]["offset"] == stack[1]["offset"]
    assert "load_texture(256, 128)" in source(stack[1])


def test_stripped_binary_gives_offsets_until_its_debug_file_is_linked(traced, compile_c, tmp_path):
    game = compile_c("game", "subjects/gles/main.c", "-lEGL", "-lGLESv2")
    subprocess.run("objcopy --only-keep-debug game symbols && strip game", shell=True,
                   cwd=tmp_path, check=True)
    frame = traced(game)[0]
    assert (frame.get("function"), frame.get("file"), frame["module"]) == (None, None, "game")
    assert frame["offset"]

    subprocess.run(["objcopy", "--add-gnu-debuglink=symbols", "game"], cwd=tmp_path, check=True)
    frame = traced(game)[0]
    assert (frame["function"], os.path.basename(frame["file"])) == ("load_texture", "main.c")


@pytest.mark.parametrize("order", ["in_order", "shuffled"])
def test_one_stack_is_told_from_thousands_like_it(cli, program, order):
    run = cli("run", *program("stacks", order))
    (finding,) = run.findings
    digits = {"zero": "0", "one": "1"}
    spelt = "".join(digits.get(frame["function"], "") for frame in reversed(finding["stack"]))
    assert (spelt, finding["per_cycle"], finding["since_cycle"]) == (f"{0xA53:012b}", 1, 1), run
