import re

import pytest
from clicks import press
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def test_run_stop_read_and_open_a_game(server, visit):
    page = visit(server.url)
    page.get_by_role("button", name="Playtest lab").click()
    press(page, "Eins")
    page.get_by_label("B: Cards dealt").fill("3")
    page.locator("[name=games]").fill("100000")
    press(page, "Run")
    expect(page.get_by_label("Deals played")).to_have_attribute("value", re.compile(r"\d{3,}"))
    press(page, "Stop, and keep what is done")
    findings = page.locator(".ck-findings").first
    expect(findings).to_contain_text("stopped early", timeout=90_000)
    expect(findings).to_contain_text("Turns: from")
    page.get_by_role("button", name="Shortest").last.click()
    press(page, "Last move")
    press(page, "Where did it turn?")
    expect(page.get_by_role("heading", name="Where did it turn?")).to_be_visible(timeout=30_000)
    press(page, "Back to the lab")
    press(page, "Play B")
    expect(page.locator(".ck-held")).to_have_count(3)
