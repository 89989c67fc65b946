"""Opens reports in headless Chromium. STEMDB_COMMAND names the command that writes them."""

import csv
import json
import os
import shutil
import subprocess
from collections import Counter
from datetime import datetime, timedelta, timezone
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

COMMAND = os.path.abspath(os.environ["STEMDB_COMMAND"])
MARKUP = "</script><script>document.title='ran'</script><img src=x onerror=alert(1)><!--&amp;"
JUNE = datetime(2025, 6, 1, tzinfo=timezone.utc)


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("--headless", "--no-first-run", "--window-size=1200,1600"):
        options.add_argument(flag)
    for feature in ("gpu", "quic", "background-networking", "component-update", "sync"):
        options.add_argument(f"--disable-{feature}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        yield driver


@pytest.fixture(autouse=True)
def page_is_quiet(browser, tmp_path, monkeypatch):
    """A script's error, and a request that the page's policy blocks, would each be logged."""
    monkeypatch.chdir(tmp_path)
    yield
    assert browser.get_log("browser") == []


def stemdb(*words, status=0):
    done = subprocess.run([COMMAND, *words], capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


def make_store(schema, events):
    Path("s.toml").write_text(schema)
    Path("s.jsonl").write_text("".join(json.dumps(event, default=str) + "\n" for event in events))
    stemdb("import", "s.stem", "s.jsonl", "--schema", "s.toml")


def show(browser, *options):
    stemdb("report", "s.stem", *options)
    browser.get(Path("s.html").resolve().as_uri())


def charted(browser, selector):
    """The data of the chart in the element, after a check that it has been painted."""
    chart = browser.execute_script(
        """const canvas = document.querySelector(arguments[0] + ' canvas');
        const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
        copy.drawImage(canvas, 0, 0);
        const {data} = copy.getImageData(0, 0, canvas.width, canvas.height);
        const {labels, datasets} = Chart.getChart(canvas).data;
        return {inked: data.filter((value, i) => i % 4 === 3 && value > 0).length, labels,
          series: Object.fromEntries(datasets.map((set) => [set.label || '', [...set.data]]))};""",
        selector,
    )
    assert chart["inked"] > 1000
    return chart["labels"], chart["series"]


def test_activity_and_channels_count_every_event(browser):
    make_store(
        '[channels.room]\nkind="symbol"\n[channels.who]\nkind="symbol"\n'
        '[channels.tags]\nkind="set"\n[channels.heat]\nkind="number"',
        (
            {
                "time": JUNE + timedelta(minutes=20 * i),
                "room": ["hall", "hall", "study"][i % 3],
                "who": f"p{i % 20}",
                "tags": ["a", "b"][: i % 3],
                "heat": i % 30 / 10,
            }
            for i in range(300)
        ),
    )
    show(browser)
    starts, series = charted(browser, "#activity")
    assert (starts[0], starts[-1]) == ("2025-06-01 00:00", "2025-06-05 03:00")
    assert series == {"hall": [2] * 100, "study": [1] * 100}

    Select(browser.find_element(By.TAG_NAME, "select")).select_by_visible_text("who")
    assert sum(charted(browser, "#activity")[1]["(other or none)"]) == 8 * 15
    assert charted(browser, ".cards > :nth-child(3)") == (["a", "b"], {"": [200, 100]})
    edges, series = charted(browser, ".cards > :nth-child(4)")
    assert (edges[3], series) == ("0.3", {"": [10] * 30})


def test_days_are_those_of_the_zone(browser):
    first = datetime(2025, 8, 31, 22, tzinfo=timezone.utc)
    make_store(
        'zone="Europe/Prague"\n[channels.room]\nkind="symbol"',
        ({"time": first + timedelta(hours=i)} for i in range(61 * 24 + 1)),
    )
    show(browser)
    starts, series = charted(browser, "#activity")
    days = dict(zip(starts, series["events"], strict=True))
    assert days.pop("2025-10-26") == 25
    assert (len(days), set(days.values())) == (60, {24})


@pytest.mark.parametrize("zone", ["UTC", "America/Los_Angeles", "Pacific/Kiritimati"])
def test_extreme_times_and_numbers(browser, zone):
    make_store(
        f'zone="{zone}"\n[channels.at]\nkind="vector"\ndimensions=2\nscale=1',
        [
            {"time": "0001-01-01T00:00:00Z", "at": [-1.7e308, 5e-324]},
            {"time": "9999-12-31T23:59:59Z", "at": [1.7e308, 5e-324]},
        ],
    )
    show(browser)
    counts = charted(browser, "#activity")[1]["events"]
    assert (counts[0], sum(counts), counts[-1]) == (1, 2, 1)


def test_the_map_shows_the_learned_places(browser):
    make_store(
        '[channels.at]\nkind="vector"\ndimensions=2\nscale=100\n'
        '[fields.place]\nchannels=["at"]\nvigilance=0.9',
        ({"time": JUNE, "at": at} for at in ([80, 60], [0, 0], [4, 2])),
    )
    show(browser)
    assert charted(browser, "#places-0")[1] == {"": [{"x": 2, "y": 1}, {"x": 80, "y": 60}]}
    assert "0..4, 0..2" in browser.find_element(By.ID, "places-0").text


def make_month(odd_activity):
    usual = [(7, "washing", "shower"), (8, "eating", "kettle"), (18, "resting", "sofa")]
    make_store(
        '[channels.activity]\nkind="symbol"\n[channels.sensor]\nkind="symbol"',
        (
            {"time": JUNE + timedelta(day, hours=hour), "activity": activity, "sensor": sensor}
            for day in range(30)
            for hour, activity, sensor in usual + [(12, odd_activity, "bell")] * (day == 22)
        ),
    )
    stemdb(
        "episodes", "learn", "s.stem", "--observe=sensor", "--goals=activity", "--time=..2025-06-20"
    )


def test_places_on_the_globe_are_listed_by_latitude_and_longitude(browser):
    make_store(
        '[channels.at]\nkind="geo"\n[fields.place]\nchannels=["at"]\nsize="500m"',
        (
            {"time": JUNE, "at": {"latitude": -24.001 * n, "longitude": 31.0005 + east}}
            for n, east in [(1, 0), (1, 0.002), (0.5, 1)]
        ),
    )
    show(browser)
    assert "-24.001..-24.001, 31.0005..31.0025" in browser.find_element(By.ID, "places-0").text


def test_remembered_and_inferred_steps_are_told_apart(browser):
    make_month("plumber")
    stemdb("episodes", "consolidate", "s.stem", "--drop-events", "--yes")
    show(browser)
    assert "holds no events" in browser.find_element(By.ID, "activity").text
    assert "2025-06-23" in browser.find_element(By.CSS_SELECTOR, "tr.chosen").text
    series = charted(browser, "#story")[1]
    rows = browser.execute_script(
        """const chart = Chart.getChart(document.querySelector('#story canvas'));
        const row = (bar) => chart.scales.y.ticks[chart.scales.y.getValueForPixel(bar.y)].label;
        return chart.data.datasets.flatMap(({data}, set) =>
          data.map((run, i) => [run.label, row(chart.getDatasetMeta(set).data[i])]));"""
    )
    assert {label for label, row in rows if row == "sensor"} == {"shower", "kettle", "bell", "sofa"}
    assert {"plumber", "bell"} <= {run["label"] for run in series["remembered"]}
    assert "shower" in {run["label"] for run in series["inferred"]}

    width = "const {x} = Chart.getChart(arguments[0]).scales; return x.max - x.min"
    canvas = browser.find_element(By.CSS_SELECTOR, "#story canvas")
    whole = browser.execute_script(width, canvas)
    ActionChains(browser).click(canvas).pause(0.5).perform()
    assert browser.execute_script(width, canvas) == pytest.approx(whole / 4)

    browser.find_elements(By.TAG_NAME, "button")[1].click()
    assert "plumber" not in str(charted(browser, "#story"))
    show(browser, "--episode", "29")
    assert browser.find_element(By.ID, "story").text.startswith("Episode 29,")
    assert "99" in stemdb("report", "s.stem", "--episode", "99", status=1)


def test_stored_text_stays_text(browser):
    make_month(MARKUP)
    stemdb("episodes", "consolidate", "s.stem")
    name = "<b>REPORT_DATA@script@</b>"
    make_store(
        f'[channels."{name}"]\nkind="symbol"\n[channels.at]\nkind="vector"\ndimensions=2\nscale=1\n'
        f'[fields."<i>"]\nchannels=["at", "{name}"]',
        [{"time": JUNE, name: MARKUP, "at": [0, 0]}],
    )
    show(browser)
    assert browser.title == "s.stem: stemdb report"
    assert browser.find_elements(By.CSS_SELECTOR, "main :is(img, b, i, script)") == []
    text = browser.find_element(By.TAG_NAME, "main").text
    assert name in text
    assert MARKUP[:30] in text
    assert charted(browser, ".cards > :nth-child(3)")[0] == [MARKUP]


def test_the_page_stays_small_with_very_many_labels(browser):
    make_store(
        '[channels.key]\nkind="symbol"',
        (
            {"time": JUNE + timedelta(seconds=i), "key": f"{i:0900}" if i % 10 else "often"}
            for i in range(30_000)
        ),
    )
    show(browser)
    assert Path("s.html").stat().st_size < 300_000
    labels, series = charted(browser, "#channels")
    assert (labels[0], series[""][0]) == ("often", 3000)


def test_only_an_earlier_report_is_replaced():
    stemdb("demo", "s.stem")
    before = Path("s.stem").read_bytes()
    assert "is not an earlier report" in stemdb("report", "s.stem", "-o", "s.stem", status=1)
    assert Path("s.stem").read_bytes() == before
    assert "No such file" in stemdb("report", "s.stem", "-o", "absent/r.html", status=1)
    for _ in range(2):
        stemdb("report", "s.stem", "-o", "r.html")
    assert Path("r.html").read_text() == stemdb("report", "s.stem", "-o", "-")
    assert Path("r.html").stat().st_mode & 0o077 == 0


def test_caviar(browser):
    folder = Path(os.environ.get("STEMDB_DATA", "absent"), "caviar")
    if not folder.exists():
        pytest.skip("STEMDB_DATA does not hold caviar/")
    stemdb("import", "s.stem", folder / "lobby.csv", "--schema", folder / "lobby.toml")
    show(browser)
    with open(folder / "lobby.csv") as rows:
        expected = Counter(row["activity"] for row in csv.DictReader(rows))
    assert {name: sum(data) for name, data in charted(browser, "#activity")[1].items()} == expected
