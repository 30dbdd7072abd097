"""The shared move log: seats, moves made exactly once, bots, the host, and limits."""

import shutil
import sqlite3
import time
from pathlib import Path

import pytest
from gatherings import arrive, follow, gather, logged, play, play_until
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import cardkit
from cardkit import CardkitError, IllegalMove
from cardkit.core.catalog import GAMES
from cardkit.core.replaying import from_bytes
from cardkit.core.saving import to_bytes
from cardkit.rooms import joining, limits
from cardkit.rooms.host import Host
from cardkit.rooms.room import RoomGone
from cardkit.rooms.store import FILE, Store
from cardkit.rooms.visitor import Visitor
from cardkit.ui.pages.room import RoomPage

EINS = {"hands": [["+7S", "+7H", "+3H"], ["+2S", "+9C"]], "top": "+7D", "stock": ["+1C", "+2C"]}


def eins():
    return cardkit.new_game("eins", position=EINS)


@pytest.fixture
def later(monkeypatch):
    """Moves the clock on."""

    def move(seconds):
        now = time.time
        monkeypatch.setattr(time, "time", lambda: now() + seconds)

    return move


@pytest.mark.parametrize("name", GAMES)
def test_two_people_and_a_bot_finish_a_game_and_play_again(name):
    ana, bo = rooms = gather(cardkit.new_game(name, 3, seed=4))
    play_until(rooms)
    assert bo.game.log == ana.game.log and bo.game.names == ("Ana", "Bo", "Bot 3")
    (deal,) = Host(ana).ended()
    assert from_bytes(to_bytes(Host(ana).game(deal))).log == ana.game.log
    seed = ana.game.seed
    for room in (bo, ana):
        room.play_again(deal.id)
    assert ana.store.value("SELECT count(*) FROM deals") == 2
    assert ana.game.seed != seed and (ana.seat, bo.seat, ana.deal.stage) == (0, 1, "playing")


def test_a_double_tap_moves_once_even_when_the_turn_stays():
    position = {"hands": [["+9C", "+8C"], ["+2S"]], "top": "+7D", "stock": ["+1C", "+2C", "+3C"]}
    ana, _ = gather(cardkit.new_game("eins", position=position, draw="until_playable"))
    seen = ana.moment
    ana.play("draw", seen)
    with pytest.raises(IllegalMove, match="moved on"):
        ana.play("draw", seen)
    assert logged(ana) == ["draw"]


def test_a_move_that_lands_while_a_page_is_looking_is_drawn_at_once(monkeypatch):
    ana, bo = gather(eins())
    table = cardkit.table(eins())
    page = RoomPage(table._router, bo)
    assert not page.follow()
    monkeypatch.setattr(bo, "move_bot", lambda: bool(play(ana, "play +7S")))
    assert page.follow() and logged(bo) == ["play +7S"]


def test_a_stale_tab_is_refused_though_its_move_is_legal_again():
    ana, bo = gather(eins())
    tab = arrive(ana.code, "Ana", join=False)
    seen = tab.moment
    play(ana, "play +7S")
    play(bo, "play +2S")
    with pytest.raises(IllegalMove, match="moved on"):
        tab.play("draw", seen)
    assert logged(ana) == ["play +7S", "play +2S"]


def test_nobody_moves_for_another_seat():
    ana, bo = gather(eins())
    with pytest.raises(IllegalMove, match="Ana's turn"):
        play(bo, "play +7S")
    for watcher in (arrive(ana.code, "Cy"), arrive(ana.code, "Di", join=False)):
        with pytest.raises(IllegalMove, match="watching"):
            play(watcher, "play +7S")
    with pytest.raises(CardkitError, match="called Ana already"):
        arrive(ana.code, "ana")
    assert logged(ana) == []


def test_secret_submissions_come_in_any_order_from_the_same_moment():
    rooms = gather(cardkit.new_game("awesome", 4, seed=1), ["Ana", "Bo", "Cy", "Di"])
    play_until(rooms, lambda game: game.view().step == "submit")
    seen = rooms[0].moment
    for room in rooms[:0:-1]:
        first, second = room.game.legal_moves(room.seat)[:2]
        room.play(first, seen)
        with pytest.raises(IllegalMove):
            room.play(second, seen)
    assert len(follow(rooms)[0].game.view().shown) == 3


def test_a_mistake_is_called_out_of_turn_and_voids_the_tap_that_crossed_it():
    position = {"table": {"1,0": 3}, "hands": [[5, 1], [4, 1], [2, 1]], "decks": [[], [], []]}
    game = cardkit.new_game("cqns", position=position, honour=True)
    ana, bo, cy = rooms = gather(game, ["Ana", "Bo", "Cy"])
    play(ana, "place 5 at 2,0")
    seen = follow(rooms)[1].moment
    cy.play("call 2,0", seen)
    with pytest.raises(IllegalMove, match="moved on"):
        bo.play("place 4 at 0,1", seen)
    assert (2, 0) not in bo.game.view().table.cards


