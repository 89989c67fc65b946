"""Unusual episodes, each beside a usual one."""

import re
from datetime import timedelta
from itertools import groupby, pairwise

import pytest
from stores import JUNE, make_month, make_store, real_data, rows_of, stemdb

ODD = "#episodes .clock + .column"
USUAL = "#episodes .column + .column"


def assert_tables_equal_the_commands(page):
    listed = rows_of("episodes", "list", "s.stem", "--by=surprise", "--limit=10")
    assert [{"Actor": ""} | row for row in page.table("#episodes", "Table of the most")] == [
        {
            "Episode": row["episode"],
            "Start": row["from"][:16].replace("T", " "),
            "Actor": row["actor"],
            "Surprise": f"{float(row['surprise']):.2f}",
            "Steps": f"{int(row['steps']):,}",
            "Facts kept": row["mems"],
            "Reasons": row["reasons"],
        }
        for row in listed
    ]

    def start(row):
        return row["from"][11:19] if row["timed"] == "true" else "~" + row["from"][11:16]

    page.click("#episodes", "As remembered")
    assert [
        (row["From"], row["Channel"], row["What"], row["Source"])
        for row in page.table("#episodes", "Table of steps")
    ] == [
        (start(row), row["channel"], row["label"] or "(nothing)", row["source"])
        for row in rows_of("episodes", "show", "s.stem", listed[0]["episode"])
    ]


def assert_remembered_steps_are_named(page):
    for column in (ODD, USUAL):
        named = page.texts(f"{column} .name.remembered bdi")
        steps = page.texts(f"{column} .step.remembered")
        assert len(steps) == len([name for name in named if name != "(nothing)"])
        names = page.boxes(f"{column} .name")
        assert all(a["bottom"] <= b["top"] + 0.1 for a, b in pairwise(names))


def test_the_tables_equal_the_commands(page):
    stemdb("demo", "lobby.stem", "s.stem")
    page.show()
    assert_tables_equal_the_commands(page)
    assert any(row["From"].startswith("~") for row in page.table("#episodes", "Table of steps"))


def test_an_odd_day_stands_beside_a_usual_one_in_plain_words(page):
    make_month("plumber")
    stemdb("episodes", "consolidate", "s.stem")
    page.show()
    assert page.texts(".choices b") == ["Mon, 23 Jun 2025"]
    assert page.find("#episodes h3").text == "Monday, 23 June 2025"
    assert page.texts(".reasons span")[:2] == [
        "plumber is new",
        "eating took only 4 h; usually 10 h",
    ]
    usual = ["washing 07:00–08:00", "eating 08:00–18:00", "resting 18:00–24:00"]
    assert page.texts(f"{USUAL} .name") == usual
    assert page.texts(f"{ODD} .name.marked") == ["eating 08:00–12:00", "plumber 12:00–18:00"]
    (odd_morning, *_), (usual_morning, *_) = (page.boxes(f"{at} .step") for at in (ODD, USUAL))
    (band,) = page.boxes(f"{ODD} .band")
    assert odd_morning["top"] == usual_morning["top"]
    assert odd_morning["top"] - band["top"] == pytest.approx(band["height"] * 7 / 24, abs=0.1)
    assert not re.search(r"\b(nat|mem)s?\b", page.find("main").text, re.IGNORECASE)


def test_a_day_without_its_events_tells_memory_from_inference(page):
    make_month("plumber")
    stemdb("episodes", "consolidate", "s.stem", "--budget=1", "--drop-events", "--yes")
    page.show()
    assert "holds no events" in page.find("#activity").text
    assert "As logged" not in page.texts("button")
    assert page.texts(f"{ODD} .name.remembered bdi") == ["plumber"]
    page.click("#episodes", "sensor")
    assert page.texts(f"{ODD} .name.remembered") == ["bell 12:00–18:00"]
    assert page.texts(f"{ODD} .name.inferred bdi") == ["shower", "kettle", "sofa"]
    assert re.fullmatch(r"kettle ~0\d:\d\d–12:00", page.texts(f"{ODD} .name.inferred")[1])
    assert len(page.texts(f"{ODD} .step.vague-start")) == 1


