// page.js: draws each chart while it is near the window, follows links, and prepares for print.
"use strict";

const FIRST_CHARTS = 12;

/** @type {Map<Element, Plot>} */
const plots = new Map();
/** @type {Element[]} */
let openedForPrint = [];

/** @param {string} selector */
function all(selector) {
    return /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
}

/** @param {HTMLElement} element */
function draw(element) {
    const plot = plots.get(element) ?? new Plot(element);
    plots.set(element, plot);
    if (!plot.chart)
        plot.draw();
}

function visiblePlots() {
    return all(".plot").filter((element) => !element.closest("details:not([open])"));
}

function redraw() {
    plots.forEach((plot) => plot.chart && plot.draw());
}

function goToLinkedWorkload() {
    const workload = document.getElementById(location.hash.slice(1));
    workload?.setAttribute("open", "");
    workload?.scrollIntoView();
}

function prepareForPrint() {
    document.documentElement.classList.add("printing");
    openedForPrint = all(".workload.failed:not([open]), .finding:not([open])");
    openedForPrint.forEach((details) => details.setAttribute("open", ""));
    redraw();
    visiblePlots().forEach(draw);
}

function returnFromPrint() {
    document.documentElement.classList.remove("printing");
    openedForPrint.forEach((details) => details.removeAttribute("open"));
    redraw();
}

document.documentElement.classList.add("scripted");
Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;

// The observer first reports after a frame has been painted, which a screenshot may not wait for.
visiblePlots().slice(0, FIRST_CHARTS).forEach(draw);

const nearWindow = new IntersectionObserver((entries) => {
    for (const {isIntersecting, target} of entries) {
        if (isIntersecting)
            draw(/** @type {HTMLElement} */ (target));
        else if (!document.documentElement.classList.contains("printing"))
            plots.get(target)?.erase();
    }
}, {rootMargin: "1500px"});
for (const element of all(".plot")) {
    element.tabIndex = 0;
    nearWindow.observe(element);
}

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
addEventListener("beforeprint", prepareForPrint);
addEventListener("afterprint", returnFromPrint);
addEventListener("hashchange", goToLinkedWorkload);
// A link to where the page already is changes no hash.
for (const link of all("nav a"))
    link.onclick = () => setTimeout(goToLinkedWorkload);
goToLinkedWorkload();
