"""Activity over time, and the channels' cards."""

import csv
from collections import Counter
from datetime import datetime, timedelta, timezone
from pathlib import Path

import pytest
from page import number
from selenium.webdriver.support.select import Select
from stores import JUNE, make_store, real_data, rows_of, stemdb


def test_activity_and_channels_count_every_event(page):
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
    page.show()
    assert sum(page.bars("#activity")["(other or none)"]) == 8 * 15
    Select(page.find("select")).select_by_visible_text("room")
    assert page.bars("#activity") == {"hall": [2] * 100, "study": [1] * 100}
    starts = [row["From"] for row in page.table("#activity")]
    assert (starts[0], starts[-1]) == ("2025-06-01 00:00", "2025-06-05 03:00")

    assert page.labels(3) == [("a", 200), ("b", 100)]
    page.click(".cards > :nth-child(3)", "b")
    assert page.bars("#activity") == {"b": [1] * 100}
    assert page.bars(".cards > :nth-child(4)") == {"events": [10] * 30}
    assert page.table(".cards > :nth-child(4)")[3] == {"heat": "0.3 to below 0.4", "events": "10"}


def test_the_tables_of_counts_equal_the_commands(page):
    stemdb("demo", "s.stem")
    page.show()
    shown = {
        (row["From"], label): number(count)
        for row in page.table("#activity")
        for label, count in row.items()
        if label != "From" and count != "0"
    }
    assert shown == {
        (row["_period"][:16].replace("T", " "), row["activity"]): int(row["_events"])
        for row in rows_of("count", "s.stem", "--by=activity", "--per=hour")
    }
    for card, channel in [(1, "objects"), (2, "activity"), (4, "landmark")]:
        groups = rows_of("count", "s.stem", "--by", channel)
        assert dict(page.labels(card)) == {
            row[channel]: int(row["_events"]) for row in groups if row[channel]
        }


def test_a_rare_label_is_counted_and_can_be_seen_alone(page):
    stemdb("demo", "s.stem")
    page.show()
    assert min(bar["width"] for bar in page.boxes(".cards > :nth-child(2) .bar")) >= 2
    tallest = "Math.max(...chart.getDatasetMeta(0).data.map((bar) => bar.height || 0))"
    page.click("#activity", "fighting 60")
    assert {label: sum(bars) for label, bars in page.bars("#activity").items()} == {"fighting": 60}
    assert page.of_chart("#activity", tallest) > 100
    page.click("#activity", "fighting 60")
    assert len(page.bars("#activity")) == 6


def test_of_many_labels_the_rarest_are_shown_too(page):
    make_store(
        '[channels.key]\nkind="symbol"',
        ({"time": JUNE, "key": f"k{key}"} for key in range(1, 101) for _ in range(key)),
    )
    page.show()
    assert page.labels(1) == [(f"k{n}", n) for n in [*range(100, 70, -1), *range(30, 0, -1)]]
    page.click(".cards", "k100")
    assert page.bars("#activity") == {"k100": [100]}


@pytest.mark.parametrize("phone", [False, True])
@pytest.mark.parametrize(
    ("hours", "wide", "narrow"),
    [
        (7, ["00:00 1 Jun", "00:30", "01:00"], ["00:00 1 Jun", "02:00", "04:00"]),
        (110, ["00:00 1 Jun", "12:00", "00:00 2 Jun"], ["1 Jun 2025", "2 Jun", "3 Jun"]),
        (24 * 30, ["1 Jun 2025", "3 Jun", "5 Jun"], ["2 Jun 2025", "9 Jun", "16 Jun"]),
        (24 * 400, ["Jun 2025", "Jul", "Aug"], ["Jul 2025", "Oct", "Jan 2026"]),
    ],
)
def test_ticks_fall_on_round_times(page, hours, wide, narrow, phone):
    make_store(
        '[channels.room]\nkind="symbol"',
        ({"time": JUNE + timedelta(hours=hours * i / 100)} for i in range(100)),
    )
    page.show(phone=phone)
    names = page.of_chart("#activity", "chart.scales.x.ticks.map(({label}) => label.join(' '))")
    assert names[:3] == (narrow if phone else wide)


def test_days_are_those_of_the_zone(page):
    first = datetime(2025, 8, 31, 22, tzinfo=timezone.utc)
    make_store(
        'zone="Europe/Prague"\n[channels.room]\nkind="symbol"',
        ({"time": first + timedelta(hours=i)} for i in range(61 * 24 + 1)),
    )
    page.show()
    days = {row["From"]: row["events"] for row in page.table("#activity")}
    assert days.pop("2025-10-26") == "25"
    assert (len(days), set(days.values())) == (60, {"24"})
    ticks = page.of_chart("#activity", "chart.scales.x.ticks.map(({value}) => value)")
    assert ticks == list(range(0, 61, 7))


@pytest.mark.parametrize("zone", ["UTC", "America/Los_Angeles", "Pacific/Kiritimati"])
def test_extreme_times_and_numbers(page, zone):
    make_store(
        f'zone="{zone}"\n[channels.at]\nkind="vector"\ndimensions=2\nscale=1',
        [
            {"time": "0001-01-01T00:00:00Z", "at": [-1.7e308, 5e-324]},
            {"time": "9999-12-31T23:59:59Z", "at": [1.7e308, 5e-324]},
        ],
    )
    page.show()
    counts = page.bars("#activity")["events"]
    assert (counts[0], sum(counts), counts[-1]) == (1, 2, 1)


def test_the_page_stays_small_with_very_many_labels(page):
    make_store(
        '[channels.key]\nkind="symbol"',
        (
            {"time": JUNE + timedelta(seconds=i), "key": f"{i:0900}" if i % 10 else "often"}
            for i in range(30_000)
        ),
    )
    page.show()
    assert Path("s.html").stat().st_size < 300_000
    assert page.labels(1)[0] == ("often", 3000)


def test_caviar(page):
    folder = real_data("caviar")
    stemdb("import", "s.stem", folder / "lobby.csv", "--schema", folder / "lobby.toml")
    page.show()
    with open(folder / "lobby.csv") as rows:
        expected = Counter(row["activity"] for row in csv.DictReader(rows))
    assert {name: sum(bars) for name, bars in page.bars("#activity").items()} == expected