def test_an_episode_that_is_asked_for_stands_apart(page):
    make_month("plumber")
    stemdb("episodes", "consolidate", "s.stem")
    page.show("--episode", "29")
    assert page.find("#requested h3").text == "Sunday, 29 June 2025"
    assert "No reason to call it unusual" in page.find("#requested").text
    assert page.find("#episodes h3").text == "Monday, 23 June 2025"
    assert_tables_equal_the_commands(page)
    assert "99" in stemdb("report", "s.stem", "--episode", "99", status=1)


def test_the_usual_day_is_the_same_persons_and_lines_up_across_a_clock_change(page):
    def hours(who, day):
        usual = [(6, "up"), (21, "bed")] if who == "a" else [(10, "up"), (23, "bed")]
        return sorted(usual + [(15, "fall")] * ((who, day) == ("b", 26)))

    make_store(
        'zone="Europe/Prague"\n[channels.who]\nkind="symbol"\n[channels.doing]\nkind="symbol"',
        (
            {"time": f"2025-10-{day:02}T{hour:02}:00:00", "who": who, "doing": doing}
            for day in range(1, 31)
            for who in "ab"
            for hour, doing in hours(who, day)
        ),
    )
    stemdb("episodes", "learn", "s.stem", "--observe=doing", "--actor=who", "--time=..2025-10-20")
    stemdb("episodes", "consolidate", "s.stem")
    page.show()
    assert page.find("#episodes h3").text == "Sunday, 26 October 2025 · b"
    assert page.texts(f"{ODD} .name") == ["up 10:00–15:00", "fall 15:00–23:00", "bed 23:00–24:00"]
    assert page.texts(f"{USUAL} .name") == ["up 10:00–23:00", "bed 23:00–24:00"]
    assert page.boxes(f"{ODD} .step")[0]["top"] == page.boxes(f"{USUAL} .step")[0]["top"]


def test_a_night_is_cut_at_midnight_and_a_goal_holds_over_what_is_observed(page):
    def events(day):
        def at(hours):
            return JUNE + timedelta(day, hours=hours)

        yield {"time": at(7), "part": "morning"}
        yield {"time": at(8), "end": at(9), "doing": "eat"}
        yield {"time": at(12), "part": "later"}
        yield {"time": at(13), "end": at(14), "doing": "fall" if day == 25 else "walk"}
        yield {"time": at(22), "end": at(30), "doing": "sleep"}

    make_store(
        '[channels.part]\nkind="symbol"\n[channels.doing]\nkind="symbol"',
        (event for day in range(30) for event in events(day)),
    )
    stemdb("episodes", "learn", "s.stem", "--observe=doing", "--goals=part", "--time=..2025-06-20")
    stemdb("episodes", "consolidate", "s.stem")
    page.show("--episode=26")
    assert [
        (row["What"], row["From"][:5], row["To"][:5])
        for row in page.table("#requested", "Table of steps")
    ] == [
        ("sleep", "00:00", "06:00"),
        ("morning", "07:00", "12:00"),
        ("eat", "08:00", "09:00"),
        ("later", "12:00", "24:00"),
        ("fall", "13:00", "14:00"),
        ("sleep", "22:00", "24:00"),
    ]


def make_diary(day_of, *layout):
    """Thirty days of (from, to, label) in hours, of which the first twenty are learned."""
    make_store(
        '[channels.doing]\nkind="symbol"',
        (
            {"time": JUNE + timedelta(day, hours=start), "doing": doing}
            | ({"end": JUNE + timedelta(day, hours=end)} if end else {})
            for day in range(30)
            for start, end, doing in day_of(day)
        ),
    )
    stemdb("episodes", "learn", "s.stem", "--observe=doing", "--time=..2025-06-20", *layout)
    stemdb("episodes", "consolidate", "s.stem")


