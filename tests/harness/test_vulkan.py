"""Vulkan programs, through the layer, on lavapipe. test_subjects.py has their usual leaks."""
import base64
import io
import json
import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

VALIDATION = "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation"
VALIDATION_MANIFEST = "/usr/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json"
LEFT_BEHIND = {
    "rare_types": dict.fromkeys([
        "vulkan_instances", "render_passes", "descriptor_set_layouts", "command_pools",
        "descriptor_pools", "pipeline_layouts", "pipeline_caches", "syncs", "private_data_slots",
        "update_templates", "debug_messengers"], 1),
    "rare_types_fixed": {},
    # Levels of 5x5, 3x3 and 1x1 blocks of 8 bytes, on six faces.
    "compressed_cube": {"textures": 1, "texture_bytes": 1680, "gpu_bytes": 1680},
    "left_in_device": {"memory_allocations": 1, "device_memory_bytes": 4096},
    "memory_freed_first": {"buffers": 1, "buffer_bytes": 1000, "gpu_bytes": 1000},
    "whole_pool": {"command_pools": 1, "command_buffers": 2},
    "places_used_again": {},
    "picture_fixed": {},
    "own_layers": {"samplers": 1},
}


@pytest.fixture
def lifetimes(cli, program):
    return lambda variant, *options, cycles=8: cli(
        "run", *options, *program("vulkan_lifetimes", variant, cycles))


@pytest.fixture
def raw(build):
    return lambda variant: ["--xvfb", "--mark", "cycle done", "--",
                            build / "tests/subjects/vk-raw", variant, 12]


def source_of(frames):
    return [Path(frame["file"]).read_text().splitlines()[frame["line"] - 1] for frame in frames]


@pytest.mark.parametrize("variant", LEFT_BEHIND)
def test_each_cycle_leaves_what_the_specification_says(lifetimes, variant):
    run = lifetimes(variant)
    assert run.status == bool(LEFT_BEHIND[variant]), run
    assert {name: rate for name, rate in run.leaks.items()
            if name not in {"rss_bytes", "heap_bytes"}} == LEFT_BEHIND[variant]


@pytest.mark.parametrize("variant, hint, call", [
    ("image-memory", "VkImage that lay in it is destroyed", "vkDestroyImage"),
    ("swapchain", "passed as oldSwapchain", None),
    ("command-reset", "vkResetCommandPool (main.c:", "command_reset"),
    ("command-buffers", "last as long as their pool", None),
    ("descriptor-sets", "call vkFreeDescriptorSets", None),
    ("device", "the VkDevice is never destroyed", None),
])
def test_hint_names_the_mistake(cli, raw, variant, hint, call):
    finding = cli("run", *raw(variant)).findings[0]
    assert hint in finding["hint"]
    assert call is None or call in source_of(finding["hint_at"])[0]


@pytest.mark.parametrize("variant", ["memory", "image", "view"])
def test_no_hint_is_given_without_evidence(cli, raw, variant):
    assert not cli("run", *raw(variant)).findings[0].get("hint")


def test_image_with_its_view_and_memory_is_one_finding_of_the_images_size(cli, raw):
    (finding,) = cli("run", *raw("cache")).findings
    assert finding["what"] == "256x128 R8G8B8A8_UNORM VkImage"
    assert finding["bytes_per_cycle"] == 131072 and len(finding["also"]) == 2


@pytest.mark.parametrize("variant, what, hint", [
    ("left_in_device", "4.0 KiB VkDeviceMemory", "when its device is destroyed"),
    ("whole_pool", "VkCommandPool", "the VkCommandPool is never destroyed"),
])
def test_finding_is_about_what_should_have_been_destroyed(lifetimes, variant, what, hint):
    finding = lifetimes(variant).findings[0]
    assert finding["what"] == what and hint in finding["hint"]


def test_place_that_a_sub_allocator_never_gets_back_has_its_line(lifetimes):
    run = lifetimes("places_lost", cycles=24)
    assert list(run.leaks) == ["rss_bytes"], run
    (finding,) = run.findings
    assert finding["bytes_per_cycle"] == 1 << 20
    assert "vkCreateBuffer" in source_of(finding["stack"])[0]
    assert "vkDestroyBuffer" in source_of(finding["hint_at"])[0]
    assert lifetimes("places_used_again", cycles=24).findings == []


@pytest.mark.parametrize("variant, status", [("pool_reset_when_full", 0), ("pool_never_reset", 1)])
def test_run_goes_on_until_a_pool_would_be_reset(cli, build, variant, status):
    run = cli("run", "--xvfb", "--mark-frames", 1, "--", build / "tests/programs/vulkan_window",
              variant)
    assert run.status == status and run.result["cycles"] > 96, run


