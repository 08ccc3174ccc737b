"""Writes the probe's wrappers from the Khronos registry and the rules beside this script.

usage: wrappers.py GL_XML OUTPUT
"""
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import extension_rules
import gl_rules
from gl_rules import FIELDS, Rule
from window_rules import BEFORE, FUNCTIONS, TYPES

RULES = gl_rules.RULES + extension_rules.RULES
ROUTES = 6  # As in hooks.h, which the output asserts.
VENDOR = re.compile(r"(ARB|EXT|OES|KHR|NV|APPLE|ANGLE|IMG|AMD|OVR|ATI|INTEL|NVX|SGIX)$")
# These share a name with a core command, but have objects of their own.
UNRELATED = {"glVertexAttribPointerNV"}
EXT_DSA = "extensions/extension[@name='GL_EXT_direct_state_access']/require/command"

HEADER = f"""\
#include "probe/hooks.h"
#include "probe/gl/calls.h"
#include <GL/gl.h>
#include <GL/glext.h>
_Static_assert(ROUTES == {ROUTES}, "the generator and hooks.h disagree");
"""


@dataclass
class Wrapper:
    name: str
    result: str
    parameters: dict[str, str]  # Name -> type.
    before: str = ""
    after: str = ""
    only_if: str = ""


def type_of(element: ElementTree.Element) -> str:
    return "".join(element.itertext()).removesuffix(element.findtext("name", "")).strip()


def apply_rule(wrapper: Wrapper, rule: Rule, is_ext_dsa: bool) -> None:
    flags = set(rule.flags.split())
    fields = {"count": "1", "height": "1", "depth": "1"}
    for name, c_type in wrapper.parameters.items():
        if re.fullmatch(rule.subject, name):
            fields["subject"] = name
            flags.add("NAMED")
        elif re.fullmatch(rule.name, name) and re.search(r"GLuint \*", c_type):
            fields["names"] = name
        elif re.fullmatch(rule.name, name):
            fields["name"] = f"(uintptr_t){name}"
        elif name in FIELDS:
            fields[FIELDS[name]] = name
    fields.update(rule.fields)
    if "texunit" in wrapper.parameters:
        flags.add("UNIT")
    if "first" in wrapper.parameters:
        flags.add("MULTI")
    if is_ext_dsa and fields.get("subject") == rule.kind.lower():
        flags.add("CREATES")

    flag_text = " | ".join(f"ENTRY_{flag}" for flag in sorted(flags)) or "0"
    field_text = "".join(f", .{field} = {value}" for field, value in fields.items())
    wrapper.only_if = rule.only_if
    wrapper.before = "" if "INFALLIBLE" in flags else "record_prepare();"
    wrapper.after = (f'static const struct entry_point entry = {{"{wrapper.name}", OP_{rule.op},'
                     f" KIND_{rule.kind}, {flag_text}, {rule.space}}};\n"
                     f"    record_call(&(struct gl_call){{.entry = &entry{field_text}}});")


def gl_wrappers(registry: ElementTree.Element) -> Iterator[Wrapper]:
    ext_dsa = {command.get("name") for command in registry.iterfind(EXT_DSA)}
    unused = {rule.pattern for rule in RULES}
    for command in registry.iterfind("commands/command"):
        name = command.findtext("proto/name", "")
        stem = VENDOR.sub("", name.removeprefix("gl"))
        rule = next((rule for rule in RULES if re.fullmatch(rule.pattern, stem)), None)
        if rule and name not in UNRELATED:
            unused.discard(rule.pattern)
            # The registry calls the same parameter param in some commands and params in others.
            parameters = {p.findtext("name", "").replace("params", "param"): type_of(p)
                          for p in command.iterfind("param")}
            wrapper = Wrapper(name, type_of(command[0]), parameters)
            apply_rule(wrapper, rule, name in ext_dsa)
            yield wrapper
    if unused:
        sys.exit(f"no command in the registry matches {sorted(unused)}")


def window_wrappers() -> Iterator[Wrapper]:
    for names, result, parameters, after in FUNCTIONS:
        for name in names.split():
            yield Wrapper(name, TYPES[result], {p[2:]: TYPES[p[0]] for p in parameters.split()},
                          BEFORE.get(names, ""), after)


def render(wrapper: Wrapper, index: int) -> str:
    declared = [f"{c_type} {name}" for name, c_type in wrapper.parameters.items()]
    signature = ", ".join(declared) or "void"
    arguments = list(wrapper.parameters)
    has_result = wrapper.result != "void"
    call = f"real({', '.join(arguments)})"
    skip = f"!({wrapper.only_if}) || " if wrapper.only_if else ""
    shared = ", ".join([*declared, "struct route *route", "struct caller caller"])
    text = f"""
__attribute__((noinline)) static {wrapper.result} call_{wrapper.name}({shared})
{{
    {wrapper.result} (*real)({signature}) = route->real;
    if (!real && !(real = hook_resolve(&hooks[{index}])))
        return{" 0" * has_result};
    if ({skip}route->passive || !probe_enter(caller))
        return {call};
    {wrapper.before}
    bool foreign = route->foreign;
    unsigned calls = foreign ? probe_step_out() : 0;
    {f"{wrapper.result} result = " * has_result}{call};
    if (foreign && !probe_step_back(calls, caller))
        return{" result" * has_result};
    {wrapper.after}
    probe_leave();
    return{" result" * has_result};
}}
"""
    for route in range(ROUTES):
        passed = ", ".join([*arguments, f"&routes[{index}][{route}]", "CALLER"])
        text += (f"static {wrapper.result} {wrapper.name}_{route}({signature})"
                 f" {{ return call_{wrapper.name}({passed}); }}\n")
    # Under another name in C, since gl.h declares some of them with types of its own.
    return text + (f"EXPORT __typeof__({wrapper.name}_0) export_{wrapper.name}"
                   f' __asm__("{wrapper.name}") __attribute__((alias("{wrapper.name}_0")));\n')


def main() -> None:
    registry = ElementTree.parse(sys.argv[1]).getroot()
    wrappers = sorted([*gl_wrappers(registry), *window_wrappers()], key=lambda w: w.name)
    rows = [f'    {{"{w.name}", {{{", ".join(f"{w.name}_{r}" for r in range(ROUTES))}}}}},\n'
            for w in wrappers]
    Path(sys.argv[2]).write_text("".join([
        HEADER,
        f"const int hook_count = {len(wrappers)};\n",
        f"struct route routes[{len(wrappers)}][ROUTES];\n",
        *(render(wrapper, index) for index, wrapper in enumerate(wrappers)),
        "const struct hook hooks[] = {\n", *rows, "};\n",
    ]))


if __name__ == "__main__":
    main()
