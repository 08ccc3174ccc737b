"""Opens and dismisses a popup, whose widgets refer to each other, so only the collector frees them.
fixed: the collector is left to run when it likes. history: dismissed popups are kept in a list."""
import sys

from kivy.config import Config

Config.set("graphics", "width", "320")
Config.set("graphics", "height", "240")
Config.set("graphics", "multisamples", "0")

from kivy.app import App  # noqa: E402
from kivy.clock import Clock  # noqa: E402
from kivy.graphics.texture import Texture  # noqa: E402
from kivy.uix.image import Image  # noqa: E402
from kivy.uix.popup import Popup  # noqa: E402

history = []


def visits(variant, cycles):
    for _ in range(cycles):
        poster = Texture.create(size=(256, 128))
        poster.blit_buffer(bytes(256 * 128 * 4), colorfmt="rgba")
        popup = Popup(title="Shop", content=Image(texture=poster))
        popup.open(animation=False)
        yield
        popup.dismiss(animation=False)
        if variant == "history":
            history.append(popup)
        del popup, poster
        yield
        yield
        print("cycle done", file=sys.__stdout__, flush=True)
    App.get_running_app().stop()


steps = visits(sys.argv[1], int(sys.argv[2]))
Clock.schedule_interval(lambda _: next(steps, None), 0.02)
App().run()
