"""Writes the tables of Vulkan's object types and image formats from the registry.

usage: generate_tables.py VK_XML HEADER SOURCE
"""
import sys
from pathlib import Path

from registry import Element, Registry

# Any other type counts as an extension object.
KINDS = {
    "TEXTURE": "Image",
    "BUFFER": "Buffer",
    "FRAMEBUFFER": "Framebuffer",
    "SHADER": "ShaderModule ShaderEXT",
    "SAMPLER": "Sampler",
    "QUERY": "QueryPool",
    "SYNC": "Fence Semaphore Event",
    "CONTEXT": "Device",
    "SURFACE": "SurfaceKHR SwapchainKHR",
    "DEVICE_MEMORY": "DeviceMemory",
    "VIEW": "ImageView BufferView",
    "PIPELINE": "Pipeline",
    "DESCRIPTOR_SET": "DescriptorSet",
    "COMMAND_BUFFER": "CommandBuffer",
    "INSTANCE": "Instance",
    "RENDER_PASS": "RenderPass",
    "SET_LAYOUT": "DescriptorSetLayout",
    "PIPELINE_LAYOUT": "PipelineLayout",
    "DESCRIPTOR_POOL": "DescriptorPool",
    "COMMAND_POOL": "CommandPool",
    "PIPELINE_CACHE": "PipelineCache",
    "UPDATE_TEMPLATE": "DescriptorUpdateTemplate",
    "YCBCR_CONVERSION": "SamplerYcbcrConversion",
    "PRIVATE_DATA_SLOT": "PrivateDataSlot",
    "ACCELERATION_STRUCTURE": "AccelerationStructureKHR AccelerationStructureNV",
    "DEFERRED_OPERATION": "DeferredOperationKHR",
    "VIDEO_SESSION": "VideoSessionKHR VideoSessionParametersKHR",
    "DEBUG_MESSENGER": "DebugUtilsMessengerEXT DebugReportCallbackEXT",
}


def type_rows(registry: Registry) -> list[str]:
    kinds = {f"Vk{name}": kind for kind, names in KINDS.items() for name in names.split()}
    destroyed = registry.destroyed()
    return [f'    {{"{name}", {registry.handles[name]}, KIND_{kinds.get(name, "EXTENSION")},'
            f" {int(name not in destroyed)}}},\n" for name in registry.created]


def planes_of(entry: Element, entries: dict[str, Element]) -> list[str]:
    planes = [f'{entries[plane.attrib["compatible"]].get("blockSize")},'
              f' {plane.get("widthDivisor")}, {plane.get("heightDivisor")}, 1'
              for plane in entry.iterfind("plane")]
    return planes or [f'{entry.get("blockSize")}, {entry.get("blockExtent", "1,1,1")}']


def format_rows(registry: Registry) -> list[str]:
    values = registry.format_values()
    entries = {entry.attrib["name"]: entry for entry in registry.root.iterfind("formats/format")}
    return [f'    {{{values[name]}, "{name.removeprefix("VK_FORMAT_")}",'
            f' {{{{{"}, {".join(planes_of(entries[name], entries))}}}}}}},\n'
            for name in sorted(entries.keys() & values.keys(), key=values.__getitem__)]


def main() -> None:
    registry = Registry(sys.argv[1])
    Path(sys.argv[2]).write_text("".join([
        "#pragma once\nenum vulkan_type_index {\n",
        *(f"    TYPE_{name},\n" for name in registry.created),
        "    VULKAN_TYPE_COUNT\n};\n",
    ]))
    formats = format_rows(registry)
    Path(sys.argv[3]).write_text("".join([
        '#include "ledger/vulkan/formats.h"\n#include "ledger/vulkan/vulkan.h"\n',
        "const struct vulkan_type vulkan_types[] = {\n", *type_rows(registry), "};\n",
        "const struct vulkan_format vulkan_formats[] = {\n", *formats, "};\n",
        f"const int vulkan_format_count = {len(formats)};\n",
    ]))


if __name__ == "__main__":
    main()
