"""The manual's Python examples run, its links lead somewhere, and it quotes the robot truly."""

import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [
    *(ROOT / name for name in ("README.md", "CONTRIBUTING.md", "CHANGELOG.md")),
    *sorted((ROOT / "docs").glob("*.md")),
]


def parse(page):
    return MarkdownIt().enable("table").parse(page.read_text())


def anchors(page):
    """As GitHub makes them, but for the numbers that it adds to repeated headings."""
    tokens = parse(page)
    return {
        re.sub(r"[^\w -]", "", tokens[at + 1].content.lower()).replace(" ", "-")
        for at, token in enumerate(tokens)
        if token.type == "heading_open"
    }


def relative_links(page):
    for token in parse(page):
        for child in token.children or []:
            link = child.attrGet("href") or child.attrGet("src")
            if link and ":" not in link:
                yield link


def resolves(page, link):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", ["python.md", "start-agent.md"])
def test_the_examples_in_the_manual(run_manual, page):
    run_manual(page)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_resolves(page):
    assert [link for link in relative_links(page) if not resolves(page, link)] == []


def test_the_readme_links_to_every_page():
    linked = {ROOT / link for link in relative_links(ROOT / "README.md")}
    assert set(PAGES) - linked == {ROOT / "README.md"}


def test_the_robots_page_is_its_example_and_what_that_prints():
    def blocks(language):
        tokens = parse(ROOT / "docs/start-robot.md")
        return [token.content for token in tokens if token.info == language]

    _comment, program = (ROOT / "examples/robot.cc").read_text().split("\n", 1)
    assert "\n".join(blocks("cpp")) == program
    assert "".join(blocks("text")) == (ROOT / "examples/robot.txt").read_text()
