"""Opens reports in headless Chromium. STEMDB_COMMAND names the command that writes them."""

import os
import shutil

import pytest
from page import Page
from selenium import webdriver
from selenium.webdriver.chrome.service import Service


@pytest.fixture(scope="session")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("--headless", "--no-first-run"):
        options.add_argument(flag)
    for feature in ("gpu", "quic", "background-networking", "component-update", "sync"):
        options.add_argument(f"--disable-{feature}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        yield driver


@pytest.fixture
def page(browser, tmp_path, monkeypatch):
    """A script's error, and a request that the page's policy blocks, would each be logged."""
    monkeypatch.chdir(tmp_path)
    yield Page(browser)
    assert browser.get_log("browser") == []