def test_a_bot_moves_once_for_many_watchers_and_without_the_host(later):
    ana, bo = gather(cardkit.new_game("eins", 3, seed=1, reverse="never"))
    play_until([ana, bo], lambda game: game.current_player == 2)
    watchers = [bo, *(arrive(ana.code, name, join=False) for name in "WXYZ")]
    before = len(logged(bo))
    later(200)
    assert all(watcher.move_bot() for watcher in watchers)
    assert len(logged(bo)) == before + 1
    bo.become_host()
    assert bo.hosting


def test_a_bot_stands_in_for_somebody_who_is_away_until_they_are_back(later):
    ana, bo, cy = gather(cardkit.new_game("eins", 3, seed=1), ["Ana", "Bo", "Cy"])
    with pytest.raises(CardkitError, match="Ana is here"):
        bo.stand_in(ana.me.id, True)
    with pytest.raises(CardkitError, match="host is still here"):
        cy.become_host()
    later(30)
    bo.stand_in(ana.me.id, True)
    assert bo.move_bot() and len(logged(bo)) == 1
    with pytest.raises(IllegalMove, match="Take your seat back"):
        play(ana, "draw")
    ana.stand_in(ana.me.id, False)
    assert not ana.roster.bot_plays(0)


def test_a_leaving_host_leaves_a_bot_and_a_new_host():
    ana, bo = gather(eins())
    ana.leave()
    assert follow([bo])[0].hosting and bo.move_bot()
    assert len(logged(bo)) == 1


def test_only_the_host_goes_back_and_everybody_is_told():
    ana, bo = gather(eins())
    play(ana, "play +7S")
    seen = follow([bo])[0].moment
    with pytest.raises(CardkitError, match="Only the host"):
        Host(bo).take_back(seen)
    Host(ana).take_back(seen)
    with pytest.raises(CardkitError, match="moved on"):
        Host(ana).take_back(seen)
    play(ana, "play +7H")
    with pytest.raises(IllegalMove, match="moved on"):
        bo.play("draw", seen)
    assert logged(bo) == ["play +7H"] and "took the game back" in bo.roster.news[-1].text


def test_the_host_hands_a_seat_to_a_new_device():
    ana, old = gather(eins())
    new = arrive(ana.code, "Bo 2")
    with pytest.raises(CardkitError, match="Only the host"):
        Host(new).hand_seat(1, new.me.id)
    Host(ana).hand_seat(1, new.me.id)
    follow([old, new])
    assert (old.seat, new.seat, new.game.names) == (None, 1, ("Ana", "Bo"))


def test_a_record_is_for_the_host_once_the_game_is_over():
    ana, bo = rooms = gather(eins())
    assert Host(ana).ended() == []
    bo.note(0, "Good hand")
    play_until(rooms)
    bo.rate(4, "Fun")
    with pytest.raises(CardkitError, match="Only the host"):
        Host(bo).ended()
    game = Host(ana).game(Host(ana).ended()[0])
    assert game.ratings == [{"seat": 1, "stars": 4, "comment": "Fun"}]
    assert b"Bo: Good hand" in to_bytes(game) and ana.my_notes() == {}


def test_a_removed_device_stays_out_and_its_name_is_gone():
    ana, bo = gather(eins(), ["Ana", "Rude"])
    Host(ana).remove(bo.me.id)
    for attempt in (bo.follow, lambda: arrive(ana.code, "Rude")):
        with pytest.raises(RoomGone):
            attempt()
    assert ana.game.names == ("Ana", "Bot 2")


@pytest.mark.parametrize("typed", [str.lower, " ".join, "-".join, " {} ".format])
def test_a_code_is_read_however_it_is_typed(typed):
    (ana,) = gather(eins(), ["Ana"])
    assert arrive(typed(ana.code), "Bo").code == ana.code


def test_wrong_codes_are_limited_and_forgiven(later):
    ana, _ = gather(eins())
    for name in ("Cy", "Bo"):
        for _ in range(limits.WRONG_CODES.tries):
            with pytest.raises(CardkitError, match="no room 'AAAAA'"):
                arrive("aaaaa", name)
    with pytest.raises(CardkitError, match=r"too many wrong codes.*5 minutes"):
        arrive(ana.code, "Cy")
    assert arrive(ana.code, "Bo").seat == 1
    later(60 * limits.WRONG_CODES.minutes + 1)
    assert arrive(ana.code, "Cy").me


def test_limits_on_rooms_people_and_names(monkeypatch):
    monkeypatch.setattr(limits, "PEOPLE_PER_ROOM", 2)
    ana, _ = gather(eins())
    for name, cause in [("x" * 25, "24 characters"), (" ", "Type a name"), ("Cy", "room is full")]:
        with pytest.raises(CardkitError, match=cause):
            arrive(ana.code, name)
    for _ in range(limits.NEW_ROOMS.tries - 1):
        joining.open_room(ana.store, ana.visitor, eins())
    with pytest.raises(CardkitError, match="too many new rooms"):
        joining.open_room(ana.store, ana.visitor, eins())


