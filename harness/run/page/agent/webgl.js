// webgl.js: records the WebGL calls that make, bind, size and delete objects, if they succeed.

const GL = scope.WebGL2RenderingContext ?? {};
/** @type {Map<number, number>} For each target, the parameter that tells what is bound to it. */
const BINDINGS = new Map([
    [GL.TEXTURE_2D, GL.TEXTURE_BINDING_2D],
    [GL.TEXTURE_3D, GL.TEXTURE_BINDING_3D],
    [GL.TEXTURE_2D_ARRAY, GL.TEXTURE_BINDING_2D_ARRAY],
    [GL.TEXTURE_CUBE_MAP, GL.TEXTURE_BINDING_CUBE_MAP],
]);
for (let face = 0; face < 6; face++)
    BINDINGS.set(GL.TEXTURE_CUBE_MAP_POSITIVE_X + face, GL.TEXTURE_BINDING_CUBE_MAP);
for (const name of ["RENDERBUFFER", "ARRAY_BUFFER", "ELEMENT_ARRAY_BUFFER", "COPY_READ_BUFFER",
                    "COPY_WRITE_BUFFER", "PIXEL_PACK_BUFFER", "PIXEL_UNPACK_BUFFER",
                    "TRANSFORM_FEEDBACK_BUFFER", "UNIFORM_BUFFER"])
    BINDINGS.set(GL[name], GL[`${name}_BINDING`]);

const MAX_ACCEPTED = 256;
const MAX_PICTURES = 512;
/** @type {Set<string>} */
const painted = new Set();

/**
 * @typedef {object} Call
 * @property {number} row
 * @property {string} name
 * @property {string} letters One for each argument. webgl.c says what they mean.
 * @property {Function} getError The browser's own, as is the next.
 * @property {Function} getParameter
 *
 * @typedef {(call: Call, context: Context, method: Function, gl: any, values: any[]) => any} Role
 */

/**
 * A texture keeps its first target, and a buffer is for indices or not (WebGL 2.0 §5.1).
 * @param {string} name
 * @param {GlObject} object
 * @param {number} target
 */
function takesTarget(name, object, target) {
    if (name.startsWith("bindBuffer")) {
        if (object.target && (target === GL.COPY_READ_BUFFER || target === GL.COPY_WRITE_BUFFER))
            return true;
        target = target === GL.ELEMENT_ARRAY_BUFFER ? target : GL.ARRAY_BUFFER;
    } else if (name !== "bindTexture") {
        return true;
    }
    object.target = object.target || target;
    return object.target === target;
}

/**
 * @param {Call} call
 * @param {Context} context
 * @param {any[]} values
 * @returns {string|undefined} Nothing if WebGL refuses one of the objects.
 */
function encode({name, letters}, context, values) {
    let encoded = "";
    for (let i = 0; i < letters.length; i++) {
        const letter = letters[i];
        if (letter === "-")
            continue;
        const object = "nNs".includes(letter) ? objects.get(values[i]) : undefined;
        if (object && (!belongsTo(context, object) || (object.isDeleted && letter === "n") ||
                       !takesTarget(name, object, values[0])))
            return undefined;
        encoded += `,${object ? object.id : letter === "z" ? values[i] : values[i] | 0}`;
    }
    return encoded;
}

/**
 * @param {any[]} values Those of bufferData.
 * @returns {number}
 */
function sizeOfData([, data, , offset, length]) {
    if (data?.byteLength === undefined)
        return Math.trunc(data ?? -1) || 0;
    const element = data.BYTES_PER_ELEMENT ?? 1;
    return (length >>> 0) * element || data.byteLength - (offset >>> 0) * element;
}

/**
 * Puts overloads into the form that has every number.
 * @param {string} name
 * @param {any[]} values
 */
function spellOut(name, values) {
    if (name === "bufferData")
        return [values[0], sizeOfData(values)];
    if (name !== "texImage2D" || values.length !== 6)
        return values;
    const [target, level, internalFormat, format, type, source] = values;
    return [target, level, internalFormat, ...sizeOfSource(source), 0, format, type, source];
}

/**
 * @param {Function} getError
 * @param {Context} context
 * @param {any} gl
 * @returns {boolean} Whether there was any. The page gets them from its own getError.
 */
function takeErrors(getError, context, gl) {
    let hasFailed = false;
    for (let error; (error = apply(getError, gl, [])); hasFailed = true)
        if (!context.errors.includes(error))
            context.errors.push(error);
    return hasFailed;
}

/**
 * The browser answers this without asking the GPU process.
 * @param {Call} call
 * @param {any} gl
 * @param {number} target
 */
function findBound(call, gl, target) {
    const binding = BINDINGS.get(target | 0);
    return binding ? objects.get(apply(call.getParameter, gl, [binding])) : undefined;
}

/**
 * Names a texture after its first pixels' file, and paints them.
 * @param {Context} context
 * @param {GlObject} texture
 * @param {any[]} values Those of texImage2D or texSubImage2D.
 * @param {number[]} size Empty for the source's own.
 */
function show(context, texture, values, size) {
    const source = values.find((value) => value && typeof value === "object");
    if (texture.isShown || !source || values[1])
        return;
    texture.isShown = true;
    const name = nameOfSource(source);
    if (name)
        tell("label", context.id, texture.id, name);
    if (!config.pictureSide || painted.size >= MAX_PICTURES)
        return;
    const [width, height] = size.length ? size : sizeOfSource(source);
    const key = `${numberStack()} ${width} ${height} ${name}`;
    if (painted.has(key))
        return;
    painted.add(key);
    try {
        tell("picture", context.id, values[0] | 0, paintSource(source, width, height));
    } catch {
        // WebGL takes some sources that a 2D canvas does not, such as a broken image.
    }
}

