"""The HTML report, in headless Chromium and Firefox."""
import re

import pytest
from browsers import Page, start_chromium, start_firefox
from saved_results import (AWKWARD, MIB, SHOWN, crashed, leaking, metric, passing, regressed,
                           render)
from selenium.webdriver import Keys


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request, build):
    is_firefox = request.param == "firefox"
    with start_firefox(build / "geckodriver") if is_firefox else start_chromium() as driver:
        yield driver


@pytest.fixture
def page(browser):
    page = Page(browser)
    yield page
    assert page.complaints() == []


def test_real_leak_shows_its_picture_holder_source_and_sawtooth(cli, root, tmp_path, page):
    path = tmp_path / "report.html"
    outcome = cli("run", root / "workloads/leaks/pk-exercise-leak.json", "--html", path)
    assert outcome.status == 1, outcome
    page.open(path)
    assert page.wait_for(".finding img").get_property("naturalWidth") > 0
    assert "NodePool" in page.wait_for(".hint").text
    assert "3 x Armature" in page.wait_for(".chain summary").text
    assert "pk-exercise.js" in page.wait_for(".chain .place").text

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
        return page.run("return [...document.querySelectorAll(':not(canvas, .legend *, .footer, "
                        ".footer *, output)')].map(element => element.tagName)")

    assert structure("plain") == structure(AWKWARD)
    for selector in "h2", "nav a", "figcaption b", ".stack b", ".fix .at", ".notes li":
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
    assert not page.all("#workload-w19 canvas")
    page.all("nav a")[-1].click()
    assert page.wait_for("#workload-w19 canvas").is_displayed()


def test_charts_follow_the_colour_scheme(cli, tmp_path, page):
    def line_colour():
        return page.run(
            "return Chart.getChart(document.querySelector('canvas')).data.datasets[0].borderColor")

    page.prefer("light")
    page.open(render(cli, tmp_path, "--html", leaking("b")))
    light = line_colour()
    page.prefer("dark")
    page.until(lambda: line_colour() != light)
    assert line_colour() == page.run(
        "return getComputedStyle(document.body).getPropertyValue('--leak').trim()")
    page.run("dispatchEvent(new Event('beforeprint'))")
    assert line_colour() == light


def test_screens_are_listed_largest_first(page, cli, program, tmp_path):
    cli("run", "--html", "report.html", "--open", r"opening (\w+)", "--env", "FONT=2",
        *program("screens", "by_turns"))
    page.open(tmp_path / "report.html")
    assert page.texts(".screens td") == ["shop", "4", "80.0 KiB", "80.0 KiB", "64.0 KiB", "pass",
                                         "battle", "4", "1.1 MiB", "1.0 MiB", "nothing", "pass"]
    assert page.texts(".finding strong") == ["128x128 RGBA8 texture, 64.0 KiB left behind"]


def bytes_in(line):
    return int(re.search(r"([\d,]+) B\)?$", line)[1].replace(",", ""))


@pytest.fixture
def sawtooth(cli, gles, tmp_path, page):
    """The result of a long run, whose report is open."""
    run = cli("run", "--html", "report.html", *gles("sawtooth-leak", 5000))
    page.open(tmp_path / "report.html")
    page.run("[...document.querySelectorAll('figure')].find("
             "figure => figure.querySelector('b')?.textContent === 'gpu_bytes').id = 'gpu'")
    return run.result


def test_tooltips_give_the_figures_of_one_cycle_or_moment(page, sawtooth):
    gpu = sawtooth["metrics"]["gpu_bytes"]
    for offset in range(-60, 100, 13):
        title, sample, peak = page.tooltip("#gpu", offset)
        cycle = int(title.split()[1].replace(",", "")) - 1
        assert [bytes_in(sample), bytes_in(peak)] == [gpu["samples"][cycle], gpu["peaks"][cycle]]
    for offset in range(-300, 500, 90):
        title, *values = page.tooltip(".timeline figure", offset)
        assert list(map(bytes_in, values)) in [
            [point["gpu_bytes"], point["rss_bytes"]] for point in sawtooth["timeline"]
            if abs(point["seconds"] - float(title.split()[0])) < 1e-6]


def test_reader_can_zoom_to_single_cycles(page, sawtooth):
    samples = sawtooth["metrics"]["gpu_bytes"]["samples"]
    assert len(page.lines("#gpu")["end of cycle"]) < 500
    for _ in range(3):
        page.mouse().move_to_element(page.wait_for("#gpu canvas")).click_and_hold().move_by_offset(
            30, 0).release().perform()
    cycles, heights = zip(*page.lines("#gpu")["end of cycle"])
    assert 8 <= len(cycles) < 48 and cycles == tuple(range(cycles[0], cycles[-1] + 1))
    unit = samples[cycles[0] - 1] / heights[0]
    assert [height * unit for height in heights] == samples[cycles[0] - 1:cycles[-1]]
    page.all("#gpu button")[-1].click()
    assert page.chart("#gpu", "[chart.scales.x.min, chart.scales.x.max]") == [1, 5000]


def test_values_can_be_read_by_keyboard(cli, tmp_path, page):
    page.open(render(cli, tmp_path, "--html", leaking("long", cycles=10000)))
    page.wait_for("figure.leak .plot").send_keys(Keys.HOME, *[Keys.RIGHT] * 3, "+", "+", "+", "+")
    assert page.texts("figure.leak output")[0] == "cycle 4; end of cycle: 8"
    assert len(page.lines("figure.leak")["end of cycle"]) < 48