def test_on_a_full_server_spare_rooms_make_way_and_used_ones_stay(monkeypatch, later):
    monkeypatch.setattr(limits, "ROOMS", 6)
    ana, _ = played = gather(cardkit.new_game("eins", seed=1))
    play_until(played)
    waiting = [joining.open_room(ana.store, Visitor("Cy"), eins()) for _ in range(2)]
    for window in "aaaaaaa":
        joining.open_room(ana.store, Visitor(window), eins())
    assert [room.follow() for room in waiting] == [False, False]
    for newcomer in "bcd":
        joining.open_room(ana.store, Visitor(newcomer), eins())
    with pytest.raises(CardkitError, match="server is full"):
        joining.open_room(ana.store, Visitor("e"), eins())
    later(60 * limits.SPARE_ROOM_MINUTES + 1)
    for newcomer in "efghi":
        joining.open_room(ana.store, Visitor(newcomer), eins())
    assert arrive(ana.code, "Ana", join=False).game.is_over


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("Ma\u0304ia", "already"),
        ("SAM\u200b", "already"),
        ("S\u200dam\ufe0f", "already"),
        ("\uff33am", "already"),
        ("\u200b", "Type a name"),
        ("\u3164\u2800", "Type a name"),
        ("Bot\u200b 2", "kept for the bots"),
    ],
)
def test_a_name_must_show_and_look_like_no_other(name, cause):
    maia, _ = gather(eins(), ["M\u0101ia", "Sam"])
    with pytest.raises(CardkitError, match=cause):
        arrive(maia.code, name)


def test_a_room_that_holds_look_alike_names_still_gives_its_games():
    ana, _ = rooms = gather(eins(), ["Sam", "Bo"])
    with ana.changing() as roster:
        roster.people[1].name = "Sam\u200b"
    play_until(rooms)
    assert Host(ana).game(Host(ana).ended()[0]).names == ("Sam", "Sam (2)")


def test_only_a_full_server_sheds_a_long_unused_room_and_never_one_with_a_note(later, monkeypatch):
    monkeypatch.setattr(limits, "ROOMS", 3)
    noted, played = (gather(cardkit.new_game("eins", seed=1)) for _ in range(2))
    noted[0].note(0, "Mine")
    play_until(noted), play_until(played)
    later(86400 * 400)
    joining.open_room(Store(), Visitor("Cy"), eins())
    assert follow(played)
    joining.open_room(Store(), Visitor("Di"), eins())
    with pytest.raises(RoomGone):
        follow(played)
    with pytest.raises(CardkitError, match="server is full"):
        joining.open_room(Store(), Visitor("Ed"), eins())
    assert follow(noted)[0].my_notes() == {0: "Mine"}


def test_its_host_deletes_a_room_with_all_that_it_held(data_folder):
    ana, wiremu = gather(eins(), ["Ana", "Wiremu"])
    with pytest.raises(CardkitError, match="Only the host"):
        Host(wiremu).delete()
    Host(ana).delete()
    with pytest.raises(RoomGone):
        wiremu.follow()
    assert not any(b"Wiremu" in path.read_bytes() for path in data_folder.iterdir())


def test_a_version_1_database_opens_whole(data_folder):
    data_folder.mkdir()
    shutil.copy(Path(__file__).parent / "samples" / "rooms-v1.sqlite3", data_folder / FILE)
    (code,) = joining.rooms_of(Store(), Visitor("device of Ana"))
    ana, bo = rooms = [arrive(code, name, join=False) for name in ("Ana", "Bo")]
    first = Host(ana).game(Host(ana).ended()[0])
    assert [str(played.move) for played in first.history[:2]] == ["play +7S", "play +2S"]
    assert first.history[0].note == "Bo: Kia ora" and first.ratings[0]["stars"] == 5
    assert (bo.seat, bo.moment.moves) == (1, 3) and play_until(rooms).is_over


def test_a_newer_or_damaged_database_is_named_and_left_alone(data_folder):
    data_folder.mkdir()
    database = sqlite3.connect(data_folder / FILE)
    database.execute("PRAGMA user_version=99")
    database.close()
    with pytest.raises(CardkitError, match="newer cardkit"):
        Store()
    (data_folder / FILE).write_text("not a database" * 100)
    with pytest.raises(CardkitError, match="Cannot open the rooms"):
        Store()
    assert (data_folder / FILE).read_text() == "not a database" * 100


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.integers(0, 2), st.booleans(), st.integers(0, 50)), max_size=40))
def test_however_stale_the_taps_the_log_holds_just_the_confirmed_ones(tmp_path_factory, taps):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CARDKIT_DATA_DIR", str(tmp_path_factory.mktemp("rooms")))
        rooms, confirmed = gather(cardkit.new_game("cqns", 3, seed=1, honour=True), "ABC"), []
    for seat, looks, pick in taps:
        room = follow([rooms[seat]])[0] if looks else rooms[seat]
        if moves := room.game.legal_moves(seat):
            try:
                room.play(moves[pick % len(moves)], room.moment)
                confirmed.append(str(moves[pick % len(moves)]))
            except IllegalMove as refusal:
                assert refusal.reason
    assert logged(rooms[0]) == confirmed
    assert len({tuple(room.game.log) for room in follow(rooms)}) == 1
