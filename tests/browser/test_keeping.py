"""Each way of losing work, tried on every page that holds some."""

import json
import re
from pathlib import Path

import pytest
from clicks import button, changing, press, put_on_table, take_turn
from helpers import wander
from playwright.sync_api import expect
from servers import free_port, running, wait_until

import cardkit

pytestmark = pytest.mark.slow
SAMPLES = Path(__file__).parents[1] / "samples"
WORDS = "idea: <b>half</b> written"
LESSON = "/voila/render/lesson-3-story.ipynb"


def at_the_claim():
    game = cardkit.lesson(3).show("story_time").game.copy()
    return game, ["human", "greedy", "greedy"]


# Each of these does some work from the lobby, and returns a check that it is still there.


def a_game_and_a_half_typed_note(page):
    put_on_table(page, wander(cardkit.new_game("eins", seed=1), 4), ["human", "human"])
    page.get_by_label("Note on move 4").fill(WORDS)
    return lambda page: expect(page.get_by_label("Note on move 4")).to_have_value(WORDS)


def a_story(page):
    put_on_table(page, *at_the_claim())
    press(page, "Carry on")
    page.get_by_role("textbox", name="Your story").fill(WORDS)
    return lambda page: expect(page.get_by_role("textbox", name="Your story")).to_have_value(WORDS)


def a_deck(page):
    press(page, "Print Ultimate Awesome")
    press(page, "Deck")
    page.get_by_label("The cards, one to a line").fill(WORDS)
    press(page, "Close")

    def check(page):
        press(page, "Deck")
        expect(page.get_by_label("The cards, one to a line")).to_have_value(WORDS)
        press(page, "Close")

    return check


def a_guide(page):
    press(page, "Learn to play Eins")
    page.locator(".ck-playable").click(position={"x": 10, "y": 30})
    changing(page, page.locator(".ck-discards.ck-lit").click)
    return lambda page: expect(page.locator(".ck-progress")).to_contain_text("Step 2 of")


def a_report_and_an_unsent_form(page):
    page.get_by_role("button", name="Playtest lab").click()
    press(page, "Eins")
    page.get_by_label("B: Cards dealt").fill("3")
    page.get_by_label("Deals", exact=False).first.fill("20")
    press(page, "Run")
    expect(page.locator(".ck-verdict")).to_be_visible(timeout=90_000)
    page.get_by_label("A: Cards dealt").fill("5")

    def check(page):
        expect(page.locator(".ck-report")).to_contain_text("Cards dealt: 3")
        for side, size in (("A", "5"), ("B", "3")):
            expect(page.get_by_label(f"{side}: Cards dealt")).to_have_value(size)

    return check


WORK = [a_game_and_a_half_typed_note, a_story, a_deck, a_guide, a_report_and_an_unsent_form]


def everything(page):
    """Does all the work, and returns the address of each with its check."""
    done = []
    for work in WORK:
        check = work(page)
        done.append((page.url, check))
        press(page, "All games")
        page.wait_for_selector(".ck-games")
    return done


@pytest.mark.parametrize("work", WORK)
def test_work_outlasts_a_reload_and_back(server, visit, work):
    page = visit(server.url)
    check = work(page)
    page.reload()
    check(page)
    page.go_back()
    expect(page.locator(".ck-games")).to_be_visible()
    page.go_forward()
    check(page)