@pytest.mark.parametrize("variant, label", [("picture_mapped", None),
                                            ("picture_unmapped", "flag.png")])
def test_finding_has_the_label_and_the_uploaded_picture(lifetimes, variant, label):
    (finding,) = lifetimes(variant, "--html", "report.html").findings
    assert finding.get("label") == label
    picture = Image.open(io.BytesIO(base64.b64decode(finding["picture"]))).convert("RGB")
    assert picture.size == (128, 64)
    assert {picture.getpixel((x, y)) for x in (0, 63) for y in (0, 63)} == {(255, 0, 0)}
    assert {picture.getpixel((x, y)) for x in (64, 127) for y in (0, 63)} == {(0, 0, 255)}


def test_screen_is_charged_for_its_image_and_not_for_the_memory_too(lifetimes):
    screens = lifetimes("screens", cycles=12).result["screens"]
    assert {name: screen["retained_bytes"] for name, screen in screens.items()} == {
        "shop": 64 * 64 * 4, "map": 0}


def test_extension_that_the_registry_lacks_is_reported(lifetimes, tmp_path):
    # Any layer can be said to bring an extension.
    layer = json.loads(Path(VALIDATION_MANIFEST).read_text())
    layer["layer"]["device_extensions"] = [{"name": "VK_EXT_of_the_future", "spec_version": "1"}]
    (tmp_path / "layer.json").write_text(json.dumps(layer))
    run = lifetimes("new_extension", "--env", VALIDATION, "--env", f"VK_LAYER_PATH={tmp_path}")
    assert "Vulkan extensions, if they have any: VK_EXT_of_the_future." in run.stdout, run
    assert "Vulkan extensions" not in lifetimes("rare_types_fixed").stdout


def test_script_gets_its_line(cli, root):
    run = cli("run", "--mark", "cycle done", "--", "/usr/bin/python3",
              root / "tests/programs/scripts/vulkan.py")
    assert run.leaks["samplers"] == 1, run
    own = [frame for frame in run.findings[0]["stack"] if not frame.get("library")]
    assert "vkCreateSampler" in source_of(own)[1]


def test_program_that_uses_both_apis_is_counted_in_both(cli, program):
    run = cli("run", *program("vulkan_both", "both"))
    assert (run.rate("textures"), run.rate("gpu_bytes")) == (2, 4096 + 1024), run
    assert [finding["what"] for finding in run.findings] == [
        "32x32 R8G8B8A8_UNORM VkImage", "16x16 RGBA8 texture"]


@pytest.mark.parametrize("layers", ["", "~all~"])
def test_gl_on_zink_is_counted_once(cli, gles, layers):
    run = cli("run", "--env", "GALLIUM_DRIVER=zink", "--env", f"VK_LOADER_LAYERS_DISABLE={layers}",
              *gles("texture", 12))
    assert run.result["renderer"] == "zink" and run.rate("textures") == 1, run
    assert "device_memory_bytes" not in run.result["metrics"]


def test_device_without_the_layer_is_not_judged_even_beside_gl(cli, program, lifetimes):
    disabled = cli("run", "--env", "VK_LOADER_LAYERS_DISABLE=~all~",
                   *program("vulkan_both", "both"))
    for run in disabled, lifetimes("cleared_environment"):
        assert run.status == 3 and "without plateau's layer" in run.result["error"], run


def test_layer_arrives_from_a_folder_with_separators_in_its_name(build, tmp_path, program):
    folder = tmp_path / "my tools:1"
    shutil.copytree(build / "vulkan", folder / "vulkan")
    for name in "plateau", "plateau-keeper", "libplateau-probe.so":
        shutil.copy(build / name, folder)
    arguments = map(str, program("vulkan_lifetimes", "own_layers"))
    run = subprocess.run([folder / "plateau", "run", *arguments], capture_output=True, text=True)
    assert run.returncode == 1 and "VkSampler" in run.stdout, run.stdout


def test_driver_is_lavapipe_unless_the_workload_or_gpu_says_otherwise(cli, program, tmp_path):
    arguments = program("vulkan_lifetimes", "picture_fixed")
    shell = {"VK_ICD_FILENAMES": "/nonexistent/vendor_icd.json"}
    assert cli("run", *arguments, env=shell).result["renderer"] == "llvmpipe"
    assert "error -9 from vkCreateInstance" in cli("run", "--gpu", *arguments, env=shell).stdout

    (manifest,) = Path("/usr/share/vulkan/icd.d").glob("lvp*")
    shutil.copy(manifest, tmp_path / "mine.json")
    assert cli("run", "--env", f"VK_DRIVER_FILES={tmp_path}/mine.json", *arguments).status == 0


