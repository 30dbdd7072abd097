"""Rooms in separate browsers, over plain HTTP, as on a school's network."""

import re

import pytest
from clicks import PHONE, answered, fits_the_screen, press
from gatherings import TEACHER
from markupsafe import escape
from playwright.sync_api import expect
from servers import SCHOOL, free_port, running

import cardkit
from cardkit.core.views import view_of
from cardkit.games.signed_deck import SUITS, SYMBOLS
from cardkit.rooms.host import Host
from cardkit.rooms.room import Room
from cardkit.rooms.store import Store

pytestmark = pytest.mark.slow


def school(folder, port):
    return running(["serve", "--url", f"http://{SCHOOL}:{port}"], folder, port)


@pytest.fixture(scope="module")
def shared(browser, tmp_path_factory):
    with school(tmp_path_factory.mktemp("school"), free_port()) as server:
        yield server


def join(page, name):
    page.get_by_label("Your name").fill(name)
    press(page, "Join")
    expect(page.get_by_role("button", name="Leave the room")).to_be_visible()


def open_room(visit, server, game, names):
    """Pages and their frames, the last a spectator's, and the room as the database has it."""
    frames = [[] for _ in range(len(names) + 1)]
    host = visit(server.link, frames=frames[0])
    assert host.evaluate("!isSecureContext && !crypto.randomUUID && !navigator.clipboard")
    press(host, f"Host a room for {game.spec.title}")
    link = host.get_by_label("The room's link").input_value()
    pages = [host, *(visit(link, frames=own, **PHONE) for own in frames[1:])]
    for page, name in zip(pages, names, strict=False):
        join(page, name)
    room = Room(Store(server.folder / "cardkit_data_dir"), link[-5:], TEACHER)
    Host(room).set_up(game)
    Host(room).settle("greedy", 0, True, True)
    press(host, "Deal the cards")
    for page in pages:
        page.wait_for_selector(".ck-felt")
    return pages, frames, room


def turns(room, pages):
    """The page of each person whose move it is, once it shows that move."""
    while room.follow() or not room.game.is_over:
        seat, moves = room.game.current_player, room.moment.moves
        if seat is None or room.roster.bot_plays(seat):
            pages[0].wait_for_timeout(20)
            continue
        page = pages[seat]
        page.wait_for_function(f"document.querySelector('.ck-page').dataset.moves >= {moves}")
        if not room.follow():
            yield page


def moving(page, target):
    before = page.locator(".ck-page").get_attribute("data-moves")
    target.click()
    expect(page.locator(".ck-page")).not_to_have_attribute("data-moves", before)
    answered(page)


def check_frames(frames, game, named, known, always):
    """No frame names a card before its seat has seen it."""
    for seat, received in zip([*range(len(frames) - 1), None], frames, strict=True):
        allowed, checked = [set(always)], set()
        for step in game.tree.line:
            allowed.append(allowed[-1] | known(view_of(step.engine, seat)))
        for frame in received:
            text = frame.decode(errors="ignore") if isinstance(frame, bytes) else frame
            text = re.sub(r"\\u(\w{4})", lambda u: chr(int(u[1], 16)), text).replace('\\"', '"')
            moves = re.search(r'data-moves="(\d+)"', text)
            assert named(text) <= allowed[int(moves[1]) + 1 if moves else 0]
            assert str(game.seed) not in text and "cardkit-record" not in text
            checked |= named(text)
        assert len(checked) > len(known(game.view(seat))) / 2, "the search finds nothing"


def signed_cards(text):
    text = text.replace("−", "-")
    for letter, symbol in SYMBOLS.items():
        text = text.replace(symbol, letter).replace(f" of {SUITS[letter]}", letter)
    text = text.replace("plus ", "+").replace("minus ", "-")
    drawn = re.findall(r"ck-(?:card|chip) ck-([SHDC]) .*?>([+-]\d+)<", text)
    return {*re.findall(r"(?<![\w-])[+-]\d+[SHDC]\b", text), *(n + suit for suit, n in drawn)}


def test_eins_on_three_devices_with_a_bot_leaks_no_card(shared, visit):
    game = cardkit.new_game("eins", 3, seed=918273645546, hand_size=4)
    pages, frames, room = open_room(visit, shared, game, ["Ana", "<i>Bo</i>"])
    expect(pages[2].locator(".ck-held")).to_have_count(0)
    for page in turns(room, pages):
        if page.locator(".ck-playable").count() and not page.locator("[aria-pressed=true]").count():
            page.locator(".ck-playable").last.click()
            page.wait_for_selector("[aria-pressed=true]")
        moving(page, page.locator(".ck-lit").first)
    for page in pages:
        expect(page.locator(".ck-headline")).to_contain_text("win")
        expect(page.locator(".ck-seats")).to_contain_text("<i>Bo</i>")
        assert fits_the_screen(page)

    def known(view):
        return set(map(str, [*view.hand, *view.discards]))

    check_frames(frames, room.game, signed_cards, known, signed_cards(cardkit.lobby()._html))
    expect(pages[1].get_by_role("button", name="Download this game")).to_have_count(0)
    with pages[0].expect_download() as caught:
        press(pages[0], "Download this game")
    assert cardkit.load(caught.value.path()).log == room.game.log
    press(pages[1], "Play again")
    expect(pages[0].locator(".ck-ending")).to_have_count(0)


def test_ultimate_awesome_on_three_devices_leaks_no_idea(shared, visit):
    game = cardkit.new_game("awesome", 3, seed=918273645546)
    pages, frames, room = open_room(visit, shared, game, ["Ana", "Bo"])
    for page in turns(room, pages):
        if page.locator(".ck-interlude").count():
            press(page, "Carry on")
        press(page, "Hint")
        page.wait_for_selector(".ck-hint")
        moving(page, page.locator(".ck-hinted, .ck-next").first)
    for page in pages:
        expect(page.locator(".ck-ending")).to_contain_text("Download a page")
    ideas = {str(card): card.text for card in game.rules.deck.cards["I"]}

    def named(text):
        by_text = {card for card, words in ideas.items() if words in text or escape(words) in text}
        return by_text | set(re.findall(r"\bI\d+\b", text))

    def known(view):
        judged = [idea for one in view.rounds for idea in one.ideas]
        return set(map(str, [*view.hand, *view.shown, *judged]))

    check_frames(frames, room.game, named, known, named(cardkit.lobby()._html))