/** @type {Record<string, Role>} */
const roles = {
    create(call, context, method, gl, values) {
        const handle = apply(method, gl, values);
        if (handle) {
            record(`${call.row},${context.id},${numberStack()},${addObject(context, handle)}`);
            flushSoon();
        }
        return handle;
    },

    delete (call, context, method, gl, values) {
        apply(method, gl, values);
        const object = objects.get(values[0]);
        if (!object || object.isDeleted || object.losses !== object.context.losses)
            return;
        // The ledger keeps a delete in another context as evidence.
        object.isDeleted = object.context === context;
        if (object.isDeleted)
            context.live.delete(object.id);
        record(`${call.row},${context.id},${object.isDeleted ? 0 : numberStack()},${object.id}`);
        flushSoon();
    },

    bind(call, context, method, gl, values) {
        apply(method, gl, values);
        const encoded = encode(call, context, values);
        if (encoded !== undefined)
            record(`${call.row},${context.id},0${encoded}`);
    },

    tune(call, context, method, gl, values) {
        const isAboutLevels =
            values[1] === GL.TEXTURE_BASE_LEVEL || values[1] === GL.TEXTURE_MAX_LEVEL;
        const texture =
            isAboutLevels && values[2] >= 0 ? findBound(call, gl, values[0]) : undefined;
        if (!texture || !(gl instanceof GL))
            return apply(method, gl, values);
        texture.storage = "";
        roles.bind(call, context, method, gl, values);
    },

    // Reading errors waits for the GPU process, so an upload is checked only the first time.
    store(call, context, method, gl, values) {
        const object = findBound(call, gl, values[0]);
        if (!object || object.isImmutable)
            return apply(method, gl, values);
        let numbers;
        try {
            numbers = spellOut(call.name, values);
        } catch {
            return apply(method, gl, values);
        }
        const encoded = encode(call, context, numbers);
        const storage = `${call.row}${encoded}`;
        if (storage === object.storage)
            return apply(method, gl, values);

        const upload = call.name === "bufferData"
                           ? `${values[0]} ${values[2]} ${numbers[1] < 0}`
                           : `${storage} ${numbers[6]} ${numbers[8]?.length}`;
        const isChecked = !context.accepted.has(upload);
        if (isChecked)
            takeErrors(call.getError, context, gl);
        apply(method, gl, values);
        if (isChecked && takeErrors(call.getError, context, gl))
            return;
        if (context.accepted.size >= MAX_ACCEPTED)
            context.accepted.clear();
        // Whether mipmaps can be made is up to the texture, and not to the arguments.
        if (call.name !== "generateMipmap")
            context.accepted.add(upload);
        object.storage = storage;
        object.isImmutable = call.name.startsWith("texStorage");
        record(`${call.row},${context.id},${numberStack()}${encoded}`);
        if (call.name === "texImage2D")
            show(context, object, values, numbers.slice(3, 5));
        flushSoon();
    },

    paint(call, context, method, gl, values) {
        apply(method, gl, values);
        const texture = findBound(call, gl, values[0]);
        if (texture)
            show(context, texture, values, values.length > 7 ? values.slice(4, 6) : []);
    },
};

const CONTEXT_CLASSES = [scope.WebGLRenderingContext, scope.WebGL2RenderingContext].filter(Boolean);

/**
 * One may also have come from another frame's getContext.
 * @param {any} gl
 */
function findContext(gl) {
    const context = contexts.get(gl);
    if (context || !CONTEXT_CLASSES.some((contextClass) => gl instanceof contextClass))
        return context;
    return addContext(gl);
}

/** @type {WeakSet<object>} */
const wrappedPrototypes = new WeakSet();

/** @param {any} prototype That of a context or of an extension. */
function wrapCalls(prototype) {
    if (wrappedPrototypes.has(prototype))
        return;
    wrappedPrototypes.add(prototype);
    const {getError, getParameter} = prototype;
    config.calls.forEach(([name, roleName, letters], row) => {
        const call = {row, name, letters, getError, getParameter};
        const role = roles[roleName];
        wrap(prototype, name, (method, gl, values) => {
            const context = findContext(gl);
            return context && !context.isLost ? role(call, context, method, gl, values)
                                              : apply(method, gl, values);
        });
    });
    wrap(prototype, "getError", (method, gl, values) => {
        const context = contexts.get(gl);
        if (!context?.errors.length)
            return apply(method, gl, values);
        takeErrors(method, context, gl);
        return context.errors.shift();
    });
    wrap(prototype, "getExtension", (method, gl, values) => {
        const extension = apply(method, gl, values), context = findContext(gl);
        if (extension && context) {
            contexts.set(extension, context);
            wrapCalls(Object.getPrototypeOf(extension));
        }
        return extension;
    });
    wrap(prototype, "loseContext", (method, extension, values) => {
        apply(method, extension, values);
        const context = contexts.get(extension);
        if (context)
            noteLoss(context, true);
    });
}

function watchWebGl() {
    for (const {prototype} of CONTEXT_CLASSES)
        wrapCalls(prototype);
    for (const canvasClass of [scope.HTMLCanvasElement, scope.OffscreenCanvas]) {
        wrap(canvasClass?.prototype, "getContext", (method, canvas, values) => {
            const gl = apply(method, canvas, values);
            findContext(gl);
            if (gl && values[0] === "webgpu")
                tell("webgpu-canvas");
            return gl;
        });
    }
}