def test_nothing_of_plateau_needs_a_vulkan_loader(build):
    for name in "plateau", "libplateau-probe.so":
        needed = subprocess.check_output(["readelf", "--dynamic", build / name], text=True)
        assert "libc.so" in needed and "vulkan" not in needed


@pytest.mark.parametrize("variant", ["rare_types_fixed", "picture_fixed"])
def test_clean_program_stays_clean_under_validation(cli, build, tmp_path, variant):
    def validate(variant):
        run = cli("run", "--html", "report.html", "--env", VALIDATION, "--mark", "done", "--", "sh",
                  "-c", '"$@" 2>&1 | tee log', "sh", build / "tests/programs/vulkan_lifetimes",
                  variant, 8)
        assert run.result["cycles"] == 8, run
        return (tmp_path / "log").read_text()

    assert "Validation" not in validate(variant)
    assert "Validation Error" in validate("memory_freed_first")


@pytest.mark.parametrize("seed", range(1, 7))
def test_ledger_agrees_with_the_program_and_validation_after_random_calls(cli, build, tmp_path,
                                                                          seed):
    (tmp_path / "vk_layer_settings.txt").write_text(
        "khronos_validation.duplicate_message_limit = 0\n")
    run = cli("run", "--env", VALIDATION, "--", "sh", "-c", '"$@" > log', "sh",
              build / "tests/programs/vulkan_random_calls", seed, 30)
    assert run.result["cycles"] == 30, run
    names = [name.removeprefix("own_") for name in run.result["metrics"] if name.startswith("own_")]
    assert len(names) == 13
    for name in names:
        assert run.samples(name) == run.samples(f"own_{name}"), name

    left = Counter(re.findall(r"For VkDevice \S+ (Vk\w+) \S+ has not been destroyed",
                              (tmp_path / "log").read_text()))
    for name, vulkan_type in {"textures": "VkImage", "views": "VkImageView", "syncs": "VkFence",
                              "memory_allocations": "VkDeviceMemory", "buffers": "VkBuffer",
                              "descriptor_sets": "VkDescriptorSet"}.items():
        assert run.samples(name)[-1] == left[vulkan_type], name


@pytest.mark.parametrize("variant, leaks", [("click", None), ("click_leaks", 1)])
def test_program_can_be_driven(cli, build, variant, leaks):
    run = cli("run", "--xvfb", "--cycles", 8, "--drive", "xdotool mousemove 20 20 click 1", "--",
              build / "tests/programs/vulkan_window", variant)
    assert (run.status, run.leaks.get("textures")) == (bool(leaks), leaks), run


def test_presents_are_marks(cli):
    run = cli("run", "--xvfb", "--mark-frames", 5, "--", "vkcube", "--c", 42)
    assert "exited after 8 of the 24 cycles" in run.result["error"], run
    assert cli("run", "--xvfb", "--mark-frames", 5, "--", "vkcube").status == 0


def test_baseline_of_another_driver_forgives_other_blocks_but_not_more_images(cli, build, tmp_path):
    def judge(command):
        return cli(command, "--name", "game", "--mark", "cycle done", "--",
                   build / "tests/subjects/vk-raw", "resident", 8)

    assert judge("update").status == 0
    path = tmp_path / "baselines/game.json"
    stored = json.loads(path.read_text())
    (here,) = stored["environments"]
    figures = stored["environments"][here]["device_memory_bytes"]
    figures.update(level=figures["level"] // 2, peak=figures["peak"] // 2)
    path.write_text(json.dumps(stored))
    assert judge("run").result["metrics"]["device_memory_bytes"]["verdict"] == "regression"

    stored["environments"] = {here.replace("Mesa", "Other"): stored["environments"][here]}
    path.write_text(json.dumps(stored))
    assert judge("run").status == 0
    stored["metrics"]["textures"]["level"] -= 1
    path.write_text(json.dumps(stored))
    assert judge("run").result["verdict"] == "regression"


def test_every_command_in_the_registry_that_makes_or_ends_an_object_is_wrapped(build):
    options = json.loads((build / "meson-info/intro-buildoptions.json").read_text())
    registry = next(option["value"] for option in options if option["name"] == "vk_registry")
    wanted = {command.get("name")
              for owner in ElementTree.parse(registry).iterfind(".//require/..")
              if owner.get("platform", "xcb") in {"xcb", "xlib", "wayland"}
              and "vulkan" in owner.get("supported", owner.get("api")).split(",")
              for command in owner.iterfind("require/command")
              if re.match("vk(Create|Allocate|Register|Destroy|Free)", command.get("name"))}
    wrapped = re.findall(r"COMMAND_(\w+)",
                         (build / "harness/probe/vulkan/vulkan_commands.h").read_text())
    assert {"vkCreateRenderPass2KHR", "vkRegisterDeviceEventEXT"} <= wanted <= set(wrapped)
