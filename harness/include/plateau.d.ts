/**
 * What `plateau run --page` gives a page, its frames and its workers. Elsewhere it does not exist,
 * so a page that also ships calls `globalThis.plateau?.cycle()`.
 */
interface Plateau {
    /** Ends a cycle. Await it: the sample is taken before the promise resolves. */
    cycle(): Promise<void>;
    /** Opens a screen, which lasts until the next one opens or the cycle ends. */
    open(name: string): void;
}

declare var plateau: Plateau;
