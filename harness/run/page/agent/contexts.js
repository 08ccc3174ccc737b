// contexts.js: knows the WebGL contexts and their objects, and keeps none of them alive.

/**
 * @typedef {object} Context
 * @property {number} id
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
/** @type {Map<number, Weak<object>>} */
const liveContexts = new Map();
/** @type {Map<number, Weak<object>>} Those that have not been deleted. */
const liveObjects = new Map();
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

/**
 * @param {WebGLRenderingContext} gl
 * @param {EventTarget} canvas
 */
function addContext(gl, canvas) {
    const context = {id: ++lastId, losses: 0, isLost: false, errors: [], accepted: new Set()};
    lastContextId = context.id;
    contexts.set(gl, context);
    liveContexts.set(context.id, new WeakReference(gl));
    watchForLoss(canvas, context);
    tell("context", context.id, numberStack());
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
    liveObjects.set(id, new WeakReference(handle));
    return id;
}

/**
 * @param {Context} context
 * @param {GlObject} object
 */
function belongsTo(context, object) {
    return object.context === context && object.losses === context.losses;
}

/**
 * Tells of those that the collector has taken.
 * @param {Map<number, Weak<object>>} live
 * @param {string} event
 */
function sweep(live, event) {
    for (const [id, reference] of live) {
        if (!reference.deref()) {
            live.delete(id);
            tell(event, id);
        }
    }
}
