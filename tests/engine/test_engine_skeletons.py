"""DragonBones: each feature against a pose or a pixel worked out from the format's rules."""
import json
import math

import pytest
from PIL import Image

RED, GREEN, BLUE, WHITE, BACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255), (32, 32, 32)
SHOW = """
    cc.view.setFrameSize(100, 100);
    cc.game.setFrameRate(10);
    var d = new dragonBones.ArmatureDisplay(cc.loader.loadRes("t_ske.json"),
                                            cc.loader.loadRes("t_tex.json"), null, %s);
    d.setPosition(50, 50);
    stage().addChild(d);
"""
RIGHT = [dict(gotoAndPlay="right")]
SQUARE = dict(type="mesh", name="white", vertices=[0, 0, 20, 0, 20, 20, 0, 20],
              uvs=[0, 0, 1, 0, 1, 1, 0, 1], triangles=[0, 1, 2, 0, 2, 3])


def write(engine, *others, atlas=None, root=None, **armature):
    """The image is 40x20: red and green above blue and nothing, beside a white square."""
    image = Image.new("RGBA", (40, 20))
    for color, box in [(RED, (0, 0, 10, 10)), (GREEN, (10, 0, 20, 10)), (BLUE, (0, 10, 10, 20)),
                       (WHITE, (20, 0, 40, 20))]:
        image.paste(color, box)
    image.save(engine.folder / "t_tex.png")
    regions = [dict(name="white", x=20, width=20, height=20), dict(name="red", width=10, height=10),
               dict(name="rotated", width=20, height=10, rotated=True),
               dict(name="trimmed", width=10, height=10, frameX=-30, frameWidth=40, frameHeight=40)]
    (engine.folder / "t_tex.json").write_text(json.dumps(
        {"name": "t", "imagePath": "t_tex.png", "SubTexture": regions, **(atlas or {})}))
    (engine.folder / "t_ske.json").write_text(json.dumps(
        {"name": "t", "version": "5.5", "frameRate": 10,
         "armature": [{"name": "a", "bone": [dict(name="root")], **armature}, *others],
         **(root or {})}))


def showing(*displays, **slot):
    """One slot for each display, named 0, 1 and so on."""
    return dict(slot=[dict(name=str(i), parent="root", **slot) for i in range(len(displays))],
                skin=[dict(slot=[dict(name=str(i), display=each if type(each) is list else [each])
                                 for i, each in enumerate(displays)])])


def animated(duration=10, **timelines):
    return [dict(name="go", duration=duration, **timelines)]


def pose(engine, name, frames=0):
    """The bone's x, y and rotation, with y down as in the file."""
    play = f"d.playAnimation(); plateau.frames({frames});" if frames else ""
    (bone,) = engine.run(f"{SHOW % 'null'} {play} out(d.getBone('{name}'));")
    return pytest.approx((bone["x"], -bone["y"], bone["rotation"]), abs=0.02)


def colors(engine, *points, frames=0, skin=None):
    play = f"d.playAnimation(); plateau.frames({frames - 1});" if frames else ""
    engine.run(f"{SHOW % json.dumps(skin)} {play} shot();")
    return [engine.picture().getpixel((50 + x, 50 + y)) for x, y in points]


@pytest.mark.parametrize("parent, child, expected", [
    (dict(skX=90, skY=90, scX=2, scY=2), {}, (5, 20, 120)),
    (dict(rotate=90, scX=2), dict(inheritScale=False), (5, 20, 120)),
    (dict(rotate=90), dict(inheritRotation=False), (5, 10, 30)),
    (dict(rotate=90), dict(inheritTranslation=False), (10, 0, 120)),
    (dict(scX=-1), {}, (-5, 0, 150)),
    (dict(scX=-1), dict(inheritScale=False), (-5, 0, 150)),
    (dict(skX=30), {}, (15, 0, math.degrees(math.atan2(0.5 * 3 ** 0.5 / 2, 3 ** 0.5 / 2 - 0.25)))),
])
def test_a_bone_inherits_from_a_parent_listed_later(engine, parent, child, expected):
    write(engine, bone=[dict(name="b", parent="root", transform=dict(x=10, rotate=30), **child),
                        dict(name="root", transform=dict(x=5, **parent))])
    assert expected == pose(engine, "b")


