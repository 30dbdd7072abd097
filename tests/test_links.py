"""What the static site adds to the pages, and what its build refuses. The site itself is slow."""

import base64
import html
import re
import zlib
from pathlib import Path
from urllib.parse import urldefrag

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sites import build

import cardkit
from cardkit import lessons
from cardkit.core.catalog import GAMES
from cardkit.core.piles import piles_of
from cardkit.core.rules import variant_name
from cardkit.core.saving import to_bytes
from cardkit.hosting.site.app import _add_deck
from cardkit.ui import links
from cardkit.ui.boards import BOARDS
from cardkit.ui.controller import Aids
from cardkit.ui.decks import draft_for
from cardkit.ui.local_controller import LocalController
from cardkit.ui.pages.lobby import LobbyPage
from cardkit.ui.pages.local import LocalPage
from cardkit.ui.platform import Platform
from cardkit.ui.router import Message, Router

SITE = "https://school.example/cards/"
SAMPLES = Path(__file__).with_name("samples")
RULE_SETS = [(name, v) for name, box in GAMES.items() for v in (None, *box.variants)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("links")


def arriving(folder, address=""):
    router = Router(Platform(folder, site=SITE), LobbyPage, lessons.LESSON_ROUTES)
    router.arrive(address, reloaded_by="own")
    return router


def do(router, action, arg="", **form):
    return router.answer(Message(do=action, arg=arg, form=form, revision=router.page.revision))


def shared(folder, game, seats="human", aids=Aids()):  # noqa: B008
    """The addresses that the Save panel offers."""
    router = arriving(folder)
    router.open(LocalPage(router, LocalController(game, seats, aids)))
    do(router, "panel", "file")
    found = re.findall(r'<input readonly value="(.*?)"', router.page.html())
    assert all(link.startswith(f"{SITE}#") for link in found)
    return [urldefrag(html.unescape(link)).fragment for link in found]


def packed(data):
    return "moment=" + base64.urlsafe_b64encode(zlib.compress(data)).decode()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("name", "variant"), RULE_SETS)
def test_every_rule_set_has_a_link_in_words(folder, name, variant):
    game = cardkit.new_game(name, seed=11, variants=[variant] * bool(variant))
    (address,) = shared(folder, game, ["human", *["greedy"] * (game.players - 1)])
    more = f"&variants={variant_name(variant)}" if variant else ""
    assert address.startswith(f"play={name}&players={game.players}&seed=11{more}&")
    again = arriving(folder, address).page.game
    assert again.rules == game.rules and piles_of(again.engine) == piles_of(game.engine)


def test_a_link_as_typed_sets_options_seats_and_help(folder):
    typed = "play=Absolute&Seed=4&hand-size=6&variants=Rising_Tides&seats=Human, casual,random"
    page = arriving(folder, f"{typed}&arithmetic=OFF.").page
    wanted = cardkit.new_game("absolute", 3, seed=4, hand_size=6, variants=["rising_tides"])
    assert page.game.rules == wanted.rules and page.game.view().hand == wanted.view().hand
    assert (
        page.controller.labels == ["human", "casual", "random"]
        and not page.controller.aids.arithmetic
    )
    (address,) = shared(folder, page.game, page.controller.labels, page.controller.aids)
    assert "&hand_size=6&" in address and address.endswith("=human,casual,random&arithmetic=off")


def test_a_deal_that_words_cannot_say_is_packed(folder):
    deck = "\n".join([f"awesome: A&{n}" for n in range(20)] + [f"idea: #{n}" for n in range(50)])
    position = {"hands": [["+7S"], ["-2H"]], "top": "-7D"}
    for game in cardkit.new_game("awesome", deck=deck), cardkit.new_game("eins", position=position):
        again = arriving(folder, *shared(folder, game)).page.game
        assert again.rules == game.rules and piles_of(again.engine) == piles_of(game.engine)


@settings(max_examples=12)
@given(st.sampled_from(["cqns", "eins", "awesome"]), st.integers(0, 999), st.integers(1, 8))
def test_a_moment_has_the_moves_so_far_and_nothing_personal(folder, name, seed, at):
    game = cardkit.play_out(
        cardkit.new_game(name, 3, seed=seed, names=["Ana", "Bo", "Cy"]), "random"
    )
    game.write_note(game.tree.line[1], "A secret")
    game.go_to(at)
    _, moment = shared(folder, game)
    again = arriving(folder, moment).page.game
    assert piles_of(again.engine) == piles_of(game.engine) and len(again.tree.line) == at + 1
    assert not re.search(rb'"Ana"|A secret', to_bytes(again))


