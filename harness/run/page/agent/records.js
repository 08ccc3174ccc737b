// records.js: sends what happens in one page, frame or worker to plateau, in batches.

/** @type {any} */
const scope = globalThis;
// Taken before the page can replace them, as Zone.js and fake timers do.
const {apply} = Reflect;
const {stringify} = JSON;
const {WeakRef: WeakReference} = scope;
const resolved = Promise.resolve(), {then} = Promise.prototype;
// A worker gets its timers only after this has run.
const later = scope.setTimeout ?? ((/** @type {() => void} */ task) => setTimeout(task));
const deliver = scope.plateauDeliver;
delete scope.plateauDeliver;

const BATCH_CHARACTERS = 1 << 16;
let batch = "";
let isFlushDue = false;

function flush() {
    isFlushDue = false;
    const records = batch;
    batch = "";
    if (records)
        deliver(`[${records.slice(1)}]`);
}

/** @param {string} members Those of a JSON array. */
function record(members) {
    batch += `,[${members}]`;
    if (batch.length > BATCH_CHARACTERS)
        flush();
}

/** A frame or a worker may be gone before the next mark. */
function flushSoon() {
    if (!isFlushDue)
        apply(then, resolved, [flush]);
    isFlushDue = true;
}

/**
 * @param {string} event
 * @param {(string|number)[]} details
 */
function tell(event, ...details) {
    record([event, ...details].map((detail) => stringify(detail)).join());
    flushSoon();
}

/**
 * Has `around` called in place of a method, which keeps its name and length.
 * @param {any} owner May be undefined.
 * @param {string} name
 * @param {(method: Function, receiver: any, values: any[]) => any} around
 */
function wrap(owner, name, around) {
    if (typeof owner?.[name] === "function")
        owner[name] = new Proxy(owner[name], {apply: around});
}