def day_with_a_fall(day):
    return [
        (0, None, "sleep"),
        (7, None, "up"),
        *[(15, None, "fall")] * (day == 22),
        (22, None, "bed"),
    ]


def test_a_step_within_another_parts_it(page):
    make_diary(
        lambda day: [(0, 15 if day == 22 else 7, "sleep"), (3, 3.5, "toilet"), (16, 17, "tea")]
    )
    page.show()
    assert page.texts(f"{ODD} .name") == [
        "sleep 00:00–03:00",
        "toilet 03:00–03:30",
        "sleep 03:30–15:00",
        "tea 16:00–17:00",
    ]
    assert "sleep 03:30–15:00" in page.texts(f"{ODD} .name.marked")


def test_a_day_that_has_lost_an_event_and_its_reasons_is_still_offered(page):
    make_diary(day_with_a_fall)
    stemdb("delete", "s.stem", "--where", "doing=fall", "--yes")
    page.show()
    assert page.texts(".choices b") == ["Mon, 23 Jun 2025"]
    assert "forgotten or deleted" in page.find(".reasons").text
    assert "As logged" not in page.texts("button")


@pytest.mark.parametrize(("layout", "late"), [((), "23:00"), (("--gap=5h",), "09:30")])
def test_an_event_that_came_late_is_drawn_and_told_of(page, layout, late):
    make_diary(lambda day: [(9, 9.5, "up"), (10, None, "fall" if day == 22 else "tea")], *layout)
    make_store(
        '[channels.doing]\nkind="symbol"', [{"time": f"2025-06-23T{late}:00Z", "doing": "help"}]
    )
    page.show()
    assert sorted(page.texts(f"{ODD} .name bdi")) == ["fall", "help", "up"]
    assert ["were added" in head for head in page.texts(".head")] == [False, True, False]


def test_a_busy_day_keeps_its_odd_step_and_its_evening(page):
    def day_of(day):
        return [
            (i / 80, None, "fall" if (day, i) == (22, 1900) else "ab"[i % 2]) for i in range(1920)
        ]

    make_diary(day_of, "--states=1", "--no-clock")
    page.show("--episode=23")
    rows = page.table("#requested", "Table of steps")
    assert len(rows) == 1500
    assert [row["From"] for row in rows if row["What"] == "fall"] == ["23:45:00"]
    assert sum(row["From"] >= "20" for row in rows) > 200
    assert "Short steps are left out" in page.find("#requested .key").text


def test_a_place_is_called_by_its_field_in_reasons_and_steps(page):
    make_store(
        '[channels.at]\nkind="number"\nscale=10\n[fields.place]\nchannels=["at"]',
        (
            {
                "time": JUNE + timedelta(day, hours=hour),
                "at": 90 if (day, hour) == (22, 9) else hour,
            }
            for day in range(30)
            for hour in (0, 9, 17)
        ),
    )
    stemdb("episodes", "learn", "s.stem", "--observe=place", "--time=..2025-06-20")
    stemdb("episodes", "consolidate", "s.stem")
    page.show()
    assert "place 3 is new" in page.texts(".reasons span")
    assert page.texts(f"{ODD} .name.marked") == ["place 3 09:00–17:00"]


@pytest.mark.parametrize("overlap", [0, 20])
def test_an_episode_has_its_own_events_where_others_touch_it(page, overlap):
    def events(job):
        for second, doing in [(0, "start"), (10, "smash" if job == 25 else "pick"), (60, "done")]:
            time = JUNE + timedelta(seconds=60 * job + second)
            end = {"end": time + timedelta(seconds=overlap)} if doing == "done" else {}
            yield {"time": time, "job": f"j{job}", "doing": doing} | end

    make_store(
        '[channels.job]\nkind="symbol"\n[channels.doing]\nkind="symbol"',
        (event for job in range(30) for event in events(job)),
    )
    layout = ("--observe=doing", "--per=job", "--time=..2025-06-01T00:20")
    stemdb("episodes", "learn", "s.stem", *layout)
    stemdb("episodes", "consolidate", "s.stem")
    page.show("--episode=26")
    rows = page.table("#requested", "Table of steps")
    assert [row["What"] for row in rows] == ["start", "smash", "done"]
    assert "were added" not in page.find("main").text


