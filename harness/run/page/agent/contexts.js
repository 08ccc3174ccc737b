// contexts.js: knows the WebGL contexts and their objects, and keeps none of them alive.

/**
 * @typedef {object} Context
 * @property {number} id
 * @property {Weak<object>} reference
 * @property {Map<number, Weak<object>>} live Its objects that have not been deleted.
 * @property {number} losses How often it has been lost.
 * @property {boolean} isLost
 * @property {number[]} errors Those that the agent has read, and the page has yet to.
 * @property {Set<string>} accepted Uploads that have been seen to work.
 *
 * @typedef {object} GlObject
 * @property {number} id
 * @property {Context} context
 * @property {number} losses Its context's when it was made. A loss ends every object.
 * @property {boolean} isDeleted
 * @property {number} target That of its first binding.
 * @property {string} storage The last call that gave it some.
 * @property {boolean} isImmutable
 * @property {boolean} isShown It has had its chance of a name and a thumbnail.
 */

/** @type {WeakMap<object, Context>} By a context, or by one of its extensions. */
const contexts = new WeakMap();
/** @type {WeakMap<object, GlObject>} */
const objects = new WeakMap();
/** @type {Map<number, Context>} */
const liveContexts = new Map();
let lastId = 0;
let lastContextId = 0;

/**
 * @param {Context} context
 * @param {boolean} isAsked The page wanted it.
 */
function noteLoss(context, isAsked) {
    if (context.isLost)
        return;
    context.isLost = true;
    context.losses++;
    context.errors.length = 0;
    context.accepted.clear();
    context.live.clear();
    tell("lost", context.id, +isAsked);
}

/**
 * A function of its own, so that the listeners cannot see the context.
 * @param {EventTarget} canvas
 * @param {Context} context
 */
function watchForLoss(canvas, context) {
    // Capturing puts them before the page's, which may already use the restored context.
    canvas.addEventListener("webglcontextlost", (event) => {
        if (event.isTrusted)
            noteLoss(context, false);
    }, true);
    canvas.addEventListener("webglcontextrestored", (event) => {
        if (!event.isTrusted)
            return;
        context.isLost = false;
        tell("restored", context.id);
    }, true);
}

/** @param {WebGLRenderingContext} gl */
function addContext(gl) {
    const context = {
        id: ++lastId,
        reference: new WeakReference(gl),
        live: new Map(),
        losses: 0,
        isLost: false,
        errors: [],
        accepted: new Set()
    };
    lastContextId = context.id;
    contexts.set(gl, context);
    liveContexts.set(context.id, context);
    watchForLoss(gl.canvas, context);
    tell("context", context.id, numberStack());
    return context;
}

/**
 * @param {Context} context
 * @param {object} handle
 * @returns {number} Its id.
 */
function addObject(context, handle) {
    const id = ++lastId;
    objects.set(handle, {
        id,
        context,
        losses: context.losses,
        isDeleted: false,
        target: 0,
        storage: "",
        isImmutable: false,
        isShown: false
    });
    context.live.set(id, new WeakReference(handle));
    return id;
}

/**
 * @param {Context} context
 * @param {GlObject} object
 */
function belongsTo(context, object) {
    return object.context === context && object.losses === context.losses;
}

function tellOfCollectedContexts() {
    for (const [id, context] of liveContexts) {
        if (!context.reference.deref()) {
            liveContexts.delete(id);
            tell("gone", id);
        }
    }
}

function tellOfDroppedObjects() {
    for (const {live} of liveContexts.values()) {
        for (const [id, reference] of live) {
            if (!reference.deref()) {
                live.delete(id);
                tell("dropped", id);
            }
        }
    }
}

/** @param {number} id That of a context or of an object. */
function findLive(id) {
    for (const context of liveContexts.values())
        if (context.id === id || context.live.has(id))
            return (context.live.get(id) ?? context.reference).deref();
    return undefined;
}
