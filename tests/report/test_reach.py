"""The page by keyboard, by touch and on a narrow screen."""

import pytest
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.keys import Keys
from stores import JUNE, make_store, stemdb


@pytest.fixture
def everything(page):
    """A store with episodes, places, numbers and long names."""
    stemdb("demo", "lobby.stem", "s.stem")
    name = "a_long_name_" * 8
    make_store(
        f'[channels.{name}]\nkind="symbol"\n[channels.at]\nkind="vector"\ndimensions=2\nscale=100\n'
        f'[fields.place]\nchannels=["at", "{name}"]',
        ({"time": JUNE, name: "W" * 200, "at": [i, i % 7]} for i in range(50)),
    )
    return page


def test_the_keyboard_reaches_and_works_every_control(everything):
    page = everything
    page.show()
    page.run("""window.reached = new Set();
      addEventListener('focusin', ({target}) => reached.add(target));
      window.controls = [...document.querySelectorAll('button, select, summary, .frame')]
        .filter((each) => each.offsetParent);""")
    count = page.run("return controls.length")
    assert count > 60
    ActionChains(page.browser).send_keys(Keys.TAB * count).perform()
    assert page.run("return controls.filter((each) => !reached.has(each)).length") == 0

    page.control("#episodes", "Tue, 27 Jun").send_keys(Keys.ENTER)
    assert page.find("#episodes h3").text == "Tuesday, 27 June 2017"
    page.control("#activity", "morning").send_keys(Keys.SPACE)
    assert list(page.bars("#activity")) == ["morning"]
    grid = page.texts(".frame text.x")
    page.find(".frame").send_keys("++", Keys.ARROW_RIGHT)
    assert page.texts(".frame text.x") != grid


def test_every_chart_has_a_table_under_it(everything):
    everything.show()
    for chart in (".chart", ".map", ".timelines"):
        assert everything.texts(chart)
        assert everything.texts(f"{chart}:not(:has(~ details))") == []


def test_a_phone_needs_no_sideways_scroll_and_keeps_dates_on_one_line(everything):
    page = everything
    page.show(phone=True)
    page.run("document.querySelectorAll('details').forEach((each) => each.open = true)")
    page.settle()
    assert page.run("return [innerWidth, document.documentElement.scrollWidth]") == [390, 390]
    lines = page.run("""return [...document.querySelectorAll('td, .choices b, h3')]
      .filter((each) => /2017/.test(each.textContent)).map((each) => {
        const text = document.createRange();
        text.selectNodeContents(each);
        return text.getClientRects().length;
      })""")
    assert len(lines) >= 20
    assert set(lines) == {1}


def tap(page, control):
    page.run("arguments[0].scrollIntoView({block: 'center'})", control)
    box = page.run("return arguments[0].getBoundingClientRect().toJSON()", control)
    point = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    for kind, points in [("touchStart", [point]), ("touchEnd", [])]:
        page.browser.execute_cdp_cmd(
            "Input.dispatchTouchEvent", {"type": kind, "touchPoints": points}
        )
    page.settle()


@pytest.mark.parametrize(
    ("section", "chart", "measured"),
    [("#episodes", ".band", ".band"), ("#places-0", ".frame", "[data-node='1']")],
)
def test_a_tap_does_not_zoom_and_buttons_zoom_both_ways(everything, section, chart, measured):
    page = everything
    page.show(phone=True)

    def height():
        return page.boxes(measured)[0]["height"]

    first = height()
    tap(page, page.find(chart))
    assert height() == pytest.approx(first, abs=0.1)
    assert page.find(".tip").is_displayed() == (chart == ".frame")
    tap(page, page.control(section, "Zoom in"))
    assert height() == pytest.approx(2 * first, abs=0.1)
    tap(page, page.control(section, "Zoom out"))
    assert height() == pytest.approx(first, abs=0.1)
