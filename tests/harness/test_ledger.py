"""The ledger, against the specification's rules and against the driver's own answers."""
import subprocess

import pytest


def textures(count, size):
    return {"textures": count, "texture_bytes": size, "gpu_bytes": size}


def buffers(count, size):
    return {"buffers": count, "buffer_bytes": size, "gpu_bytes": size}


LEFT_BEHIND = {
    "mip_chain": textures(1, 5592404),
    "odd_mipmaps": textures(1, 239880),
    "limited_mipmaps": textures(1, 1024 + 256),
    "automatic_mipmaps": textures(1, 64 + 16 + 4),
    "cube": textures(1, 4194288),
    "array": textures(1, 218440),
    "row_array": textures(1, 40 + 20 + 10),
    "volume": textures(1, 37451),
    "multisample": {**textures(1, 1024), "renderbuffers": 1, "renderbuffer_bytes": 331776,
                    "gpu_bytes": 332800},
    "dxt1": textures(1, 43704),
    "astc": textures(1, 224448),
    "specified_again": {**textures(1, 4096 + 16), **buffers(1, 10), "gpu_bytes": 4122},
    "failed_calls": {**textures(1, 64), **buffers(1, 100), "gpu_bytes": 164},
    "texture_zero": {"texture_bytes": 64, "gpu_bytes": 64},
    "made_by_binding": {**textures(1, 64), **buffers(1, 100), "gpu_bytes": 164},
    "reused_name": {**textures(1, 64), "framebuffers": 1},
    "other_unit": textures(1, 64),
    "held_by_vertex_array": {**buffers(1, 100), "vertex_arrays": 1},
    "held_by_buffer_texture": {**buffers(1, 400), "textures": 1},
    "held_by_feedback": {**buffers(1, 400), "transform_feedbacks": 1},
    "held_by_program": {"programs": 1, "shaders": 1},
    "held_by_pipeline": {"programs": 1, "program_pipelines": 1},
    "held_by_other_context": textures(1, 64),
    "wrong_context": {"vertex_arrays": 1},
    "view": textures(2, 64 + 16 + 4),
    "image_sibling": textures(1, 1024),
    "destroyed_while_current": {},
    "surface": {"surfaces": 1, "syncs": 1},
    "terminated": {},
    "display_list": {**textures(1, 256), "display_lists": 1},
    "attribute_stack": textures(1, 256),
    "legacy_names": {"display_lists": 3, "programs": 1},
    "assembly_made_by_binding": {"programs": 1},
    "memory_objects": {"memory_objects": 2},
    "extension_objects": {"programs": 1, "extension_objects": 1},
    "stage_that_a_program_lacks": {"program_pipelines": 1},
    "multi_bind": textures(1, 64),
}


@pytest.mark.parametrize("variant", LEFT_BEHIND)
def test_each_cycle_leaves_what_the_specification_says(cli, program, variant):
    run = cli("run", *program("lifetimes", variant))
    assert run.result["verdict"] != "error", run
    leaks = run.leaks
    leaks.pop("rss_bytes", None)
    assert leaks == LEFT_BEHIND[variant]


def test_unknown_format_is_reported_and_not_counted_as_zero(cli, program):
    run = cli("run", *program("lifetimes", "unknown_format"))
    assert run.rate("texture_bytes") == 256, run
    assert "0x8757 is unknown" in run.stdout


# On a few other seeds Mesa 22 reads freed memory, with or without plateau.
@pytest.mark.parametrize("seed", range(1, 13))
def test_ledger_agrees_with_the_driver_after_random_calls(cli, build, seed):
    command = [build / "tests/programs/random_calls", str(seed), "60"]
    run = cli("run", "--", *command)
    assert run.result["cycles"] == 60, run
    for metric in ("textures", "texture_bytes", "buffers", "buffer_bytes", "renderbuffers",
                   "renderbuffer_bytes", "framebuffers"):
        assert run.samples(metric) == run.samples("driver_" + metric), metric
    assert max(run.samples("deleted_but_held")) > 0

    # The gauge is a hash of every answer that glGetError gave.
    bare = subprocess.run(command, capture_output=True, check=True)
    assert run.samples("errors")[-1] == int(bare.stdout)


def test_threads_with_their_own_contexts_lose_no_count(cli, program):
    run = cli("run", *program("behaviours", "loader_threads"))
    assert run.samples("textures") == [4 * cycle for cycle in range(1, 9)], run
    assert set(run.samples("contexts")) == {1}
    assert set(run.samples("threads")) == {1}