@pytest.mark.parametrize("key, expected", [
    ({}, 0), (dict(tweenEasing=None), 0), (dict(tweenEasing=-2), 0), (dict(tweenEasing=0), 20),
    (dict(tweenEasing=-1), 4), (dict(tweenEasing=0.5), 28), (dict(tweenEasing=1), 36),
    (dict(tweenEasing=2), 50 * (1 - math.cos(math.pi / 5))),
    (dict(curve=[1 / 3, 0, 2 / 3, 0], tweenEasing=0), 0.8),
    (dict(curve=[0, 0, 0.1, 0.55, 0.1, 0.55, 0.1, 0.55, 1, 1]), 60),
])
def test_easing_and_curves(engine, key, expected):
    write(engine, animation=animated(bone=[dict(name="root", translateFrame=[
        dict(duration=10, **key), dict(x=100)])]))
    assert (expected, 0, 0) == pose(engine, "root", 2)


@pytest.mark.parametrize("clockwise, to, expected", [
    (0, 300, -6), (1, 300, 30), (1, -60, 30), (2, 40, 40), (-1, 40, -32),
])
def test_rotation_goes_the_short_way_unless_told(engine, clockwise, to, expected):
    write(engine, animation=animated(bone=[dict(name="root", rotateFrame=[
        dict(duration=10, tweenEasing=0, clockwise=clockwise), dict(rotate=to)])]))
    assert (0, 0, expected) == pose(engine, "root", 1)


@pytest.mark.parametrize("times, expected", [(0, 60), (2, 60), (1, 100)])
def test_the_last_key_tweens_only_into_another_loop(engine, times, expected):
    write(engine, animation=animated(playTimes=times, bone=[dict(name="root", translateFrame=[
        dict(duration=5), dict(duration=1, tweenEasing=0, x=100)])]))
    assert (expected, 0, 0) == pose(engine, "root", 7)


def limb(goal, **ik):
    return dict(bone=[dict(name="root"), dict(name="lower", parent="root", length=40,
                                              transform=dict(x=30)),
                      dict(name="tip", parent="lower", transform=dict(x=40)),
                      dict(name="goal", transform=goal)],
                ik=[dict(name="ik", bone="lower", target="goal", **ik)])


@pytest.mark.parametrize("goal, ik, joint", [
    (dict(x=50), dict(chain=1), (18, -24, 36.87)),
    (dict(x=50), dict(chain=1, bendPositive=False), (18, 24, -36.87)),
    (dict(y=500), dict(chain=1), (0, 30, 90)),
    (dict(x=50), dict(chain=1, weight=0), (30, 0, 0)),
    (dict(x=30, y=9), {}, (30, 0, 90)),
    (dict(x=30, y=9), dict(weight=0.5), (30, 0, 45)),
])
def test_ik(engine, goal, ik, joint):
    write(engine, **limb(goal, **ik))
    assert joint == pose(engine, "lower")


def test_an_ik_timeline_changes_the_bend_and_children_follow(engine):
    write(engine, **limb(dict(x=50), chain=1),
          animation=animated(ik=[dict(name="ik", frame=[dict(bendPositive=False)])]))
    assert (50, 0, -36.87) == pose(engine, "tip", 1)


@pytest.mark.parametrize("written, meant", [("false", False), ("0", False), ("true", True)])
def test_values_in_quotes_mean_what_they_say(engine, written, meant):
    def pose_with(**ik):
        write(engine, **limb(dict(x=50), chain=1, **ik))
        return engine.run(f"{SHOW % 'null'} out(d.getBone('lower'));")

    assert pose_with(bendPositive=written, weight="0.5") == pose_with(
        bendPositive=meant, weight=0.5) != pose_with(bendPositive=not meant, weight=0.5)


def test_a_bones_combined_keys_override_its_others(engine):
    combined = [dict(duration=10, tweenEasing=0), dict(transform=dict(x=20, skX=60, skY=60))]
    write(engine, animation=animated(bone=[dict(name="root", frame=combined,
                                                translateFrame=[dict(y=9)])]))
    assert (10, 0, 30) == pose(engine, "root", frames=5)


