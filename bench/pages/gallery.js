// Shows a picture for three frames. With ?leak, its texture is not destroyed afterwards.
// With &heap=N, the page also keeps about N MB of small objects.
const query = new URLSearchParams(location.search);
globalThis.world = Array.from({length: query.get("heap") * 20000}, (_, id) => ({id, tags: [id]}));
const renderer = new PIXI.Renderer({width: 320, height: 240});
document.body.append(renderer.view);

async function visit() {
    const picture = new PIXI.Sprite(PIXI.Texture.fromBuffer(new Uint8Array(256 * 256 * 4), 256, 256));
    for (let frame = 0; frame < 3; frame++) {
        renderer.render(picture);
        await new Promise(requestAnimationFrame);
    }
    picture.destroy(query.has("leak") ? {} : {texture: true, baseTexture: true});
}
