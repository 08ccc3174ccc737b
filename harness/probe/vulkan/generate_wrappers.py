"""Writes the layer's wrappers from the Vulkan registry.

usage: generate_wrappers.py VK_XML HEADER SOURCE
"""
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from registry import Command, Registry

BY_HAND = {"vkCreateInstance", "vkCreateDevice", "vkDestroyInstance", "vkDestroyDevice",
           "vkGetInstanceProcAddr", "vkGetDeviceProcAddr"}
# Of a batch of these, each entry that is not null was made, whatever the result.
MADE_ONE_BY_ONE = {"VkPipeline", "VkShaderEXT"}


@dataclass
class Rule:
    before: str = ""
    after: str = ""
    is_for_pictures: bool = False


def each(count: str, statement: str) -> str:
    return f"for (uint32_t i = 0; i < {count}; i++) {statement}"


def on_success(statement: str) -> str:
    return f"if (result == VK_SUCCESS) {statement}"


def bind(kind: str) -> dict[str, Rule]:
    start, name = f"record_bound(chain, TYPE_Vk{kind}, &", kind.lower()
    return {
        f"vkBind{kind}Memory": Rule(after=on_success(f"{start}{name}, memory, memoryOffset);")),
        f"vkBind{kind}Memory2": Rule(after=on_success(each(
            "bindInfoCount",
            f"{start}pBindInfos[i].{name}, pBindInfos[i].memory, pBindInfos[i].memoryOffset);"))),
    }


def mapping(source: str) -> Rule:
    return Rule(f"upload_forget_mapping(chain, {source}memory);", on_success(
        f"upload_note_mapped(chain, {source}memory, {source}offset, {source}size, *ppData);"), True)


def unmapping(source: str) -> Rule:
    return Rule(f"upload_forget_mapping(chain, {source}memory);",
                f"upload_note_unmapped(chain, {source}memory);", True)


def copying(source: str) -> Rule:
    return Rule(each(f"{source}regionCount", f"upload_note_copy(chain, {source}srcBuffer,"
                     f" {source}dstImage, UPLOAD_REGION({source}pRegions[i]));"), "", True)


# What cannot be told from a command's name and parameters. Keyed without KHR, so that a rule holds
# before its command is part of the core, and after.
RULES = {
    **bind("Image"),
    **bind("Buffer"),
    "vkResetDescriptorPool": Rule("record_reset(chain, TYPE_VkDescriptorPool, &descriptorPool);"),
    "vkResetCommandPool": Rule("record_reset(chain, TYPE_VkCommandPool, &commandPool);"),
    "vkCreateSwapchain": Rule(
        "record_retired(chain, pCreateInfo->oldSwapchain);",
        on_success("record_created(chain, TYPE_VkSwapchainKHR, pSwapchain, 1, pCreateInfo);")),
    "vkCreateSharedSwapchains": Rule(
        each("swapchainCount", "record_retired(chain, pCreateInfos[i].oldSwapchain);"),
        on_success(each("swapchainCount", "record_created(chain, TYPE_VkSwapchainKHR,"
                                          " pSwapchains + i, 1, pCreateInfos + i);"))),
    "vkCreatePipelineBinaries": Rule(after=(
        "if (pBinaries->pPipelineBinaries) record_created(chain, TYPE_VkPipelineBinaryKHR,"
        " pBinaries->pPipelineBinaries, pBinaries->pipelineBinaryCount, NULL);")),
    "vkSetDebugUtilsObjectNameEXT": Rule(after=(
        "record_label(chain, pNameInfo->objectType, pNameInfo->objectHandle,"
        " pNameInfo->pObjectName);")),
    # The older extension has the same numbers for the core's types.
    "vkDebugMarkerSetObjectNameEXT": Rule(after=(
        "record_label(chain, (VkObjectType)pNameInfo->objectType, pNameInfo->object,"
        " pNameInfo->pObjectName);")),
    "vkQueuePresent": Rule(after="record_frame();"),
    "vkMapMemory": mapping(""),
    "vkMapMemory2": mapping("pMemoryMapInfo->"),
    "vkUnmapMemory": unmapping(""),
    "vkUnmapMemory2": unmapping("pMemoryUnmapInfo->"),
    "vkCmdCopyBufferToImage": copying(""),
    "vkCmdCopyBufferToImage2": copying("pCopyBufferToImageInfo->"),
    "vkQueueSubmit": Rule("upload_paint_pending(chain);", "", True),
    "vkQueueSubmit2": Rule("upload_paint_pending(chain);", "", True),
}