def test_a_new_animation_fades_in(engine):
    write(engine, animation=animated() + [dict(name="far", fadeInTime=0.4, duration=10, bone=[
        dict(name="root", translateFrame=[dict(x=100)])])])
    assert engine.run(SHOW % "null" + """
        d.playAnimation("go"); plateau.frames(1);
        d.playAnimation("far"); plateau.frames(1);
        out(d.getBone("root").x);
    """) == [25]


@pytest.mark.parametrize("display, expected", [
    (dict(name="red"), {(-3, -3): RED, (3, 3): RED, (7, 0): BACK}),
    (dict(name="x", path="red", pivot=dict(x=1)), {(-7, 7): RED, (3, 3): BACK, (-3, -3): BACK}),
    (dict(name="red", transform=dict(x=20, y=-30)), {(20, -30): RED, (20, 30): BACK}),
    # Stored a quarter turn clockwise, so the stored left is the shown bottom.
    (dict(name="rotated"), {(0, 7): RED, (0, -7): GREEN, (7, 0): BACK}),
    (dict(name="trimmed"), {(15, -15): RED, (0, 0): BACK}),
    (SQUARE, {(3, 17): WHITE, (17, 3): WHITE, (-3, 3): BACK}),
    (dict(SQUARE, name="rotated"), {(10, 3): GREEN, (10, 17): RED}),
    (dict(type="boundingBox", name="box", width=20, height=20), {(0, 0): BACK}),
    (None, {(0, 0): BACK}),
])
def test_displays(engine, display, expected):
    write(engine, **showing(display))
    assert colors(engine, *expected) == list(expected.values())


def test_an_atlas_scale_enlarges_its_regions(engine):
    write(engine, atlas=dict(scale=0.25), **showing(dict(name="red")))
    assert colors(engine, (-16, -16), (-22, 0)) == [RED, BACK]


@pytest.mark.parametrize("slot, expected", [
    (dict(color=dict(rM=50, gO=100)), (128, 100, 0)),
    (dict(color=dict(aM=50)), (143, 16, 16)),
    (dict(blendMode="add"), (255, 32, 32)),
    (dict(blendMode="multiply"), (32, 0, 0)),
    (dict(displayIndex=-1), BACK),
])
def test_slot_colour_and_blending(engine, slot, expected):
    write(engine, **showing(dict(name="red"), **slot))
    assert colors(engine, (0, 0))[0] == pytest.approx(expected, abs=1)


@pytest.mark.parametrize("timelines, expected", [
    ({}, (255, 0, 255)),
    (dict(zOrder=dict(frame=[dict(zOrder=[0, 1])])), RED),
    (dict(slot=[dict(name="1", displayFrame=[dict(duration=5), dict(value=-1)])]), RED),
    (dict(slot=[dict(name="1", colorFrame=[dict(duration=10, tweenEasing=0),
                                           dict(value=dict(rM=0))])]), (128, 255, 255)),
    (dict(slot=[dict(name="1", frame=[dict(displayIndex=-1)])]), RED),
    (dict(slot=[dict(name="1", displayFrame=[{}], frame=[dict(displayIndex=-1, color=dict(rM=0))])
                ]), (0, 255, 255)),
])
def test_slot_timelines(engine, timelines, expected):
    write(engine, **showing(dict(name="red"), dict(name="white"), color=dict(gM=0)),
          animation=animated(**timelines))
    assert colors(engine, (0, 0), frames=5)[0] == pytest.approx(expected, abs=1)


def test_weights_bend_a_mesh(engine):
    mesh = dict(SQUARE, weights=[1, 0, 1, 2, 0, 0.5, 1, 0.5, 2, 0, 0.5, 1, 0.5, 1, 0, 1],
                slotPose=[1, 0, 0, 1, 0, -20], bonePose=[1, 1, 0, 0, 1, 7, 0, 0, 1, 0, 0, 1, 0, 0])
    write(engine, bone=[dict(name="root"), dict(name="pull", transform=dict(x=47))],
          **showing(mesh))
    assert colors(engine, (3, -10), (37, -10), (43, -10), (10, 10)) == [WHITE, WHITE, BACK, BACK]