def test_work_outlasts_a_second_tab_a_sleep_and_a_restart(visit, tmp_path):
    port = free_port()
    with running(["serve"], tmp_path, port) as server:
        page = visit(server.url)
        done, tab = everything(page), page.context.new_page()
        for url, check in done:
            tab.goto(url)
            check(tab)
        tab.goto("about:blank")
        for url, check in done[:2]:
            # A phone that sleeps for long finds its kernel gone, and reloads by itself.
            page.goto(url)
            check(page)
            page.evaluate("window.stale = true")
            wait_until(lambda: len(server.kernels()) == 1)
            server.kernels()[0].kill()
            page.wait_for_function("!window.stale", timeout=90_000)
            check(page)
        page.goto("about:blank")
    with running(["serve"], tmp_path, port) as server:
        for url, check in done:
            page.goto(url)
            check(page)
        page.goto(f"{server.url}/?things")
        kinds = page.locator(".ck-thing h2 > :first-child")
        expect(kinds).to_have_count(5)
        assert sorted(kinds.all_inner_texts()) == ["deck", "game", "game", "report", "story"]


def test_a_lesson_keeps_its_stories_and_leads_back_to_the_games(server, visit):
    page = visit(server.url)
    put_on_table(page, cardkit.new_game("cqns", seed=1))
    assert take_turn(page)
    page.goto(server.url + LESSON)
    (box := page.locator(".ck-writing textarea")).fill(WORDS, timeout=90_000)
    page.reload()
    expect(box).to_have_value(WORDS, timeout=90_000)
    expect(page.locator("form[data-typed]")).to_have_count(0)
    page.get_by_role("link", name="Back to the games").click()
    expect(page.get_by_role("button", name="Back to C-QNS")).to_be_visible(timeout=90_000)
    press(page, "My things (2)")
    button(page.get_by_role("region", name="A story"), "Open").click()
    expect(page.get_by_label("Your story")).to_have_value(WORDS)


def test_a_draft_stays_with_its_move_and_its_game(server, visit):
    page, game = visit(server.url), wander(cardkit.new_game("cqns", 4, seed=1), 7)
    game.note("seven")
    put_on_table(page, game, ["human"] * 4)
    box = page.locator("[name=note]")
    box.fill("typed")
    box.fill("")
    page.get_by_label("Move number").fill("3")
    page.get_by_label("Note on move 3").fill("three")
    press(page, "Add note")
    notes = page.get_by_role("region", name="Notes").get_by_role("button")
    expect(notes).to_have_text(["Move 3: three", "Move 7: seven"])
    box.fill("a draft")
    put_on_table(page, wander(cardkit.new_game("cqns", 4, seed=2), 3), ["human"] * 4)
    expect(box).to_have_value("")

    put_on_table(page, cardkit.new_game("eins", seed=1), ["greedy", "greedy"])
    box.fill("begun early")
    begun = re.search(r"on (.*)\.", page.locator(".ck-noting output").inner_text())[1]
    expect(page.locator(".ck-slider")).to_contain_text("3 / 3")
    press(page, "Add note")
    expect(notes).to_have_text([f"{begun.capitalize()}: begun early"])
    box.fill("and another")
    press(page, "Add note")
    expect(notes).to_have_count(2)


def test_the_releases_games_appear_and_a_running_playtest_asks_first(visit, tmp_path):
    (old := tmp_path / "cardkit_data_dir" / "tables").mkdir(parents=True)
    (old / f"{'a' * 32}.json").write_bytes((SAMPLES / "cqns-v1.json").read_bytes())
    memo = json.dumps(json.dumps({"tickets": ["a" * 32], "playing": False}))
    with running(["serve"], tmp_path) as server:
        page = visit(server.url, script=f"localStorage['cardkit / table 0'] = {memo}")
        expect(page.get_by_role("button", name="Back to C-QNS")).to_be_visible()
        page.get_by_role("button", name="Playtest lab").click()
        page.locator("[name=games]").fill("100000")
        press(page, "Run")
        expect(page.locator("progress")).to_be_visible()
        with page.expect_event("dialog") as asked:
            page.evaluate("setTimeout(() => location.reload())")
        asked.value.dismiss()
        expect(page.locator("progress")).not_to_have_attribute("value", "0", timeout=90_000)
        press(page, "Stop, and keep what is done")
        expect(page.locator(".ck-verdict")).to_be_visible(timeout=90_000)
