"""Playing a table in a browser, as a person would."""

import os

from playwright.sync_api import expect

from cardkit.core.saving import to_bytes

PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
LAG = """for (const [sender, name] of [[WebSocket, "send"], [Worker, "postMessage"]]) {
  const send = sender.prototype[name];
  sender.prototype[name] = function (...what) { setTimeout(() => send.apply(this, what), %d); };
}"""
# Ticks are left out, as bots may send one after another.
ANSWERED = """() => [...document.querySelectorAll(".ck-widget > .ck")]
  .flatMap((table) => [...table.unanswered])
  .every((message) => message.do === "tick")"""


def new_context(browser, **settings):
    """With CARDKIT_TEST_LAG, whatever its pages send to Python is that many milliseconds late."""
    # Playwright waits for an animation to end before it clicks.
    context = browser.new_context(reduced_motion="reduce", **settings)
    if lag := os.environ.get("CARDKIT_TEST_LAG"):
        context.add_init_script(LAG % int(lag))
    return context


def answered(page):
    """Wait until Python has answered every tap, so that the next step meets the new page."""
    page.wait_for_function(ANSWERED, timeout=90_000)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press(page, name):
    answered(page)
    button(page, name).click()
    answered(page)


def revision(page):
    return page.locator(".ck-page").first.get_attribute("data-revision")


def changing(page, action):
    """Do something that changes the game, and wait until that shows."""
    answered(page)
    before = revision(page)
    action()
    expect(page.locator(".ck-page").first).not_to_have_attribute("data-revision", before)
    answered(page)


def upload(page, data):
    answered(page)
    if not page.locator("[data-do=upload]").count():
        press(page, "Save")
    file = {"name": "game.json", "mimeType": "application/json", "buffer": data}
    page.locator("[data-do=upload]").set_input_files(file)


def put_on_table(page, game, seats=None):
    game.seats = seats
    changing(page, lambda: upload(page, to_bytes(game)))


def quicken(page):
    press(page, "Players")
    page.locator("[name=pace]").select_option("quick")
    changing(page, lambda: press(page, "Take your seats"))


def take_turn(page, tap=lambda target: target.click()):
    """One move of C-QNS or Eins, by what the table marks as playable. False once it is over."""
    page.wait_for_selector(".ck-yours, .ck-ending")
    if page.locator(".ck-ending").count():
        return False
    if page.locator(".ck-playable").count() and not page.locator("[aria-pressed=true]").count():
        tap(page.locator(".ck-playable").last)
        page.wait_for_selector("[aria-pressed=true]")
    changing(page, lambda: tap(page.locator(".ck-lit, .ck-next").first))
    return True


def follow_the_hint(page):
    """One move of Absolute or Ultimate Awesome, after picking a card up. False once it is over."""
    page.wait_for_selector(".ck-prompt > .ck-yours, .ck-ending")
    if page.locator(".ck-interlude").count():
        press(page, "Carry on")
        return True
    if page.locator(".ck-ending").count():
        return False
    if (cards := page.locator("button.ck-held")).count():
        cards.last.click()
    press(page, "Hint")
    changing(page, page.locator(".ck-hinted").click)
    return True


def fits_the_screen(page):
    script = "() => [...document.querySelectorAll('html, #rendered_cells, .ck-felt')]"
    return page.evaluate(f"{script}.every(e => e.scrollWidth <= e.clientWidth + 1)")


def look(page, name):
    """Save a screenshot, if CARDKIT_SCREENSHOTS names a folder for it."""
    if folder := os.environ.get("CARDKIT_SCREENSHOTS"):
        page.screenshot(path=f"{folder}/{name}.png")
