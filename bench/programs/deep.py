"""usage: deep.py DEPTH. Makes and frees 1,000 buffers a cycle, that many calls down."""
import sys

import moderngl  # type: ignore[import]

context = moderngl.create_standalone_context(backend="egl")


def descend(depth: int) -> None:
    if depth > 0:
        descend(depth - 1)
        return
    for _ in range(1000):
        context.buffer(reserve=64).release()


sys.setrecursionlimit(100_000)
for cycle in range(24):
    descend(int(sys.argv[1]))
    print("cycle done", flush=True)
