"""The HTML report, in headless Chromium."""
import os
import shutil

import pytest
from saved_results import AWKWARD, MIB, SHOWN, crashed, leaking, passing, regressed, render
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("headless", "disable-gpu", "disable-quic", "disable-background-networking",
                 "disable-component-update", "disable-dev-shm-usage", "window-size=1280,900"):
        options.add_argument("--" + flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        yield driver


class Page:
    def __init__(self, browser):
        self.browser = browser

    def open(self, path):
        self.browser.get(path.as_uri())
        self.wait_for("canvas")

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return [element.get_property("textContent").strip() for element in self.all(selector)]

    def wait_for(self, selector):
        return WebDriverWait(self.browser, 30, 0.05).until(lambda _: self.all(selector))[0]

    def lines(self, selector):
        """The points that Chart.js holds for each line of a figure."""
        self.browser.execute_script("arguments[0].scrollIntoView()", self.wait_for(selector))
        return self.browser.execute_script(
            "return Object.fromEntries(Chart.getChart(arguments[0]).data.datasets.map("
            "line => [line.label, line.data.map(point => [point.x, point.y])]))",
            self.wait_for(selector + " canvas"))

    def prefer(self, scheme):
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {
            "features": [{"name": "prefers-color-scheme", "value": scheme}]})


@pytest.fixture
def page(browser):
    yield Page(browser)
    # A script's exception shows here, and so does a request that the page's policy blocked.
    assert browser.get_log("browser") == []


def test_real_leak_shows_its_picture_holder_source_and_sawtooth(cli, root, tmp_path, page):
    path = tmp_path / "report.html"
    outcome = cli("run", root / "workloads/leaks/pk-exercise-leak.json", "--html", path)
    assert outcome.status == 1, outcome
    page.open(path)
    assert page.wait_for(".finding img").get_property("naturalWidth") > 0
    assert "NodePool" in page.wait_for(".hint").text
    assert "3 x Armature" in page.wait_for(".chain summary").text
    assert "pk-exercise.js" in page.wait_for(".chain .place").text
    script = (root / "workloads/scripts/pk-exercise.js").read_text().splitlines()
    marked = page.wait_for(".chain .here")
    assert marked.text.strip() == script[int(marked.get_attribute("data-line")) - 1].strip()

    assert [y for _, y in page.lines("figure.leak")["end of cycle"]] == outcome.samples("textures")
    gpu = [y for _, y in page.lines(".timeline figure")["gpu_bytes"]]
    assert sum(later < earlier for earlier, later in zip(gpu, gpu[1:])) >= 20


def test_metric_is_plotted_against_its_baseline_allowance_and_budget(cli, tmp_path, page):
    result = regressed("c")
    result["metrics"]["gpu_bytes"].update(allowance=MIB / 4, budget=10 * MIB)
    page.open(render(cli, tmp_path, "--html", result))
    assert page.lines("figure.regression") == {
        "end of cycle": [[cycle, 8] for cycle in range(1, 25)],
        "baseline": [[1, 6], [24, 6]], "baseline peak": [[1, 7], [24, 7]],
        "allowance": [[12, 8], [24, 11]], "budget": [[1, 10], [24, 10]]}
    assert page.texts("figcaption b") == ["gpu_bytes", "textures"]
    assert "heap_bytes was not measured: own allocator" in page.texts(".notes li")


def test_text_stays_text_everywhere(cli, tmp_path, page):
    def structure(text):
        page.open(render(cli, tmp_path, "--html", leaking(text, text), crashed("d", text)))
        return page.browser.execute_script(
            "return [...document.querySelectorAll(':not(canvas, .legend *)')].map(e => e.tagName)")

    assert structure("plain") == structure(AWKWARD)
    for selector in "h2", "nav a", "figcaption b", ".stack b", ".here", ".notes li":
        assert SHOWN in page.texts(selector), selector
    for selector in ".hint", ".place", ".cause", ".output", ".chain summary", ".run":
        assert SHOWN in page.texts(selector)[0], selector


def test_long_run_is_thinned_without_losing_a_spike(cli, tmp_path, page):
    result = leaking("long", cycles=10000)
    result["metrics"]["textures"]["samples"][7776] = 50000
    page.open(render(cli, tmp_path, "--html", result))
    points = page.lines("figure.leak")["end of cycle"]
    assert len(points) < 500
    assert [points[0], points[-1]] == [[1, 5], [10000, 10004]]
    assert [7777, 50000] in points


def test_many_workloads_are_drawn_only_when_reached(cli, tmp_path, page):
    page.open(render(cli, tmp_path, "--html", *(passing(f"w{i}") for i in range(20)), leaking("b")))
    assert page.texts("nav a")[0] == "b"
    assert not page.all("#workload-21 canvas")
    page.all("nav a")[-1].click()
    assert page.wait_for("#workload-21 canvas").is_displayed()


def test_charts_follow_the_colour_scheme(cli, tmp_path, page):
    def line_colour(_=None):
        return page.browser.execute_script(
            "return Chart.getChart(document.querySelector('canvas')).data.datasets[0].borderColor")

    page.prefer("light")
    page.open(render(cli, tmp_path, "--html", leaking("b")))
    light = line_colour()
    page.prefer("dark")
    WebDriverWait(page.browser, 30, 0.05).until(lambda _: line_colour() != light)
    assert line_colour() == page.browser.execute_script(
        "return getComputedStyle(document.body).getPropertyValue('--leak').trim()")


def test_screens_are_listed_largest_first(page, cli, program, tmp_path):
    cli("run", "--html", "report.html", "--open", r"opening (\w+)", "--env", "FONT=2",
        *program("screens", "by_turns"))
    page.open(tmp_path / "report.html")
    assert page.texts(".screens td") == ["shop", "4", "80.0 KiB", "80.0 KiB", "64.0 KiB", "pass",
                                         "battle", "4", "1.1 MiB", "1.0 MiB", "nothing", "pass"]
    assert page.texts(".finding strong") == ["128x128 RGBA8 texture, 64.0 KiB left behind"]
