// plot.js: one chart on the page: its drawing, its tooltip, and zooming by mouse and keyboard.
"use strict";

/**
 * `color` names a custom property of page.css. Measured lines are solid; guides have a `stroke`.
 * @type {Record<string, {label: string, color: string, width: number, fill?: boolean,
 *                        stroke?: "dashed" | "dotted"}>}
 */
const LINES = {
    samples: {label: "end of cycle", color: "--tone", width: 2, fill: true},
    peaks: {label: "peak in cycle", color: "--tone-soft", width: 1.25},
    baseline: {label: "baseline", color: "--baseline", width: 1.5, stroke: "dashed"},
    baselinePeak: {label: "baseline peak", color: "--baseline", width: 1, stroke: "dotted"},
    allowance: {label: "allowance", color: "--allowance", width: 1.5, stroke: "dashed"},
    budget: {label: "budget", color: "--budget", width: 1.5, stroke: "dashed"},
    gpu: {label: "gpu_bytes", color: "--accent", width: 1.5, fill: true},
    rss: {label: "rss_bytes", color: "--rss", width: 1.5},
};
const DASHES = {
    dashed: [5, 4],
    dotted: [2, 3]
};
const ZOOM_FACTOR = 4;
const POINTS_WORTH_ZOOMING = 48;
const LEAST_DRAG_PIXELS = 6;

/** @type {Record<string, (view: View) => void>} */
const KEYS = {
    "ArrowLeft": (view) => view.moveTo(view.cursor - 1),
    "ArrowRight": (view) => view.moveTo(view.cursor + 1),
    "PageUp": (view) => view.moveTo(view.cursor - (view.last - view.first)),
    "PageDown": (view) => view.moveTo(view.cursor + (view.last - view.first)),
    "Home": (view) => view.moveTo(0),
    "End": (view) => view.moveTo(view.count - 1),
    "+": (view) => view.zoom(ZOOM_FACTOR),
    "=": (view) => view.zoom(ZOOM_FACTOR),
    "-": (view) => view.zoom(1 / ZOOM_FACTOR),
    "0": (view) => view.show(0, view.count),
};
const BUTTONS = [["+", "+", "Zoom in"], ["-", "\u2212", "Zoom out"], ["0", "All", "Show all"]];

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 */
function addElement(parent, tag, className = "", text = "") {
    return Object.assign(parent.appendChild(document.createElement(tag)),
                         {className, textContent: text});
}

// The measured lines share their points, so the nearest of the first is that of all.
Chart.Interaction.modes.measured = (/** @type {any} */ chart, /** @type {Point} */ event) => {
    /** @type {number[]} */
    const distances = chart.getDatasetMeta(0).data.map((/** @type {Point} */ point) =>
                                                           Math.abs(point.x - event.x));
    const index = distances.indexOf(Math.min(...distances));
    /** @type {{guide: boolean}[]} */
    const lines = chart.data.datasets;
    return lines.filter(({guide}) => !guide)
        .map((_, datasetIndex) =>
                 ({element: chart.getDatasetMeta(datasetIndex).data[index], datasetIndex, index}));
};

class Plot {
    /** @param {HTMLElement} element */
    constructor(element) {
        this.element = element;
        this.figure = /** @type {HTMLElement} */ (element.closest("figure"));
        this.view = new View(JSON.parse(element.dataset.chart ?? ""));
        /** @type {number[]} */
        this.indices = [];
        /** @type {any} */
        this.chart = null;

        const name = this.figure.querySelector("figcaption")?.textContent ?? "Memory over time";
        element.setAttribute("role", "application");
        element.setAttribute("aria-label", `${name}. Arrow keys read values; plus and minus zoom.`);
        const footer = addElement(this.figure, "div", "footer");
        this.remark = addElement(footer, "span", "remark");
        this.readout = addElement(this.figure, "output");
        if (this.view.count > POINTS_WORTH_ZOOMING) {
            for (const [key, text, title] of BUTTONS) {
                Object.assign(addElement(footer, "button", "", text),
                              {title, ariaLabel: title, onclick: () => this.press(key)});
            }
        }
        this.listen();
    }

    listen() {
        const {element, view} = this;
        element.onkeydown = (event) => {
            if (!(event.key in KEYS) || event.ctrlKey || event.metaKey || event.altKey)
                return;
            event.preventDefault();
            this.press(event.key);
            this.pointAtCursor();
        };
        element.onfocus = () => element.matches(":focus-visible") && this.pointAtCursor();
        element.ondblclick = () => this.press("0");
        element.onmousedown = (start) => addEventListener("mouseup", (end) => {
            const [first, last] = extent([start, end].map((event) => this.indexAt(event)));
            view.cursor = Math.round((first + last) / 2);
            if (Math.abs(end.clientX - start.clientX) < LEAST_DRAG_PIXELS)
                return;
            view.show(first, last - first + 1);
            this.draw();
        }, {once: true});
    }

    /** @param {MouseEvent} event */
    indexAt(event) {
        const x = event.clientX - this.element.getBoundingClientRect().left;
        return this.indices[Chart.Interaction.modes.measured(this.chart, {x})[0].index];
    }