def test_sample_after_teardown_does_not_pull_the_allowance_down(cli, tmp_path, page):
    result = passing("late")
    result["metrics"]["textures"]["samples"][-1] = 0
    result["metrics"]["textures"].update(teardown_samples=1)
    page.open(render(cli, tmp_path, "--html", result))
    assert page.lines("figure.pass") == {"end of cycle": [[cycle, 5] for cycle in range(1, 24)],
                                         "allowance": [[12, 5], [23, 5]]}


@pytest.mark.parametrize("terms, off_chart", [
    ({"budget": 200 * MIB}, "budget is off the chart, at 200 MiB"),
    ({"verdict": "pass", "allowance": MIB}, ""),
])
def test_axis_fits_a_small_leak_and_its_labels_differ(cli, tmp_path, page, terms, off_chart):
    result = {**leaking("small"), "metrics": {"heap_bytes": metric(64 * MIB, 64, **terms)}}
    page.open(render(cli, tmp_path, "--html", result))
    low, high, labels = page.chart("figure", "[chart.scales.y.min, chart.scales.y.max, "
                                   "chart.scales.y.ticks.map(tick => tick.label)]")
    heights = [y for _, y in page.lines("figure")["end of cycle"]]
    assert (heights[-1] - heights[0]) / (high - low) > 0.8
    assert len(set(labels)) == len(labels) > 1 and off_chart in page.texts(".remark")[0]


def test_accepted_leak_stands_beside_its_baseline_in_net_figures(cli, gles, tmp_path, page):
    cli("update", "--accept-growth", "--name", "game", *gles("texture"))
    cli("run", "--name", "game", "--html", "report.html", *gles("texture", 96))
    page.open(tmp_path / "report.html")
    row = dict(zip(page.texts(".figures th"), page.texts(".figures td")))
    assert (row["Metric"], row["Verdict"]) == ("textures", "pass")
    assert row["Net level"] == row["Baseline level"] != row["Level"]
    assert row["Net peak"] == row["Baseline peak"]


def test_one_line_is_marked_and_it_is_the_same_in_every_report(cli, root, tmp_path, page):
    run = cli("run", "workloads/leaks/pk-exercise-leak.json", "--html", tmp_path / "report.html",
              cwd=root, env={"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": str(root)})
    page.open(tmp_path / "report.html")
    (marked,) = [line for line in page.all(".finding.leak .source span") if page.run(
        "return getComputedStyle(arguments[0]).backgroundColor", line) != "rgba(0, 0, 0, 0)"]
    assert "new cc.NodePool" in marked.text
    assert re.findall(r"^ +> (.*)", run.stdout, re.M) == [marked.text.strip()]
    assert f"pk-exercise.js,line={marked.get_attribute('data-line')}," in run.stdout + run.stderr
    assert marked.location["y"] < page.wait_for("figure").location["y"]


def test_selecting_a_hint_leaves_its_finding_open(cli, tmp_path, page):
    page.open(render(cli, tmp_path, "--html", leaking("b", "a long hint to copy")))
    page.mouse().move_to_element(page.wait_for(".hint")).click_and_hold().move_by_offset(
        50, 0).release().perform()
    assert page.run("return getSelection().toString()") and page.wait_for(".hint").is_displayed()


def test_link_names_its_workload_and_brings_it_to_the_top(cli, tmp_path, page):
    others = [passing(f"w{i}") for i in range(12)]
    page.open(render(cli, tmp_path, "--html", leaking("menü 1/2"), *others))
    anchor = page.wait_for(".anchor").get_dom_attribute("href")
    page.open(render(cli, tmp_path, "--html", leaking("b"), *others, passing("menü 1/2")), anchor)
    target = page.wait_for(":target")
    assert page.texts(":target h2") == ["menü 1/2"] and target.get_property("open")
    assert abs(page.run("return arguments[0].getBoundingClientRect().top", target)) < 2


@pytest.mark.parametrize("width", [320, 375, 1000])
def test_overview_shows_all_of_a_long_cause(cli, tmp_path, page, width):
    report = render(cli, tmp_path, "--html", leaking("b", "assets/ui/" * 20), passing("a"))
    (tmp_path / "frame.html").write_text(f'<iframe width={width} height=800 src="{report.name}">')
    page.open(tmp_path / "frame.html", awaited="iframe")
    page.browser.switch_to.frame(0)
    overview = page.wait_for("nav")
    assert overview.get_property("scrollWidth") <= overview.get_property("clientWidth") < width


def test_printing_unfolds_every_leak_and_folds_them_again(cli, tmp_path, page):
    def shown():
        return sum(line.is_displayed() for line in page.all(".fix .at"))

    page.open(render(cli, tmp_path, "--html", *(leaking(f"w{i}") for i in range(7))))
    page.run("dispatchEvent(new Event('beforeprint'))")
    assert shown() == 7 and page.all("#workload-w6 canvas")
    page.run("dispatchEvent(new Event('afterprint'))")
    assert len(page.all(".workload[open]")) == 5


def test_report_can_be_read_with_scripts_blocked(cli, tmp_path, page):
    result = {**crashed("d"), "output": "again\n" * 14}
    path = render(cli, tmp_path, "--html", leaking("b"), result)
    path.write_text(re.sub(r"script-src [^\"]*", "script-src 'none'", path.read_text()))
    page.open(path, awaited="main")
    page.wait_for(".figures summary").click()
    text = page.wait_for("main").text
    for part in ["The charts need JavaScript", "LEAK", "4.0 MiB per cycle", "src/ripple.c:41",
                 "+1 per cycle", "8.0 MiB", "again  (14 times)"]:
        assert part in text, text
    assert not page.all("canvas") and not page.wait_for(".plot").is_displayed()
    page.complaints()
