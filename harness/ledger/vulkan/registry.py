"""What the generators need to know from vk.xml."""
import re
from dataclasses import dataclass
from xml.etree import ElementTree

Element = ElementTree.Element
WINDOW_SYSTEMS = {"xlib", "xlib_xrandr", "xcb", "wayland", "directfb"}
FIRST_EXTENSION_VALUE = 1_000_000_000


@dataclass
class Parameter:
    name: str
    base: str  # Its type without qualifiers.
    declared: str
    length: str


@dataclass
class Command:
    name: str
    original: str  # The name, unless that is an alias.
    result: str
    parameters: list[Parameter]
    extension: str
    window_system: bool  # Its structure needs another library's headers.


def is_vulkan(element: Element, attribute: str = "api") -> bool:
    return "vulkan" in element.get(attribute, "vulkan").split(",")


def read_parameter(element: Element) -> Parameter:
    return Parameter(element.findtext("name", ""), element.findtext("type", ""),
                     " ".join("".join(element.itertext()).split()), element.get("len", ""))


class Registry:
    def __init__(self, path: str) -> None:
        self.root = ElementTree.parse(path).getroot()
        self.extensions = [
            extension for extension in self.root.iterfind("extensions/extension")
            if is_vulkan(extension, "supported")
            and extension.get("platform", "provisional") in {"provisional", *WINDOW_SYSTEMS}]
        self.features = [feature for feature in self.root.iterfind("feature") if is_vulkan(feature)]
        self.handles = {handle.findtext("name", ""): handle.get("objtypeenum", "")
                        for handle in self.root.iterfind("types/type[@category='handle']")
                        if not handle.get("alias")}
        self.commands = self.read_commands()
        self.created = sorted({made.base for command in self.commands
                               if (made := self.made_by(command))} | self.destroyed())

    def read_commands(self) -> list[Command]:
        declared = {command.get("name") or command.findtext("proto/name", ""): command
                    for command in self.root.iterfind("commands/command") if is_vulkan(command)}
        commands = {}
        for owner in self.extensions + self.features:
            for required in filter(is_vulkan, owner.iterfind("require")):
                for name in (wanted.attrib["name"] for wanted in required.iterfind("command")):
                    original = declared[name].get("alias", name)
                    parameters = filter(is_vulkan, declared[original].iterfind("param"))
                    commands[name] = Command(
                        name, original, declared[original].findtext("proto/type", ""),
                        [read_parameter(parameter) for parameter in parameters],
                        owner.attrib["name"], owner.get("platform") in WINDOW_SYSTEMS)
        return [commands[name] for name in sorted(commands)]

    def made_by(self, command: Command) -> Parameter | None:
        """The parameter through which it returns new handles."""
        last = command.parameters[-1]
        makes = (re.match("vk(Create|Allocate|Register)", command.name)
                 or command.name == f"vkAcquire{last.base[2:]}")
        return last if makes and last.base in self.handles and "*" in last.declared else None

    def ended_by(self, command: Command) -> Parameter | None:
        handles = [parameter for parameter in command.parameters if parameter.base in self.handles]
        if re.match("vk(Destroy|Free)", command.name):
            return handles[-1]
        return next((last for last in handles[-1:] if command.name == f"vkRelease{last.base[2:]}"),
                    None)

    def destroyed(self) -> set[str]:
        return {ended.base for command in self.commands if (ended := self.ended_by(command))}

    def format_values(self) -> dict[str, int]:
        values = {enum.attrib["name"]: int(enum.attrib["value"])
                  for enum in self.root.iterfind("enums[@name='VkFormat']/enum[@value]")}
        for owner in self.extensions + self.features:
            for enum in owner.iterfind("require/enum[@extends='VkFormat'][@offset]"):
                number = int(enum.get("extnumber") or owner.attrib["number"])
                values[enum.attrib["name"]] = (FIRST_EXTENSION_VALUE + (number - 1) * 1000
                                               + int(enum.attrib["offset"]))
        return values
