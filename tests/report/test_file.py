"""What the page's file may hold, and what it may replace."""

from pathlib import Path

from stores import JUNE, make_month, make_store, stemdb

MARKUP = "</script><script>document.title='ran'</script><img src=x onerror=alert(1)><!--&amp;"


def test_stored_text_stays_text(page):
    make_month(MARKUP)
    stemdb("episodes", "consolidate", "s.stem")
    name = "<b>REPORT_DATA@script@</b>"
    make_store(
        f'[channels."{name}"]\nkind="symbol"\n[channels.at]\nkind="vector"\ndimensions=2\nscale=1\n'
        f'[fields."<i>"]\nchannels=["at", "{name}"]',
        [{"time": JUNE, name: MARKUP, "at": [0, 0]}],
    )
    page.show()
    page.run("document.querySelectorAll('details').forEach((each) => each.open = true)")
    page.settle()
    assert page.browser.title == "s.stem: stemdb report"
    assert page.texts("main :is(img, i, script, b:not(.choices b))") == []
    text = page.find("main").text
    assert name in text
    assert MARKUP in page.find("#episodes").text
    assert page.find(".cards > :nth-child(3) .link").get_attribute("title") == MARKUP


def test_only_an_earlier_report_is_replaced(page):
    stemdb("demo", "s.stem")
    before = Path("s.stem").read_bytes()
    assert "is not an earlier report" in stemdb("report", "s.stem", "-o", "s.stem", status=1)
    assert Path("s.stem").read_bytes() == before
    assert "No such file" in stemdb("report", "s.stem", "-o", "absent/r.html", status=1)
    for _ in range(2):
        stemdb("report", "s.stem", "-o", "r.html")
    assert Path("r.html").read_text() == stemdb("report", "s.stem", "-o", "-")
    assert Path("r.html").stat().st_mode & 0o077 == 0
