// view.js: which part of a chart is shown, and on what scale. It knows nothing of the page.
"use strict";

/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point & {slope: number}} Guide A straight line from a point on. */
/**
 * What chart.c leaves on a plot. Each line's values are steps from the one before.
 * @typedef {object} Figures
 * @property {boolean} bytes
 * @property {boolean} [grows]
 * @property {number[]} [seconds] Without them, the points are cycles.
 * @property {Record<string, number[]>} lines
 * @property {Record<string, Guide>} guides
 */
/** @typedef {{size: number, name: string}} Unit */

const BYTE_UNITS = ["B", "KiB", "MiB", "GiB", "TiB"];
// About one for every few pixels. With more, a sawtooth would be a solid block.
const STRETCHES = 120;
const LEAST_POINTS = 8;

/** @param {number} value */
function formatNumber(value, digits = 3) {
    return value.toLocaleString("en", {maximumFractionDigits: digits});
}

/**
 * @param {number} bytes
 * @returns {Unit}
 */
function unitFor(bytes) {
    const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), BYTE_UNITS.length - 1);
    return {size: 1024 ** power, name: " " + BYTE_UNITS[power]};
}

/** @param {number[]} values */
function extent(values) {
    return values.reduce(([low, high], value) => [Math.min(low, value), Math.max(high, value)],
                         [Infinity, -Infinity]);
}

class View {
    /** @param {Figures} figures */
    constructor(figures) {
        this.figures = figures;
        this.lines = Object.entries(figures.lines).map(([name, steps]) => {
            let sum = 0;
            return {name, values: steps.map((step) => (sum += step))};
        });
        this.count = this.lines[0].values.length;
        this.first = 0;
        this.last = this.count - 1;
        this.cursor = this.last;
    }

    /** @param {number} index */
    x(index) {
        return this.figures.seconds?.[index] ?? index + 1;
    }

    /**
     * @param {number} first
     * @param {number} length
     */
    show(first, length) {
        const shown = Math.min(Math.max(Math.round(length), LEAST_POINTS), this.count);
        this.first = Math.min(Math.max(Math.round(first), 0), this.count - shown);
        this.last = this.first + shown - 1;
        this.cursor = Math.min(Math.max(this.cursor, this.first), this.last);
    }

    /** @param {number} factor */
    zoom(factor) {
        const length = Math.max((this.last - this.first + 1) / factor, LEAST_POINTS);
        this.show(this.cursor - length / 2, length);
    }

    /** @param {number} index */
    moveTo(index) {
        const cursor = Math.min(Math.max(index, 0), this.count - 1);
        const beyond = Math.max(cursor - this.last, 0) + Math.min(cursor - this.first, 0);
        this.show(this.first + beyond, this.last - this.first + 1);
        this.cursor = cursor;
    }

    isThinned() {
        return this.last - this.first >= 2 * STRETCHES;
    }

    /** The points to draw: the extremes of each stretch. All lines share them. */
    indices() {
        const length = this.isThinned() ? Math.ceil((this.last - this.first + 1) / STRETCHES) : 1;
        const kept = new Set([this.first, this.last, this.cursor]);
        for (let start = this.first; start <= this.last; start += length) {
            for (const {values} of this.lines) {
                const stretch = values.slice(start, Math.min(start + length, this.last + 1));
                extent(stretch).forEach((value) => kept.add(start + stretch.indexOf(value)));
            }
        }
        return [...kept].sort((a, b) => a - b);
    }

    /** Every line's points, and the ends of the guides that reach this far. */
    points() {
        const indices = this.indices();
        const [left, right] = [this.x(this.first), this.x(this.last)];
        return [
            ...this.lines.map(
                ({name, values}) => ({
                    name,
                    points: indices.map((index) => ({x: this.x(index), y: values[index]}))
                })),
            ...Object.entries(this.figures.guides)
                .filter(([, from]) => from.x <= right)
                .map(([name, from]) => ({
                         name,
                         points: [Math.max(left, from.x), right].map(
                             (x) => ({x, y: from.y + from.slope * (x - from.x)}))
                     })),
        ];
    }

    /**
     * Growth gets the whole height. Other lines stretch the axis only if they lie near.
     * @param {{name: string, points: Point[]}[]} drawn
     */
    scale(drawn) {
        const fitted = drawn.slice(0, this.figures.grows ? 1 : this.lines.length);
        let [low, high] = extent(fitted.flatMap(({points}) => points.map(({y}) => y)));
        low = this.figures.grows ? low : Math.min(low, 0);
        const reach = Math.max(high - low, 1);
        const [floor, ceiling] = [low - reach, high + reach];
        for (const {points} of drawn) {
            const [least, most] = extent(points.map(({y}) => y));
            if (least >= floor && most <= ceiling)
                [low, high] = [Math.min(low, least), Math.max(high, most)];
        }
        // Three decimals have to tell the ticks apart.
        const size = Math.min(Math.max(-low, high), 100 * reach);
        const unit = this.figures.bytes ? unitFor(size) : {size: 1, name: ""};
        return {low, high: Math.max(high, low + 1), unit};
    }

    /** @param {number} value */
    describe(value) {
        const unit = unitFor(Math.abs(value));
        if (!this.figures.bytes || unit.size === 1)
            return formatNumber(value) + (this.figures.bytes ? unit.name : "");
        return `${formatNumber(value / unit.size, 1)}${unit.name} (${formatNumber(value, 0)} B)`;
    }

    /** @param {number} index */
    title(index) {
        return this.figures.seconds ? `${formatNumber(this.x(index), 6)} s`
                                    : `cycle ${formatNumber(this.x(index))}`;
    }
}
