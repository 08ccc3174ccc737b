// sources.js: the size, the name and a thumbnail of what is uploaded to a texture.

/**
 * @param {any} source An image, a canvas, a video, a VideoFrame, an ImageBitmap or an ImageData.
 * @returns {number[]} The width and height that WebGL gives a texture for it.
 */
function sizeOfSource(source) {
    // An SVG is drawn at the element's size, and any other image at its own.
    const isVector = /^data:image\/svg|^[^?#]*\.svgz?([?#]|$)/i.test(source.currentSrc ?? "");
    if ("naturalWidth" in source && !isVector && source.naturalWidth)
        return [source.naturalWidth, source.naturalHeight];
    return [
        source.videoWidth ?? source.displayWidth ?? source.width,
        source.videoHeight ?? source.displayHeight ?? source.height
    ];
}

/**
 * @param {any} source
 * @returns {string|undefined} The name of the file that it was loaded from.
 */
function nameOfSource(source) {
    return /^https?:[^?#]*\/([^/?#]+)/.exec(source?.currentSrc ?? "")?.[1];
}

/**
 * @param {any} source Or an array of 8-bit RGBA texels.
 * @param {number} width
 * @param {number} height
 * @returns {string} Base64 of RGBA rows, stretched over a square. Empty if it cannot be read.
 */
function paintSource(source, width, height) {
    const side = config.pictureSide;
    let texels = source.data ?? source;
    if (!ArrayBuffer.isView(texels)) {
        const pen =
            new scope.OffscreenCanvas(side, side).getContext("2d", {willReadFrequently: true});
        pen.drawImage(source, 0, 0, side, side);
        texels = pen.getImageData(0, 0, width = side, height = side).data;
    }
    if (texels.BYTES_PER_ELEMENT !== 1 || texels.length !== width * height * 4)
        return "";
    let bytes = "";
    for (let y = 0; y < side; y++) {
        for (let x = 0; x < side; x++) {
            const at = 4 * (Math.floor(y * height / side) * width + Math.floor(x * width / side));
            bytes +=
                String.fromCharCode(texels[at], texels[at + 1], texels[at + 2], texels[at + 3]);
        }
    }
    return btoa(bytes);
}
