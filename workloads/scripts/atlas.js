// A scene releases its assets when it closes, but one that is retained by hand outlives it. That
// happens only once here, so nothing grows. The atlas just never goes away.
var params = plateau.params({extraRetain: false});

function showRipple(scene, isFirstVisit) {
    var atlas = scene.loadAsset("../assets/ripple_tex.json");
    if (params.extraRetain && isFirstVisit)
        atlas.retain(); // The mistake.
    var skeleton = scene.loadAsset("../assets/ripple_ske.json");
    var ripple = new dragonBones.ArmatureDisplay(skeleton, atlas);
    ripple.setPosition(240, 120);
    scene.addChild(ripple);
    return ripple;
}

plateau.cycle(function (number) {
    var scene = new cc.Scene("shop");
    scene.autoReleaseAssets = true;
    var ripple = showRipple(scene, number === 1);
    cc.director.runScene(scene);
    plateau.frames(3);

    ripple.dispose();
    cc.director.runScene(new cc.Scene("home"));
});