def test_the_usual_episode_has_the_same_goal(page):
    def steps(run):
        if run % 5:
            return "wash", ["tap", "soap", "towel"]
        return "tea", ["tap", "kettle", "spill" if run == 45 else "cup"]

    make_store(
        '[channels.task]\nkind="symbol"\n[channels.doing]\nkind="symbol"',
        (
            {"time": JUNE + timedelta(hours=run, minutes=i), "task": steps(run)[0], "doing": doing}
            for run in range(50)
            for i, doing in enumerate(steps(run)[1])
        ),
    )
    layout = ("--observe=doing", "--goals=task", "--gap=30m", "--time=..2025-06-02T16:00")
    stemdb("episodes", "learn", "s.stem", *layout)
    stemdb("episodes", "consolidate", "s.stem")
    page.show()
    page.click("#episodes .buttons", "doing")
    assert page.texts(f"{ODD} .name bdi") == ["tap", "kettle", "spill"]
    assert page.texts(f"{USUAL} .name bdi") == ["tap", "kettle", "cup"]


def test_episodes_that_are_no_days_line_up_by_their_starts(page):
    make_store(
        'zone="simulated"\n[channels.doing]\nkind="symbol"',
        (
            {"time": 1000 * run + 10 * i, "end": 1000 * run + 10 * i + 10, "doing": doing}
            for run in range(30)
            for i, doing in enumerate(["go", "slip" if run == 25 else "grab", "back"])
        ),
    )
    stemdb("episodes", "learn", "s.stem", "--observe=doing", "--gap=5m", "--time=..20000")
    stemdb("episodes", "consolidate", "s.stem")
    page.show()
    assert page.find("#episodes h2").text == "Unusual episodes"
    assert page.texts(f"{ODD} .name.marked") == ["slip 25010 s–25020 s"]
    assert page.boxes(f"{ODD} .step")[1]["top"] == page.boxes(f"{USUAL} .step")[1]["top"]


@pytest.mark.parametrize("phone", [False, True])
def test_every_remembered_step_has_its_name(page, phone):
    stemdb("demo", "lobby.stem", "s.stem")
    stemdb("episodes", "consolidate", "s.stem", "--exact", "--redo")
    page.show(phone=phone)
    page.click("#episodes", "As remembered")
    named = 0
    for level in ("part", "activity", "task", "action"):
        page.click("#episodes .buttons", level)
        assert_remembered_steps_are_named(page)
        named += len(page.texts(".name.remembered"))
    assert named >= 10


def test_aras(page):
    stemdb("import", "s.stem", real_data("aras/house_a.csv"))
    layout = ("--observe=sensor", "--goals=activity", "--actor=resident")
    stemdb("episodes", "learn", "s.stem", *layout)
    stemdb("episodes", "consolidate", "s.stem")
    page.show(phone=True)
    oddest = page.table("#episodes", "Table of the most")[0]
    day = oddest["Start"][:10]
    events = rows_of("between", "s.stem", day, day, "--where", "resident=" + oddest["Actor"])
    logged = page.table("#episodes", "Table of steps")
    for channel in ("activity", "sensor"):
        runs = groupby((row for row in events if row[channel]), lambda row, key=channel: row[key])
        assert [(row["From"], row["What"]) for row in logged if row["Channel"] == channel] == [
            (next(rows)["time"][11:19], label) for label, rows in runs
        ]
    assert_tables_equal_the_commands(page)
    assert_remembered_steps_are_named(page)
