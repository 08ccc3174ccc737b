"""Headless Chromium and Firefox, and a report that is open in one."""
import os
import shutil
import subprocess

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.chrome.service import Service as ChromeService
from selenium.webdriver.common.by import By
from selenium.webdriver.firefox.service import Service as FirefoxService
from selenium.webdriver.support.ui import WebDriverWait


def start_chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("headless", "disable-gpu", "disable-quic", "disable-background-networking",
                 "disable-component-update", "disable-dev-shm-usage", "window-size=1280,900"):
        options.add_argument("--" + flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    return webdriver.Chrome(service=ChromeService(shutil.which("chromedriver")), options=options)


def start_firefox(prefix):
    driver = shutil.which("geckodriver") or prefix / "bin/geckodriver"
    if not os.path.exists(driver) and (not shutil.which("micromamba") or subprocess.run(
            ["micromamba", "create", "--yes", "--quiet", "--prefix", prefix, "--channel",
             "conda-forge", "geckodriver"]).returncode):
        pytest.skip("Debian has no geckodriver, so Firefox needs micromamba and conda-forge")
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr")
    for flag in ("-headless", "--width=1280", "--height=900"):
        options.add_argument(flag)
    return webdriver.Firefox(service=FirefoxService(str(driver), log_path=os.devnull),
                             options=options)


class Page:
    def __init__(self, browser):
        self.browser = browser

    def open(self, path, anchor="", awaited="canvas"):
        self.browser.get("about:blank")
        self.browser.get(path.as_uri() + anchor)
        self.wait_for(awaited)

    def run(self, script, *arguments):
        return self.browser.execute_script(script, *arguments)

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return [element.get_property("textContent").strip() for element in self.all(selector)]

    def until(self, condition):
        return WebDriverWait(self.browser, 30, 0.02).until(lambda _: condition())

    def wait_for(self, selector):
        return self.until(lambda: self.all(selector))[0]

    def mouse(self):
        return ActionChains(self.browser, duration=0)

    def chart(self, selector, expression):
        """The value of an expression about `chart`, which is Chart.js's for that figure."""
        self.run("arguments[0].scrollIntoView({block: 'center'})", self.wait_for(selector))
        return self.run(f"const chart = Chart.getChart(arguments[0]); return {expression}",
                        self.wait_for(selector + " canvas"))

    def lines(self, selector):
        return self.chart(selector, "Object.fromEntries(chart.data.datasets.map("
                          "line => [line.label, line.data.map(point => [point.x, point.y])]))")

    def tooltip(self, selector, offset):
        """Its lines, with the mouse that many pixels from the chart's middle."""
        lines = "[...chart.tooltip.title ?? [], " \
            "...chart.tooltip.body?.flatMap(p => p.lines) ?? []]"
        before = self.chart(selector, lines)
        self.mouse().move_to_element_with_offset(self.wait_for(selector + " canvas"), offset,
                                                 0).perform()
        return self.until(lambda: (now := self.chart(selector, lines)) != before and now)

    def prefer(self, scheme):
        if self.browser.name == "firefox":
            pytest.skip("only Chromium can be told to change its colour scheme")
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {
            "features": [{"name": "prefers-color-scheme", "value": scheme}]})

    def complaints(self):
        """A script's exceptions, and requests that the page's policy has blocked."""
        return [] if self.browser.name == "firefox" else self.browser.get_log("browser")
