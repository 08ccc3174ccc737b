"""PNG, KTX and PKM files: those that load, and those that are refused."""
import os
import struct
import zlib

import pytest
from PIL import Image

ETC1, ETC2_RGB, DXT1, DXT5, ASTC_6X6, RGBA8 = 0x8D64, 0x9274, 0x83F0, 0x83F3, 0x93B4, 0x8058
# One block of plain red, in each format.
ETC_RED = bytes([0xFF, 0, 0, 0, 0, 0, 0, 0])
DXT_RED = struct.pack("<HHI", 0xF800, 0xF800, 0)
ASTC_RED = b"\xfc\xfd" + b"\xff" * 6 + struct.pack("<4H", 0xFFFF, 0, 0, 0xFFFF)


def ktx(gl_format, levels, size=(4, 4), order="<", faces=1, version=b"11", pairs=()):
    plain = (0x1401, 1, 0x1908) if gl_format == RGBA8 else (0, 1, 0)
    table = b"".join(struct.pack(f"{order}I", len(pair)) + pair + bytes(-len(pair) % 4)
                     for pair in pairs)
    header = struct.pack(f"{order}13I", 0x04030201, *plain, gl_format, 0x1908, *size, 0, 0, faces,
                         len(levels), len(table))
    return b"\xabKTX " + version + b"\xbb\r\n\x1a\n" + header + table + b"".join(
        struct.pack(f"{order}I", len(level)) + level for level in levels)


def pkm(kind, data, size=(4, 4), padded=None, version=b"20"):
    return b"PKM " + version + struct.pack(">5H", kind, *(padded or size), *size) + data


def png_start(width, height):
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)
    return (b"\x89PNG\r\n\x1a\n\0\0\0\x0d" + header + struct.pack(">I", zlib.crc32(header))
            + b"\0\0\1\0IDAT")


def middle_pixel(engine, name):
    engine.run(f"""
        cc.view.setFrameSize(3, 3);
        var sprite = new cc.Sprite("{name}");
        sprite.setPosition(1.5, 1.5);
        stage().addChild(sprite);
        shot();
    """)
    return engine.picture().getpixel((1, 1))


GOOD = {
    "ETC1 in PKM": ("ETC2", pkm(0, ETC_RED, version=b"10")),
    "padded PKM": ("ETC2", pkm(1, ETC_RED, (3, 3), (4, 4))),
    "ETC1 in KTX": ("ETC2", ktx(ETC1, [ETC_RED])),
    "big-endian mipmaps": ("ETC2", ktx(ETC2_RGB, [ETC_RED] * 3, order=">")),
    "DXT1": ("S3TC", ktx(DXT1, [DXT_RED])),
    "DXT5": ("S3TC", ktx(DXT5, [b"\xff\xff" + bytes(6) + DXT_RED])),
    "ASTC": ("ASTC", ktx(ASTC_6X6, [ASTC_RED * 4], (7, 7))),
    "RGBA8": ("RGBA8", ktx(RGBA8, [b"\xff\0\0\xff" * 16])),
}


@pytest.mark.parametrize("case", GOOD)
def test_each_texture_format_is_drawn(engine, case):
    family, contents = GOOD[case]
    if engine.run(f"out(cc.loader.supportsTextureFormat('{family}'));") == [False]:
        pytest.skip(f"the driver has no {family}")
    (engine.folder / "image.bin").write_bytes(contents)
    assert middle_pixel(engine, "image.bin") == pytest.approx((255, 0, 0), abs=2)


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGB"])
def test_each_kind_of_png_is_drawn(engine, mode):
    Image.new("RGB", (5, 5), "white").convert(mode).save(engine.folder / "naïve image.png")
    assert middle_pixel(engine, "naïve image.png") == (255, 255, 255)


def test_png_of_16_bits_without_a_gamma_chunk_keeps_its_colours(engine):
    Image.new("I;16", (5, 5), 0x8080).save(engine.folder / "deep.png")
    assert b"gAMA" not in (engine.folder / "deep.png").read_bytes()
    assert middle_pixel(engine, "deep.png") == (128, 128, 128)


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("orientation, red_at", [
    (b"S=r,T=d", (1, 1)), (b"S=r,T=u", (1, 6)), (b"S=l,T=u", (6, 6))])
def test_ktx_is_drawn_as_its_orientation_says(engine, order, orientation, red_at):
    pairs = [b"tool\0T=u\0", b"KTXorientation\0" + orientation + b"\0"]
    (engine.folder / "turned.ktx").write_bytes(
        ktx(ETC1, [ETC_RED + bytes(24)], (8, 8), order, pairs=pairs))
    engine.run("""
        cc.view.setFrameSize(8, 8);
        var sprite = new cc.Sprite("turned.ktx");
        sprite.setPosition(4, 4);
        stage().addChild(sprite);
        shot();
    """)
    assert [(x, y) for x in (1, 6) for y in (1, 6)
            if engine.picture().getpixel((x, y))[0] > 200] == [red_at]


BAD = {
    "not a PNG, KTX or PKM": b"\xff\xd8\xff\xe0",
    "damaged PNG": png_start(64, 64),
    "is 50000x50000, outside the limits": png_start(50000, 50000),
    "ends within its header": ktx(DXT1, [DXT_RED])[:40],
    "ends within level 1": ktx(DXT1, [DXT_RED] * 2)[:-1],
    "has 16 bytes instead of 8": ktx(DXT1, [DXT_RED * 2]),
    "more mipmap levels": ktx(DXT1, [DXT_RED] * 4),
    "is 4294967295x4, outside": ktx(DXT1, [DXT_RED], (0xFFFFFFFF, 4)),
    "not supported: KTX format 0x8C02": ktx(0x8C02, [DXT_RED]),
    "not supported: KTX cube maps": ktx(DXT1, [DXT_RED], faces=6),
    "not supported: KTX 2": ktx(DXT1, [DXT_RED], version=b"20"),
    "ends within its pixels": pkm(3, ETC_RED),
    "padded size": pkm(1, ETC_RED * 4, padded=(8, 8)),
    "is 16384x4, outside": pkm(1, ETC_RED, (16384, 4)),
    "not supported: PKM type 5": pkm(5, ETC_RED),
}


@pytest.mark.parametrize("message", BAD)
def test_a_bad_image_is_refused_by_name(engine, message):
    (engine.folder / "bad.png").write_bytes(BAD[message])
    error = engine.fail("new cc.Sprite('bad.png');")
    assert "test.js:1: " in error and "bad.png: " in error and message in error


def test_what_is_no_small_file_is_refused_unread(engine):
    with open(engine.folder / "huge.png", "wb") as file:
        file.truncate(1 << 33)
    os.mkfifo(engine.folder / "pipe.png")
    assert "huge.png: the file is larger than the limit" in engine.fail("new cc.Sprite('huge.png')")
    assert "pipe.png: not a regular file" in engine.fail("new cc.Sprite('pipe.png')")
    assert "absent.png: no such file" in engine.fail("new cc.Sprite('absent.png')")
