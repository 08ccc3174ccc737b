"""usage: game.py LIBRARY VARIANT. Each line that a finding has to name says so in a comment."""
import ctypes
import gc
import os
import sys
import threading

engine = ctypes.CDLL(sys.argv[1])
holding_the_gil = ctypes.PyDLL(sys.argv[1])
kept = []


class Widget:
    """Only the collector frees it, since it refers to itself."""

    def __init__(self):
        self.texture, self.parent = engine.load(), self  # garbage_for_ever

    def __del__(self):
        engine.unload(self.texture)


def öffne_纹理():
    engine.load()  # through_ctypes


def through_ctypes():
    list(öffne_纹理() for _ in range(1))


def through_an_extension():
    import binding
    binding.load()  # through_an_extension


def heap():
    engine.decode()  # heap


def large_objects():
    kept.append(bytearray(100_000))  # large_objects


def wrong_delete():
    texture = engine.load()
    engine.unload_wrongly(texture)  # wrong_delete


def garbage():
    Widget()


def garbage_for_ever():
    gc.disable()
    Widget()


def foreign_thread():
    """Python waits for that thread with the GIL held."""
    holding_the_gil.load_on_thread()


def one_line():
    engine.load(), engine.grow()


def busy_threads():
    def churn():
        while True:
            exec("kept[:] = [bytearray(1000) for _ in range(50)]")

    if threading.active_count() == 1:
        threading.Thread(target=churn, daemon=True).start()
    engine.load()  # busy_threads


sys.path.append(os.path.dirname(sys.argv[1]))
sys.setswitchinterval(0.0001)
engine.start()
for _ in range(24):
    globals()[sys.argv[2]]()
    print("cycle done")
os._exit(0)
