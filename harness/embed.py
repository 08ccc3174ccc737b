"""Turns files into C strings: embed.py OUTPUT.c NAME=FILE... Those of one name are joined."""
import sys
from pathlib import Path


def main(output: str, *assets: str) -> None:
    contents: dict[str, bytes] = {}
    for asset in assets:
        name, path = asset.split("=", 1)
        contents[name] = contents.get(name, b"") + Path(path).read_bytes()
    with open(output, "w", encoding="ascii") as source:
        for name, content in contents.items():
            escaped = "".join(f"\\{byte:03o}" for byte in content)
            source.write(f'const char {name}[] = "{escaped}";\n')


if __name__ == "__main__":
    main(*sys.argv[1:])
