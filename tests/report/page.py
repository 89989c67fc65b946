"""The report on s.stem, as a reader sees and works it."""

from pathlib import Path

from selenium.webdriver.common.by import By
from stores import stemdb


class Page:
    def __init__(self, browser):
        self.browser = browser
        self.run = browser.execute_script

    def show(self, *options, phone=False):
        stemdb("report", "s.stem", *options)
        screen = {"width": 390 if phone else 1200, "height": 900, "deviceScaleFactor": 1}
        emulate = self.browser.execute_cdp_cmd
        emulate("Emulation.setDeviceMetricsOverride", screen | {"mobile": phone})
        emulate("Emulation.setTouchEmulationEnabled", {"enabled": phone})
        # No store has this zone, so the page must not go by the browser's.
        emulate("Emulation.setTimezoneOverride", {"timezoneId": "Asia/Kathmandu"})
        self.browser.get(Path("s.html").resolve().as_uri())

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return self.run(
            "return [...document.querySelectorAll(arguments[0])].map((each) => each.textContent)",
            selector,
        )

    def boxes(self, selector):
        return self.run(
            """return [...document.querySelectorAll(arguments[0])]
              .map((each) => each.getBoundingClientRect().toJSON())""",
            selector,
        )

    def control(self, within, start):
        """The first button or summary whose text starts so."""
        return self.run(
            """const all = document.querySelectorAll(`${arguments[0]} :is(button, summary)`);
            const control = [...all].find((each) => each.textContent.startsWith(arguments[1]));
            control.scrollIntoView({block: 'center'});
            return control;""",
            within,
            start,
        )

    def click(self, within, start):
        self.control(within, start).click()

    def settle(self):
        self.browser.execute_async_script(
            "requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(arguments[0])))"
        )

    def table(self, within, title="Table of values"):
        """Opens it, and gives its rows by their headings."""
        summary = self.control(within, title)
        if not self.run("return arguments[0].parentNode.open", summary):
            summary.click()
            self.settle()
        heads, *rows = self.run(
            """return [...arguments[0].parentNode.querySelectorAll('tr')]
              .map((row) => [...row.cells].map((cell) => cell.textContent))""",
            summary,
        )
        return [dict(zip(heads, row, strict=True)) for row in rows]

    def bars(self, within):
        """The chart's series, after a check that it has been painted."""
        chart = self.run(
            """const canvas = document.querySelector(arguments[0] + ' canvas');
            const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
            copy.drawImage(canvas, 0, 0);
            const {data} = copy.getImageData(0, 0, canvas.width, canvas.height);
            return {inked: data.filter((value, i) => i % 4 === 3 && value > 0).length,
              series: Object.fromEntries(Chart.getChart(canvas).data.datasets
                .map((set) => [set.label, set.data.map(({y}) => y || 0)]))};""",
            within,
        )
        assert chart["inked"] > 1000
        return chart["series"]

    def of_chart(self, within, expression):
        return self.run(
            f"const chart = Chart.getChart(arguments[0]); return {expression}",
            self.find(f"{within} canvas"),
        )

    def labels(self, card):
        """The labels on the card of that channel, counted from 1, with their events."""
        rows = f".cards > :nth-child({card}) tbody"
        counts = [number(text) for text in self.texts(f"{rows} .number")]
        return list(zip(self.texts(f"{rows} .link"), counts, strict=True))


def number(text):
    return int(text.replace(",", ""))