def find_rule(registry: Registry, command: Command) -> Rule | None:
    if rule := RULES.get(command.original.removesuffix("KHR")):
        return rule
    if ended := registry.ended_by(command):
        handles = f"{ended.name}, {ended.length}" if ended.length else f"&{ended.name}, 1"
        return Rule(f"record_destroyed(chain, TYPE_{ended.base}, {handles});")
    if not (made := registry.made_by(command)):
        return None
    info = next((p.name for p in command.parameters if re.fullmatch(r"p\w+Info", p.name)), "NULL")
    record = f"record_created(chain, TYPE_{made.base}, {made.name}, {made.length or 1}, {info});"
    if made.base not in MADE_ONE_BY_ONE:
        return Rule(after=on_success(record))
    # A deferred operation writes the handles later, on whichever thread.
    return Rule(after="if (result == VK_OPERATION_DEFERRED_KHR)"
                      ' record_unknown_extension("VK_KHR_deferred_host_operations");'
                      f" else {record}")


def render(command: Command, rule: Rule) -> str:
    declared = ", ".join(
        f"const void *{p.name}" if command.window_system and p.name == "pCreateInfo" else p.declared
        for p in command.parameters)
    call = f"next({', '.join(p.name for p in command.parameters)})"
    has_result = command.result != "void"
    return f"""
static {command.result} layer_{command.name}({declared})
{{
    struct chain *chain = chain_of({command.parameters[0].name});
    __typeof__(layer_{command.name}) *next = (void *)chain->next[COMMAND_{command.name}];
    if (!chain->scope || !probe_enter(CALLER))
        return {call};
    {rule.before}
    {f"{command.result} result = " * has_result}{call};
    {rule.after}
    probe_leave();
    return{" result" * has_result};
}}
"""


def describe(command: Command, rule: Rule) -> str:
    is_of_device = command.parameters[0].base not in {"VkInstance", "VkPhysicalDevice",
                                                      "VkInstanceCreateInfo"}
    return (f'    {{"{command.name}", (PFN_vkVoidFunction)layer_{command.name},'
            f" {int(is_of_device)}, {int(command.name in BY_HAND)},"
            f" {int(rule.is_for_pictures)}}},\n")


def main() -> None:
    registry = Registry(sys.argv[1])
    wrapped = [(command, rule) for command in registry.commands
               if (rule := Rule() if command.name in BY_HAND else find_rule(registry, command))]
    # An extension counts as unknown if it can make something that no wrapper records.
    blind = {command.extension for command in registry.commands
             if command.name.startswith("vkCreate") and not find_rule(registry, command)}
    extensions = sorted({extension.attrib["name"] for extension in registry.extensions} - blind)
    Path(sys.argv[2]).write_text("".join([
        "#pragma once\nenum {\n",
        *(f"    COMMAND_{command.name},\n" for command, _ in wrapped),
        "    COMMAND_COUNT\n};\n",
    ]))
    Path(sys.argv[3]).write_text("".join([
        '#include "probe/gate.h"\n#include "probe/vulkan/calls.h"\n#include <vulkan/vulkan.h>\n',
        *(render(command, rule) for command, rule in wrapped if command.name not in BY_HAND),
        "const struct command vulkan_commands[] = {\n",
        *(describe(command, rule) for command, rule in wrapped), "};\n",
        "const char *const vulkan_extensions[] = {\n",
        *(f'    "{name}",\n' for name in extensions), "};\n",
        f"const int vulkan_extension_count = {len(extensions)};\n",
    ]))


if __name__ == "__main__":
    main()
