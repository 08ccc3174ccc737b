// agent.js: the `plateau` object that a page calls, and the hidden one that plateau calls.

/** @type {(() => void)|undefined} Lets the page go on after a mark. */
let release;
let collectedUpTo = 0;

/** @returns {Promise<void>} */
function endCycle() {
    tell(release ? "unawaited" : "cycle");
    flush();
    return new Promise((resolve) => release = resolve);
}

/** @returns {Promise<void>} */
function nextTask() {
    return new Promise((resolve) => later(resolve));
}

/**
 * A collection in a task of its own is exact. In any other, a stale word on the native stack may
 * keep a context, but while the page stands still at a line no task can run.
 */
async function collect() {
    if (config.readsLines)
        plateauCollectGarbage();
    if (!config.readsLines || lastContextId > collectedUpTo)
        await plateauCollectGarbage({type: "major", execution: "async"});
    collectedUpTo = lastContextId;
    // For the page's finalizers, which may delete objects.
    await nextTask();
}

/** @returns {() => Promise<unknown>|undefined} Gives the frame that the page is waiting for. */
function watchFrames() {
    /** @type {Promise<unknown>|undefined} */
    let coming;
    wrap(scope, "requestAnimationFrame", (method, receiver, values) => {
        coming = coming ?? new Promise((resolve) => apply(method, receiver, [() => {
                                                              coming = undefined;
                                                              resolve(nextTask());
                                                          }]));
        return apply(method, receiver, values);
    });
    return () => coming;
}

/** @param {string} url */
async function runScenario(url) {
    const comingFrame = watchFrames();
    if (document.readyState !== "complete")
        await new Promise((resolve) => addEventListener("load", resolve, {once: true}));
    const scenario = await import(url);
    if (typeof scenario.default !== "function")
        throw new TypeError("the scenario's default export must be a function");
    await scenario.setup?.();
    tell("scenario");
    for (let cycle = 0;; cycle++) {
        await scenario.default(cycle);
        // Engines put their deletes off until the next frame.
        await comingFrame();
        await endCycle();
    }
}

/**
 * Has the page stand still after each line, until plateau has read it.
 * @param {Function} method
 * @param {any} receiver
 * @param {any[]} values
 */
function printAndWait(method, receiver, values) {
    flush();
    apply(method, receiver, values);
    debugger;
}

/** @param {string} event */
function tellOfCall(event) {
    return (/** @type {Function} */ method, /** @type {any} */ receiver,
            /** @type {any[]} */ values) => {
        tell(event);
        return apply(method, receiver, values);
    };
}

/** @param {string} scenario */
function watchTopPage(scenario) {
    // A browser lets a script close only the windows that a script has opened.
    wrap(scope, "close", () => tell("closed"));
    addEventListener("DOMContentLoaded", () => {
        const [load] = /** @type {any[]} */ (performance.getEntriesByType("navigation"));
        tell("loaded", load?.responseStatus ?? 0);
    });
    if (scenario)
        runScenario(scenario);
}

scope.plateau = {
    cycle: () => config.countsCalls ? endCycle() : nextTask(),
    /** @param {string} name */
    open(name) {
        tell("open", String(name));
        flush();
    },
};

Object.defineProperty(scope, "plateauAgent", {
    value: {
        watchTopPage,
        collect,
        report() {
            tellOfCollectedContexts();
            flush();
        },
        reportDropped() {
            tellOfDroppedObjects();
            flush();
        },
        find: findLive,
        resume() {
            release?.();
            release = undefined;
        },
    },
});

watchWebGl();
wrap(scope.GPU?.prototype, "requestAdapter", tellOfCall("webgpu-adapter"));
wrap(scope.GPUAdapter?.prototype, "requestDevice", tellOfCall("webgpu-device"));
if (config.readsLines)
    for (const name of ["log", "info", "debug", "warn", "error"])
        wrap(console, name, printAndWait);
