// stacks.js: numbers the page's stacks, and describes each once.

// A library may call WebGL dozens of frames below the page's own line.
const STACK_FRAMES = 64;
const NativeError = scope.Error;
const {captureStackTrace} = NativeError;
/** @type {Map<string, number>} */
const stackNumbers = new Map();
/** @type {Map<string, number>} */
const scriptNumbers = new Map();

/**
 * @param {unknown} _error
 * @param {CallSite[]} frames
 */
function keepFrames(_error, frames) {
    return frames;
}

/**
 * They hold their receivers, so they must not be kept.
 * @returns {CallSite[]}
 */
function captureFrames() {
    const {prepareStackTrace, stackTraceLimit} = NativeError;
    Reflect.set(NativeError, "prepareStackTrace", keepFrames);
    Reflect.set(NativeError, "stackTraceLimit", STACK_FRAMES);
    /** @type {{stack?: CallSite[]}} */
    const holder = {};
    captureStackTrace(holder);
    const frames = holder.stack;
    Reflect.set(NativeError, "prepareStackTrace", prepareStackTrace);
    Reflect.set(NativeError, "stackTraceLimit", stackTraceLimit);
    return Array.isArray(frames) ? frames : [];
}

/** @param {CallSite} frame */
function describeFrame(frame) {
    return [
        stringify(frame.getScriptNameOrSourceURL() ?? ""), stringify(frame.getFunctionName() ?? ""),
        frame.getLineNumber() ?? 0, frame.getColumnNumber() ?? 0,
        frame.getEnclosingLineNumber() ?? 0, frame.getEnclosingColumnNumber() ?? 0
    ].join();
}

/** The current stack's number, from 1. */
function numberStack() {
    const frames = captureFrames();
    let key = "";
    for (let i = 0; i < frames.length; i++) {
        const url = frames[i].getScriptNameOrSourceURL() ?? "";
        if (!scriptNumbers.has(url))
            scriptNumbers.set(url, scriptNumbers.size);
        key += `${scriptNumbers.get(url)}:${frames[i].getPosition()} `;
    }
    let number = stackNumbers.get(key);
    if (!number) {
        stackNumbers.set(key, number = stackNumbers.size + 1);
        record(`"stack",${number},[${frames.map((frame) => `[${describeFrame(frame)}]`).join()}]`);
    }
    return number;
}