@pytest.mark.parametrize("inherits, expected", [(True, WHITE), (False, BACK)])
def test_a_shared_mesh_follows_the_deform_timeline(engine, inherits, expected):
    shared = dict(type="mesh", name="copy", path="white", share="white", inheritDeform=inherits)
    write(engine, **showing([shared, SQUARE]), animation=animated(ffd=[dict(
        name="white", slot="0", frame=[dict(duration=10, tweenEasing=0),
                                       dict(offset=2, vertices=[40, 0, 40])])]))
    assert colors(engine, (10, 10), (37, 10), (43, 10), frames=5) == [WHITE, expected, BACK]


def test_a_skin_falls_back_on_the_default_one(engine):
    parts = showing(dict(name="white"), dict(name="white", transform=dict(x=30)))
    parts["skin"].append(dict(name="hot", slot=[dict(name="0", display=[dict(name="red")])]))
    write(engine, **parts)
    assert colors(engine, (0, 0), (30, 0), skin="hot") == [RED, WHITE]


@pytest.mark.parametrize("display, timelines, x", [
    ({}, {}, -20),
    (dict(actions=RIGHT), {}, 20),
    ({}, dict(slot=[dict(name="0", displayFrame=[{}, dict(actions=RIGHT)])]), 20),
])
def test_a_child_armature_plays_its_default_or_its_actions(engine, display, timelines, x):
    moves = [dict(name=name, bone=[dict(name="root", translateFrame=[dict(x=to)])])
             for name, to in [("right", 20), ("left", -20)]]
    child = dict(name="child", bone=[dict(name="root")], **showing(dict(name="red")),
                 animation=moves, defaultActions=[dict(gotoAndPlay="left")])
    write(engine, child, animation=animated(**timelines),
          **showing(dict(type="armature", name="child", transform=dict(y=10), **display)))
    assert colors(engine, (x, 10), (-x, 10), frames=3) == [RED, BACK]


def test_events_arrive_in_order_and_an_action_plays_another_animation(engine):
    write(engine, animation=animated(4, playTimes=2, frame=[
        dict(duration=2, events=[dict(name="step")]), dict(sound="tap")])
        + [dict(name="leave", duration=2, frame=[{}, dict(action="go")])])
    assert engine.run(SHOW % "null" + """
        var seen = [];
        ["start", "loopComplete", "complete", "frameEvent", "soundEvent"].forEach(function (type) {
            d.on(type, function (event) { seen.push(event.name || type + " " + event.animation); });
        });
        d.playAnimation("leave");
        plateau.frames(20);
        out(seen, d.playing);
    """) == [[["start leave", "start go", "step", "tap", "loopComplete go", "step", "tap",
               "loopComplete go", "complete go"], False]]


def test_an_armature_is_recycled_in_the_frame_after_its_disposal(engine):
    write(engine, dict(name="child"),
          **showing(dict(type="armature", name="child"), dict(name="red")))
    assert engine.run(SHOW % "null" + """
        var armature = d.armature();
        ["t_ske.json", "t_tex.json", "t_tex.png"].forEach(cc.loader.release);
        d.runAction(cc.callFunc(function () { d.dispose(); d.dispose(); d.destroy(); }));
        for (var i = 0; i < 2; i++) {
            plateau.frames(1);
            out(count("armatures"), count("textures"), cc.isValid(armature),
                count("spare_armatures"));
        }
        dragonBones.BaseObject.clearPool();
        out(count("spare_armatures"));
    """) == [[2, 1, True, 0], [0, 0, False, 2], 0]


def test_leaving_the_scene_only_takes_an_armature_off_the_clock(engine):
    write(engine, animation=animated(bone=[dict(name="root", translateFrame=[
        dict(duration=10, tweenEasing=0), dict(x=100)])]))
    assert engine.run(SHOW % "null" + """
        d.playAnimation();
        plateau.frames(1);
        d.removeFromParent();
        plateau.frames(3);
        cc.director.getScene().addChild(d);
        plateau.frames(1);
        out(Math.round(d.getBone("root").x));
    """) == [20]