def test_the_links_of_a_release_open(folder):
    deal, moment = (SAMPLES / "links-v1.txt").read_text(encoding="utf-8").split()
    dealt, played = (arriving(folder, address).page.game for address in (deal, moment))
    assert (dealt.players, dealt.rules.hand_size, len(played.history)) == (3, 4, 5)
    played.go_to(0)
    assert piles_of(dealt.engine) == piles_of(played.engine)


def test_a_game_too_long_for_a_link_says_so(folder, monkeypatch):
    monkeypatch.setattr(links, "LONGEST_ADDRESS", 200)
    game = cardkit.play_out(cardkit.new_game("eins", seed=1))
    assert [address[:5] for address in shared(folder, game)] == ["play="]


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("play=chess", "no game called 'chess'"),
        ("play=eins&hand_size=900", "hand_size"),
        ("play=eins&players=9", "from 2 to 6"),
        ("play=eins&players=3&seats=human,human", "3 seats"),
        ("play=eins&variants=os.system", "no variant"),
        (f"play=awesome&deck={cardkit.__path__[0]}/games/awesome/deck.csv", "deck"),
        ("moment=", "cut short"),
        ("moment=é", "cut short"),
        (packed(to_bytes(cardkit.new_game("eins", seed=1)))[:-12], "cut short"),
        (packed(b"[" * 100_000), "nested too deeply"),
        (packed(b" " * 20_000_000), "too long for a link"),
        ("moment=" + "A" * 40_000, "too long"),
        ("play=eins&seats=human,casul", "casual"),
        ("play=absolute&arithmetic=nope", "on or off"),
        ("play=eins&player=3", "Did you mean 'players'"),
        ("puzzle=sets&levl=3", "Did you mean 'level'"),
        ("play%3Deins", "names no page"),
        ("lesson=4", "from 1 to 3"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_link_leads_to_the_lobby_and_its_cause(folder, address, cause):
    page = arriving(folder, address).page
    assert isinstance(page, LobbyPage) and cause in page.notice.text


@given(
    st.dictionaries(
        st.sampled_from(["players", "seed", "seats", "variants", "hand_size", ""]), st.text()
    )
)
def test_whatever_a_link_says_it_is_dealt_or_refused(folder, words):
    page = arriving(folder, "play=eins" + "".join(f"&{k}={v}" for k, v in words.items())).page
    assert isinstance(page, LocalPage) or page.notice


def test_a_moment_waits_on_a_bots_turn(folder):
    game = cardkit.new_game("eins", position={"hands": [["+7S", "+1H"], ["-7H"]], "top": "+7D"})
    game.play("play +7S")
    router = arriving(folder, shared(folder, game, ["human", "greedy"])[1])
    assert router.page.wait is None and "Play on from here" in router.page.html()


def test_the_notes_have_an_address_of_their_own(tmp_path):
    router = arriving(tmp_path, "lesson=1")
    assert "Misconceptions" not in router.page.html()
    router.arrive("Notes=1")
    assert "In Eins, which card" not in router.page.html()
    assert "Misconceptions" in router.page.html() and "Hand in" not in router.page.html()


def test_a_new_builds_deck_replaces_the_last_unless_that_was_changed(tmp_path):
    things, editor = Platform(tmp_path).things, BOARDS["awesome"].editor
    texts = [editor.write(editor.read(f"awesome: A\nidea: Take {n}")) for n in range(4)]
    for text in texts[:2]:
        _add_deck(things, "awesome", "Room 5", text)
    draft = draft_for(things, GAMES["awesome"])
    assert draft.text == texts[1] and len(things.listed()) == 1
    draft.type(texts[2])
    draft.keep()
    _add_deck(things, "awesome", "Room 5", texts[3])
    assert {things.open(one.id)[1].decode() for one in things.listed()} == set(texts[2:])


def test_the_build_leaves_a_folder_of_other_files_alone(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    done = build(tmp_path)
    assert done.returncode == 1 and "holds other files" in done.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_the_build_says_that_node_is_missing(tmp_path):
    done = build(tmp_path / "site", PATH=str(tmp_path))
    assert done.returncode == 1 and "Install Node.js" in done.stderr
    assert not any(tmp_path.iterdir())
