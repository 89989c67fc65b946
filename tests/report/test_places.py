"""Maps, and the places that fields have learned."""

import math
import random
from itertools import pairwise
from pathlib import Path

import pytest
from page import number
from selenium.webdriver.common.action_chains import ActionChains
from stores import JUNE, make_store, rows_of, stemdb

GLOBE = '[channels.at]\nkind="geo"\n'


def map_track(page, points, schema=GLOBE):
    make_store(schema, ({"time": JUNE, "at": list(point)} for point in points))
    page.show()


def drawn_size(page):
    """Of all the cells together, in pixels."""
    boxes = [box for box in page.boxes(".cells") if box["width"] > 0]
    return (
        max(box["right"] for box in boxes) - min(box["left"] for box in boxes),
        max(box["bottom"] for box in boxes) - min(box["top"] for box in boxes),
    )


def events_in_view(page):
    return sum(number(row["Events"]) for row in page.table("main", "Table of the busiest"))


def test_the_map_shows_the_learned_places(page):
    map_track(
        page,
        [[80, 60], [0, 0], [4, 2]],
        '[channels.at]\nkind="vector"\ndimensions=2\nscale=100\n'
        '[fields.place]\nchannels=["at"]\nvigilance=0.9',
    )
    (pair,), (single,) = (page.boxes(f"[data-node='{node}']") for node in (1, 0))
    assert pair["width"] == pytest.approx(2 * pair["height"], abs=0.1)
    assert single["x"] + 5 - pair["left"] == pytest.approx(20 * pair["width"], abs=0.1)
    assert pair["bottom"] - single["y"] - 5 == pytest.approx(30 * pair["height"], abs=0.1)
    assert page.table("#places-0", "Table of places") == [
        {"Place": "1", "at x": "0 to 4", "at y": "0 to 2", "Events": "2"},
        {"Place": "0", "at x": "80", "at y": "60", "Events": "1"},
    ]


def test_the_table_of_places_equals_the_commands(page):
    def ranges(box):
        return ",".join(" to ".join(dict.fromkeys(part.split(".."))) for part in box.split(","))

    stemdb("demo", "s.stem")
    page.show()
    shown = {
        row["Place"]: (number(row["Events"]), f"{row['position x']},{row['position y']}")
        for row in page.table("#places-0", "Table of places")
    }
    assert len(shown) > 20
    assert shown == {
        row["_id"]: (int(row["_events"]), ranges(row["position"]))
        for row in rows_of("dump", "s.stem", "--in=place")
    }


def test_places_on_the_globe_are_listed_by_latitude_and_longitude(page):
    map_track(
        page,
        [(-24.001, 31.0005), (-24.001, 31.0025), (-12, 32)],
        GLOBE + '[fields.place]\nchannels=["at"]\nsize="500m"',
    )
    assert page.table("#places-0", "Table of places")[0] == {
        "Place": "0",
        "latitude": "-24.001",
        "longitude": "31.0005 to 31.0025",
        "Events": "2",
    }


@pytest.mark.parametrize("latitude", [0.5, 30, -60, 78])
def test_a_pixel_is_as_far_across_as_upwards(page, latitude):
    east = 0.1 / math.cos(math.radians(latitude))
    map_track(page, [(latitude + i / 500, 32 + east * i / 100) for i in range(101)])
    width, height = drawn_size(page)
    assert height > 400
    assert width == pytest.approx(height / 2, abs=12)


@pytest.mark.parametrize(
    "strays", [[(0, 0)], [(0, 0)] * 30, [(-33, 151)]], ids=["one", "no fix", "elsewhere"]
)
def test_strays_are_left_out_of_the_first_view_and_told_of(page, strays):
    map_track(page, [(30 + i / 40, 32.5) for i in range(40)] + strays)
    assert drawn_size(page)[1] > 400
    assert events_in_view(page) == 40
    note = page.find(".strays").text
    assert f"{len(strays)} event" in note
    assert "at {}, {}.".format(*strays[0]) in note
    page.click("main", "Show all")
    assert events_in_view(page) == 40 + len(strays)