def test_the_collector_takes_the_node_but_never_the_armature(engine):
    write(engine, **showing(dict(name="red")))
    assert engine.run("""
        var factory = dragonBones.factory;
        factory.loadDragonBonesData("t_ske.json");
        factory.loadTextureAtlasData("t_tex.json");
        var armature = factory.buildArmatureDisplay("a").armature();
        factory.removeDragonBonesData("t");
        cc.textureCache.removeAllTextures();
        plateau.frames(2);
        cc.sys.garbageCollect();
        out(count("nodes"), count("armatures"), count("textures"));
        armature.dispose();
        plateau.frames(1);
        out(count("armatures"), count("textures"));
        factory.removeTextureAtlasData("t");
        out(count("textures"));
    """) == [[0, 1, 1], [0, 1], 0]


def nest(levels, width):
    return [dict(name=f"n{i}", bone=[dict(name="root")],
                 **showing(*[dict(type="armature", name=f"n{i + 1}")] * width))
            for i in range(levels)] + [dict(name=f"n{levels}")]


BAD = {
    'not supported: data version "5.6"': dict(root=dict(version="5.6")),
    'not supported: bones of type "surface"': dict(bone=[dict(name="b", type="surface")]),
    'not supported: type "path"': showing(dict(name="p", type="path")),
    'not supported: blendMode "overlay"': showing(dict(name="red"), blendMode="overlay"),
    "not supported: actions in a bone's keys":
        dict(animation=animated(bone=[dict(name="root", frame=[dict(action="go")])])),
    "not supported: the timelines of version 5.6": dict(animation=animated(timeline=[{}])),
    "not supported: an atlas within": dict(root=dict(textureAtlas=[{}])),
    'bone "b": "parent": there is no bone named "c"': dict(bone=[dict(name="b", parent="c")]),
    'bone "b" depends on itself': dict(bone=[dict(name="b", parent="b")]),
    'more than one bone named "b"': dict(bone=[dict(name="b")] * 2),
    '"x" must be a number': dict(bone=[dict(name="b", transform=dict(x="1 cm"))]),
    '"bone" must hold objects': dict(bone=[1]),
    "1025 entries, over the limit of 1024": dict(bone=[dict(name=str(i)) for i in range(1025)]),
    "contain themselves": showing(dict(type="armature", name="a")),
    "nest deeper than the limit of 16": dict(root=dict(armature=nest(16, 1))),
    "more than the limit of 1024 armatures": dict(root=dict(armature=nest(12, 30))),
    '"triangles" names vertex 4 of 4': showing(dict(SQUARE, triangles=[0, 1, 4])),
    '"weights" ends before vertex 0': showing(dict(SQUARE, weights=[9], slotPose=[0] * 6)),
    '"zOrder" is not an order': dict(animation=animated(zOrder=dict(frame=[dict(zOrder=[0, 5])]))),
    'shows the image "gone", which is not in t_tex.json': showing(dict(name="gone")),
    't_tex.json: region "r" lies outside': dict(atlas=dict(SubTexture=[dict(name="r", width=41)])),
    't_tex.json: "width" is 99999, outside': dict(atlas=dict(width=99999)),
    "gone.png: no such file": dict(atlas=dict(imagePath="gone.png")),
}


@pytest.mark.parametrize("message", BAD)
def test_a_bad_export_is_refused_by_name(engine, message):
    write(engine, **BAD[message])
    error = engine.fail(SHOW % "null")
    assert message in error
    assert ("t_tex.json: " if "atlas" in BAD[message] else "t_ske.json: ") in error


@pytest.mark.parametrize("contents, message", [
    (b'{"armature": [\n  {"name" 1}]}', "line 2, column 11"),
    (b'{"armature": []} x', "line 1, column 18"),
    (b"[" * 100000, "nested more than 1000 deep"),
    (b" " * (17 << 20), "larger than the limit of 16 MiB"),
    (b"{}", "not a DragonBones file"),
], ids=lambda value: value if type(value) is str else "")
def test_bad_json_is_refused_by_name(engine, contents, message):
    (engine.folder / "bad.json").write_bytes(contents)
    error = engine.fail("cc.loader.loadRes('bad.json');")
    assert "bad.json: " in error and message in error


def test_an_export_saved_with_a_byte_order_mark_and_crlf_reads_the_same(engine):
    write(engine, **showing(dict(name="red")))
    for path in engine.folder.glob("t_*.json"):
        text = json.dumps(json.loads(path.read_text()), indent=1)
        path.write_text(text, "utf-8-sig", newline="\r\n")
    assert colors(engine, (0, 0)) == [RED]
