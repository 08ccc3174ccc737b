"""Writes format_find() from the Khronos registry, where a format's name spells out its size.

usage: generate_formats.py GL_XML OUTPUT
"""
import re
import sys
from pathlib import Path
from typing import NamedTuple, Optional
from xml.etree import ElementTree


class Size(NamedTuple):
    """The fields of struct format that follow its name and value."""

    components: int = 0
    block_bytes: int = 0
    block_width: int = 1
    block_height: int = 1
    block_depth: int = 1
    min_blocks: int = 1


VENDOR = re.compile(r"_(ARB|EXT|OES|KHR|NV|IMG|AMD|ATI|APPLE|ANGLE|SGIS|SGIX|3DFX|MESA)$")

COMPONENTS = {
    "R": 1, "RED": 1, "G": 1, "B": 1, "A": 1, "X": 1, "E": 1, "SR": 1, "ALPHA": 1, "LUMINANCE": 1,
    "SLUMINANCE": 1, "INTENSITY": 1, "DEPTH": 1, "DEPTH_COMPONENT": 1, "STENCIL": 1,
    "STENCIL_INDEX": 1, "RG": 2, "SRG": 2, "LUMINANCE_ALPHA": 2, "SLUMINANCE_ALPHA": 2, "RGB": 3,
    "BGR": 3, "SRGB": 3, "RGBA": 4, "RGBX": 4, "BGRA": 4, "SRGB_ALPHA": 4,
}
FIELD = re.compile("(" + "|".join(sorted(COMPONENTS, key=len, reverse=True))
                   + r")(\d+)(?:F|I|UI)?(?:_|$)")

# Padded as drivers store them, or spelled in a way of their own.
IRREGULAR = {
    "RGB565": 2, "RGB9_E5": 4, "DEPTH_COMPONENT24": 4, "DEPTH32F_STENCIL8": 8, "DEPTH_STENCIL": 4,
}

COMPRESSED = [
    (r"DXT1$|RGTC1$|LATC1$|^ETC1_S?RGB8$|RGB8_(PUNCHTHROUGH_ALPHA1_)?ETC2$|R11_EAC$|^ATC_RGB$"
     r"|^3DC_X$|^RGB4?_S3TC$|PVRTC_4BPPV2$", Size(0, 8, 4, 4)),
    (r"DXT[35]$|RGTC2$|LATC2$|^COMPRESSED_.*BPTC|ETC2_EAC$|RG11_EAC$|^ATC_RGBA_|^3DC_XY$"
     r"|^RGBA4?_S3TC$|_DXT5_S3TC$|_3DC$", Size(0, 16, 4, 4)),
    (r"FXT1$", Size(0, 16, 8, 4)),
    (r"PVRTC_2BPPV2$", Size(0, 8, 8, 4)),
    (r"PVRTC_4BPPV1$", Size(0, 8, 4, 4, 1, 2)),
    (r"PVRTC_2BPPV1$", Size(0, 8, 8, 4, 1, 2)),
]


def sized_bits(name: str) -> Optional[int]:
    """The bits of a name made of fields, such as RGB10_A2UI or R11F_G11F_B10F."""
    rest = re.sub(r"_(SNORM|NONLINEAR)$", "", name).replace("_FLOAT", "")
    bits = 0
    while rest:
        field = FIELD.match(rest)
        if not field or int(field[2]) > 32:
            return None
        bits += COMPONENTS[field[1]] * int(field[2])
        rest = rest[field.end():]
    return bits


def size_of(name: str) -> Optional[Size]:
    if name in IRREGULAR:
        return Size(0, IRREGULAR[name])
    astc = re.search(r"^COMPRESSED_.*_ASTC_(\d+)x(\d+)(?:x(\d+))?$", name)
    if astc:
        return Size(0, 16, int(astc[1]), int(astc[2]), int(astc[3] or 1))
    for pattern, size in COMPRESSED:
        if re.search(pattern, name):
            return size
    # The generic compressed formats are the driver's pick, so they count 8 bits a component.
    base = re.sub(r"^COMPRESSED_|_SNORM$", "", name)
    if base in COMPONENTS and base not in ("R", "X", "DEPTH", "STENCIL"):
        return Size(COMPONENTS[base]) if base == name else Size(0, COMPONENTS[base])
    bits = sized_bits(name)
    return Size(0, (bits + 7) // 8) if bits else None


def read_formats(registry: ElementTree.Element) -> dict[int, tuple[str, Size]]:
    # OpenGL 1.0 gave the number of components in place of a format.
    formats = {count: (name, Size(count)) for count, name
               in enumerate(["LUMINANCE", "LUMINANCE_ALPHA", "RGB", "RGBA"], 1)}
    for enum in registry.iterfind("enums/enum"):
        name = VENDOR.sub("", enum.attrib["name"].removeprefix("GL_"))
        size = size_of(name)
        if size:
            formats.setdefault(int(enum.attrib["value"], 0),
                               (name.removeprefix("COMPRESSED_") if size.block_width > 1 else name,
                                size))
    return formats


def main() -> None:
    formats = read_formats(ElementTree.parse(sys.argv[1]).getroot())
    rows = [f'    {{"{name}", {value:#x}, {", ".join(map(str, size))}}},'
            for value, (name, size) in formats.items()]
    cases = [f"    case {value:#x}: return &formats[{row}];" for row, value in enumerate(formats)]
    Path(sys.argv[2]).write_text("\n".join([
        '#include "ledger/gl/formats.h"',
        "/* Counted as 32 bits a texel, and reported. */",
        "static const struct format unknown = {0, 0, 0, 4, 1, 1, 1, 1};",
        "static const struct format formats[] = {", *rows, "};",
        "const struct format *format_find(uint32_t value)", "{",
        "    switch (value) {", *cases, "    default: return &unknown;", "    }", "}", "",
    ]))


if __name__ == "__main__":
    main()