def test_a_stray_takes_no_detail_from_a_large_map(page):
    draw = random.Random(1).random
    map_track(page, [(0, 0)] + [(50 + draw() / 100, 14 + draw() / 100) for _ in range(30_000)])
    assert max(number(row["Events"]) for row in page.table("main", "Table of the busiest")) < 40
    assert Path("s.html").stat().st_size < 1_000_000


def test_a_fix_at_0_0_is_a_stray_beside_two_haunts(page):
    map_track(page, [(52 + i / 1e4, 5) for i in range(200)] + [(45, 8)] * 6 + [(0, 0)])
    assert events_in_view(page) == 206
    assert "at 0, 0." in page.find(".strays").text


def test_a_second_haunt_is_no_stray(page):
    map_track(page, [(50 + i % 5 * 1e-4, 14) for i in range(90)] + [(50.2, 14.3)] * 10)
    assert page.texts(".strays") == []
    assert events_in_view(page) == 100


@pytest.mark.parametrize("past_180", [-360, 0])
def test_a_track_across_180_degrees_is_whole(page, past_180):
    longitudes = [179.01 + i / 50 for i in range(100)]
    map_track(
        page,
        [(10, east + past_180 * (east > 180)) for east in longitudes],
        GLOBE + '[fields.place]\nchannels=["at"]\nsize="20km"',
    )
    assert {"179.5", "180", "-179.5"} <= set(page.texts(".frame text.x"))
    boxes = sorted(page.boxes(".place"), key=lambda box: box["left"])
    assert boxes[-1]["right"] - boxes[0]["left"] > 600
    assert all(0 < b["left"] - a["right"] < 10 for a, b in pairwise(boxes))


@pytest.mark.parametrize("schema", [GLOBE, '[channels.at]\nkind="vector"\ndimensions=2'])
def test_a_single_point_is_a_dot(page, schema):
    map_track(page, [(50.08, 14.42)] * 3, schema)
    assert all(3 <= side <= 12 for side in drawn_size(page))
    assert page.texts(".key")[0] == "Events in a cell:3"


def test_axes_have_the_names_of_the_columns(page):
    Path("a.csv").write_text(f"time,lat,lng\n{JUNE},50.1,14.4\n")
    stemdb("import", "s.stem", "a.csv")
    page.show()
    assert page.texts(".axis") == ["lat", "lng"]


def test_a_place_answers_over_its_whole_box_and_the_map_zooms_and_moves(page):
    map_track(
        page,
        [[0, 0], [40, 30], [200, 150]],
        '[channels.at]\nkind="vector"\ndimensions=2\nscale=1000\n'
        '[fields.place]\nchannels=["at"]\nvigilance=0.9',
    )
    page.run("arguments[0].scrollIntoView({block: 'center'})", page.find(".frame"))
    (box,) = page.boxes("[data-node='0']")
    for across, down in [(3, 3), (box["width"] - 3, box["height"] - 3), (box["width"] + 9, 3)]:
        pointer = ActionChains(page.browser, duration=0)
        pointer.w3c_actions.pointer_action.move_to_location(box["x"] + across, box["y"] + down)
        pointer.perform()
        assert ("place 0: 2 events" in page.find(".tip").text) == (across < box["width"])

    page.find("[aria-label='Show place 0 on the map']").click()
    (near,) = page.boxes("[data-node='0']")
    page.click("#places-0", "Zoom out")
    assert page.boxes("[data-node='0']")[0]["width"] == pytest.approx(near["width"] / 2, abs=0.1)
    assert near["width"] > 2 * box["width"]
    (before,) = page.boxes("[data-node='0']")
    ActionChains(page.browser, duration=0).drag_and_drop_by_offset(
        page.find(".frame"), 50, 0
    ).perform()
    assert page.boxes("[data-node='0']")[0]["x"] == pytest.approx(before["x"] + 50, abs=0.1)
    page.click("#places-0", "Reset")
    assert page.boxes("[data-node='0']")[0]["width"] == pytest.approx(box["width"], abs=0.1)
