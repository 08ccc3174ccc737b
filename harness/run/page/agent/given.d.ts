/** What the agent finds when it starts. The scripts beside this file are joined in one function. */

/** From targets.c. */
declare const config: {
    /** For each row of the table in webgl.c: a method's name, its role and its arguments. */
    calls: [string, "create"|"delete"|"bind"|"tune"|"store"|"paint", string][];
    /** A console line may end a cycle or open a screen. */
    readsLines: boolean;
    /** `plateau.cycle()` is what ends one. */
    countsCalls: boolean;
    /** The side of a thumbnail. 0: none is wanted. */
    pictureSide: number;
};

/** V8's, from --expose-gc-as. */
declare function plateauCollectGarbage(options?: object): Promise<void>|void;

/** V8's view of one frame. */
interface CallSite {
    getScriptNameOrSourceURL(): string|null|undefined;
    getPosition(): number;
    getLineNumber(): number|null;
    getColumnNumber(): number|null;
    getEnclosingLineNumber(): number|null;
    getEnclosingColumnNumber(): number|null;
    getFunctionName(): string|null;
}

/** Older compilers lack it. */
interface Weak<T> {
    deref(): T|undefined;
}