    /** @param {string} key */
    press(key) {
        KEYS[key](this.view);
        this.draw();
    }

    /** @param {number} index */
    valuesAt(index) {
        return this.view.lines.map(
            ({name, values}) => `${LINES[name].label}: ${this.view.describe(values[index])}`);
    }

    pointAtCursor() {
        const {view} = this;
        const index = this.indices.indexOf(view.cursor);
        this.readout.textContent =
            [view.title(view.cursor), ...this.valuesAt(view.cursor)].join("; ");
        if (!this.chart || index < 0)
            return;
        this.chart.setActiveElements(view.lines.map((_, datasetIndex) => ({datasetIndex, index})));
        this.chart.update();
    }

    /** @param {string} property */
    color(property) {
        return getComputedStyle(this.element).getPropertyValue(property).trim();
    }

    /**
     * @param {string} name
     * @param {Point[]} points
     * @param {Unit} unit
     */
    dataset(name, points, unit) {
        const line = LINES[name];
        const color = this.color(line.color);
        return {
            label: line.label,
            guide: line.stroke !== undefined,
            data: points.map(({x, y}) => ({x, y: y / unit.size})),
            order: line.stroke ? 0 : 1,
            borderColor: color,
            borderWidth: this.view.isThinned() && !line.stroke ? 1 : line.width,
            borderDash: line.stroke && DASHES[line.stroke],
            borderJoinStyle: "round",
            backgroundColor: color + "1f",
            fill: line.fill ? "start" : false,
            pointRadius: points.length === 1 ? 2 : 0,
            pointHoverRadius: line.stroke ? 0 : 3,
        };
    }

    /** @param {{low: number, high: number, unit: Unit}} scale */
    options({low, high, unit}) {
        const {view} = this;
        const isTimed = view.figures.seconds !== undefined;
        const ticks = {color: this.color("--muted"), font: {size: 11}};
        const grid = {color: this.color("--grid"), drawBorder: false, tickLength: 6};
        const margin = (high - low) / 20;
        return {
            animation: false,
            parsing: false,
            maintainAspectRatio: false,
            interaction: {mode: "measured"},
            scales: {
                x: {
                    type: "linear",
                    min: isTimed && view.first === 0 ? 0 : view.x(view.first),
                    max: view.x(view.last),
                    grid: {...grid, drawOnChartArea: false},
                    ticks: {
                        ...ticks,
                        maxRotation: 0,
                        maxTicksLimit: isTimed ? 12 : 6,
                        precision: isTimed ? undefined : 0,
                        callback: (/** @type {number} */ x) =>
                            formatNumber(x, 4) + (isTimed ? " s" : "")
                    },
                },
                y: {
                    min: (low === 0 ? 0 : low - margin) / unit.size,
                    max: (high + margin) / unit.size,
                    grid,
                    ticks: {
                        ...ticks,
                        includeBounds: false,
                        maxTicksLimit: 6,
                        precision: unit.size > 1 ? undefined : 0,
                        callback: (/** @type {number} */ y) => formatNumber(y) + unit.name
                    },
                },
            },
            plugins: {
                legend: {display: false},
                tooltip: {
                    displayColors: false,
                    caretSize: 0,
                    bodyFont: {size: 11},
                    callbacks: {
                        title: (/** @type {any[]} */[item]) =>
                            view.title(this.indices[item.dataIndex]),
                        label: (/** @type {any} */ item) =>
                            this.valuesAt(this.indices[item.dataIndex])[item.datasetIndex],
                    },
                },
            },
        };
    }

    /** @param {string} name */
    addToLegend(name) {
        const legend = this.element.closest("section")?.querySelector(".legend");
        if (!legend || legend.querySelector(`[data-name="${name}"]`))
            return;
        const line = LINES[name];
        const entry = addElement(legend, "span", this.figure.className, line.label);
        entry.dataset.name = name;
        entry.style.order = String(Object.keys(LINES).indexOf(name));
        entry.style.setProperty("--stroke", `2px ${line.stroke ?? "solid"} var(${line.color})`);
    }

    draw() {
        const {view} = this;
        const drawn = view.points();
        const scale = view.scale(drawn);
        const remarks = drawn.flatMap(({name, points}) => {
            const [least, most] = extent(points.map(({y}) => y));
            return least > scale.high || most < scale.low
                       ? `${LINES[name].label} is off the chart, at ${view.describe(most)}`
                       : [];
        });
        this.remark.textContent =
            [...remarks, ...view.isThinned() ? ["Drag to zoom"] : []].join("; ");
        drawn.forEach(({name}) => this.addToLegend(name));

        this.erase();
        this.indices = view.indices();
        this.chart = new Chart(addElement(this.element, "canvas"), {
            type: "line",
            data: {datasets: drawn.map(({name, points}) => this.dataset(name, points, scale.unit))},
            options: this.options(scale),
        });
    }

    erase() {
        this.chart?.destroy();
        this.chart = null;
        this.element.replaceChildren();
    }
}
