"""What every game promises, at every player count, under every bot."""

import pickle
import random
import re
from collections import Counter
from itertools import combinations, pairwise

import cloudpickle
import pytest
from helpers import EXAMPLE_GAMES, record, wander
from hypothesis import given
from hypothesis import strategies as st
from piles import PILES
from taps import do, markup, page

import cardkit
from cardkit.bots.simple import greedy_for
from cardkit.core import catalog
from cardkit.core.chance import Chance
from cardkit.core.declarations import options_of
from cardkit.core.events import Moved, Transferred
from cardkit.core.machinery import chance_of, events_of, going_on, objection
from cardkit.core.piles import census
from cardkit.core.replaying import from_bytes
from cardkit.core.rules import variant_name
from cardkit.core.saving import to_bytes
from cardkit.core.variants import make_rules
from cardkit.core.views import glancer, view_of
from cardkit.ui.router import Message

BOT_NAMES = ("greedy", "random")
GAMES = catalog.GAMES | EXAMPLE_GAMES
pytestmark = [
    pytest.mark.filterwarnings("ignore::UserWarning"),
    pytest.mark.usefixtures("examples"),
]


def can_deal(name, players, options):
    spec = GAMES[name]
    try:
        return not objection(make_rules(spec, options), players)
    except cardkit.CardkitError:
        return False


def deal(name, seed, options=None):
    """For three players, if the rules allow that."""
    options = PILES[name].rule_sets[0] if options is None else options
    counts = [n for n in (3, *GAMES[name].players) if n in GAMES[name].players]
    players = next(n for n in counts if can_deal(name, n, options))
    return cardkit.new_game(name, players, seed=seed, **options)


def mixes(spec):
    """Every combination of a game's variants."""
    names = [variant_name(variant) for variant in spec.variants]
    return [
        {"variants": list(mix)} for n in range(len(names)) for mix in combinations(names, n + 1)
    ]


def speed(name, index=0):
    """The quick tests have the first rule set of each built-in game, and of one example."""
    return [pytest.mark.slow] if index or name not in (*catalog.GAMES, "kuhn") else []


HOUSE = {
    "cqns": [{"equal_turns": True}, {"equal_turns": True, "honour": True}],
    "eins": [{"play_to": 50}],
    "absolute": [{"target": 10}],
}
TABLES = [
    pytest.param(
        name, players, options, id=f"{name}-{players}-rules{index}", marks=speed(name, index)
    )
    for name, spec in GAMES.items()
    for index, options in enumerate([*PILES[name].rule_sets, *mixes(spec), *HOUSE.get(name, [])])
    for players in spec.players
    if index == 0 or can_deal(name, players, options)
    # Mixes of variants are many, so they get only the smallest and largest tables.
    if len(options.get("variants", ())) < 2 or players in (spec.players[0], spec.players[-1])
]
RULE_SETS = [
    pytest.param(name, options, id=f"{name}-rules{index}", marks=speed(name, index))
    for name in GAMES
    for index, options in enumerate(PILES[name].rule_sets)
]
VOTES = ("accept", "reject")  # A failed story passes the win to a lower score.
every_game = pytest.mark.parametrize("name", GAMES)
every_rule_set = pytest.mark.parametrize(("name", "options"), RULE_SETS)


def everything(game):
    return [game.view(seat) for seat in range(game.players)], game.scores, game.outcome


def moments(game, count):
    """The game at `count` places along its line, then back at the end."""
    length = len(game.history)
    for at in range(0, length, max(1, length // count)):
        game.go_to(at)
        yield game
    game.go_to(-1)


@pytest.mark.parametrize("bot", BOT_NAMES)
@pytest.mark.parametrize(("name", "players", "options"), TABLES)
def test_a_game_ends_with_no_card_lost_and_replays(name, players, options, bot):
    game = cardkit.play_out(cardkit.new_game(name, players, seed=players, **options), bot)
    assert game.is_over and game.current_player is None and game.to_move == []
    assert game.legal_moves() == []
    assert game.players == len(game.scores) == len(game.names) == players
    assert set(game.winners) <= set(range(players))
    assert game.outcome != "won" or game.winners
    totals = list(game.scores)
    for team in game.teams:
        for seat in team:
            totals[seat] = sum(game.scores[partner] for partner in team) / len(team)
    best = (min if game.engine.lowest_wins else max)(totals)
    assert all(totals[seat] == best or game.history[-1].move.verb in VOTES
               for seat in game.winners)  # fmt: skip
    deck = PILES[name].whole_deck(game)
    for step in game.tree.line:
        assert Counter(map(str, census(step.engine))) == deck
    twin = with_other_secrets(game, 0)
    for _ in moments(game, 4):
        twin.go_to(len(game.history))
        assert twin.view(0) == game.view(0)
        assert not any(game.why_not(move) for move in game.legal_moves()[::7])
    loaded = from_bytes(to_bytes(game))
    assert everything(loaded) == everything(game)
    assert record(loaded) == record(game)
    assert all(sentence[-1] in ".!”" for sentence in loaded.log)


@every_rule_set
@pytest.mark.slow
def test_the_public_check_passes(name, options):
    assert cardkit.check(name, deal(name, 0, options).players, games=1, **options).startswith(
        "All checks passed"
    )


@pytest.mark.parametrize(
    ("name", "players", "options"),
    [
        t
        for t in TABLES
        if GAMES[t.values[0]].search_iterations and re.search("([246]-rules0|3-rules1)$", t.id)
    ],
)
@pytest.mark.slow
def test_the_search_bot_plays_from_its_view_alone(name, players, options):
    bots = [cardkit.SearchBot(2), *["greedy"] * (players - 1)]
    game = cardkit.play_out(cardkit.new_game(name, players, seed=1, **options), bots)
    twin = with_other_secrets(game, 0)
    for _ in moments(game, 6):
        twin.go_to(len(game.history))
        if 0 in game.to_move:
            assert cardkit.hint(twin, bots[0], 0) == cardkit.hint(game, bots[0], 0)


@every_rule_set
def test_the_listed_moves_are_the_ones_accepted(name, options):
    game = cardkit.play_out(deal(name, 1, options), "random")
    met = {move for _ in moments(game, 8) for move in game.legal_moves()[:40]}
    met |= {played.move for played in game.history[:150]}
    for _ in moments(game, 12):
        assert game.current_player == game.to_move[0]
        for seat in range(game.players):
            legal = game.legal_moves(seat)
            assert len(set(legal)) == len(legal)
            assert legal or seat not in game.to_move
            for move in legal:
                assert (
                    game.checked_move(str(move), seat) == move == pickle.loads(pickle.dumps(move))
                )
                assert (
                    game.checked_move(f"  {str(move).upper().replace(' ', '   ')} ", seat) == move
                )
            # Regroupings need not all be listed, and typed stories cannot be.
            for move in (m for m in met - set(legal) if m.verb != "regroup" and ":" not in str(m)):
                if not (why := game.why_not(move, seat)):
                    assert game.checked_move(move, seat) in legal  # in another spelling
                    continue
                assert not GAMES[name].credit or re.search(
                    r"\. Rule \((printed|published|assumed|house|changed)\): .+\.$", why
                )


@every_rule_set
def test_no_argument_of_a_move_is_ignored(name, options):
    game = cardkit.play_out(deal(name, 2, options), "random")
    for _ in moments(game, 6):
        results = []
        for move in game.legal_moves()[:30]:
            state = going_on(game.engine, Chance(0), listening=True)
            state.play(game.current_player, move)
            # A new deal sweeps the last discard away.
            if not chance_of(state).outcomes or move.verb == "submit":
                results.append(repr([*(view_of(state, n) for n in state.seats), events_of(state)]))
        # A move that picks a card by its place or its holder may pick an equal one.
        equal_cards = name in ("lighthouse", "stowaway")
        assert len(set(results)) >= (len(results) / 2 if equal_cards else len(results))


def other_values(option):
    if option.choices:
        return [choice for choice in option.choices if choice != option.default]
    if isinstance(option.default, bool):
        return [not option.default]
    if isinstance(option.default, int):
        return [option.default - 1 if option.default > option.low else option.default + 1]
    if isinstance(option.default, tuple):
        return [option.default[1:]]
    if isinstance(option.default, cardkit.Deck):
        return [option.default.changed(option.default[0].name, count=1)]
    return [type(option.default)(awesome=option.default.awesome, ideas=option.default.ideas[1:])]


@pytest.mark.parametrize(
    ("name", "option", "value"),
    [
        pytest.param(name, option.name, value, marks=speed(name))
        for name, spec in GAMES.items()
        for option in options_of(spec.engine)
        for value in other_values(option)
    ],
)
def test_every_option_changes_the_game(name, option, value):
    context = {"players": deal(name, 0).players, **PILES[name].context.get(option, {})}
    bots = context.pop("bots", "random")

    def story(seed, **change):
        game = cardkit.play_out(cardkit.new_game(name, seed=seed, **context | change), bots)
        return game.history, game.winners, game.scores

    assert any(story(seed) != story(seed, **{option: value}) for seed in range(40))


def with_other_secrets(game, seat):
    """A copy in which the cards that `seat` cannot see have changed places, all along the line."""
    twin = game.copy()
    rng = random.Random(1)
    for step in twin.tree.line:
        step.engine, step.engine._events = step.engine.copy(), step.events
        piles = PILES[game.name].hidden(step.engine, seat)
        for kind in {type(card) for pile in piles for card in pile}:
            places = [(p, i) for p in piles for i, card in enumerate(p) if type(card) is kind]
            cards = [pile[i] for pile, i in places]
            before = cards[:]
            while cards == before and len(set(cards)) > 1:
                rng.shuffle(cards)
            for (pile, i), card in zip(places, cards, strict=True):
                pile[i] = card
    return twin


@every_rule_set
def test_nothing_shown_to_a_seat_depends_on_hidden_cards(name, options):
    # In this deal of Stowaway, the seat lacks the one card that would give all the rest away.
    game = cardkit.play_out(deal(name, 4, options), "greedy")
    seat = 0 if options == PILES[name].rule_sets[0] else game.players - 1
    twin = with_other_secrets(game, seat)
    seats = ["human" if other == seat else "greedy" for other in range(game.players)]
    differed = False
    for _ in moments(game, 12 if seat == 0 else 6):
        twin.go_to(len(game.history))
        differed |= everything(twin) != everything(game)
        assert twin.view(seat) == game.view(seat)
        assert twin.view() == game.view()
        assert twin.log == game.log
        assert twin.legal_moves(seat) == game.legal_moves(seat)
        pages = [markup(cardkit.table(g, seats)) for g in (game, twin)]
        assert pages[0] == pages[1]
        if seat in game.to_move:
            for bot in BOT_NAMES:
                assert cardkit.hint(twin, bot, seat) == cardkit.hint(game, bot, seat)
    assert differed


@every_game
def test_a_view_holds_no_way_back_to_the_state(name):
    game = wander(deal(name, 987654321987), 6)
    data = cloudpickle.dumps(game.view(0))
    assert b"Chance" not in data and (987654321987).to_bytes(5, "little") not in data
    assert game.view().hand == ()


@every_rule_set
def test_undo_then_play_is_straight_play(name, options):
    straight = cardkit.play_out(deal(name, 4, options), "random")
    fussy = deal(name, 4, options)
    for played in straight.history:
        fussy.play(fussy.legal_moves()[-1])
        fussy.undo()
        fussy.play(played.move, played.seat)
    assert record(fussy) == record(straight)


@every_rule_set
def test_a_saved_game_goes_on_as_it_would_have(name, options):
    game = wander(deal(name, 5, options), 9)
    others = [from_bytes(to_bytes(game)), game.copy(), pickle.loads(pickle.dumps(game))]
    before = record(game)
    endings = [record(cardkit.play_out(other, "random")) for other in others]
    assert record(game) == before
    assert endings == [record(cardkit.play_out(game, "random"))] * 3


@every_game
def test_chance_comes_from_the_seed_alone(name):
    random.seed(0)
    before = random.getstate()
    games = [cardkit.play_out(deal(name, 6), bot) for bot in BOT_NAMES]
    assert random.getstate() == before
    assert record(cardkit.play_out(deal(name, 6))) == record(games[0])
    deals = {str(record(cardkit.new_game(name, seed=seed))["shuffles"]) for seed in range(-5, 5)}
    assert len(deals) == 10 or (name in ("kuhn", "stowaway") and len(deals) > 1)  # They have few.


@pytest.mark.parametrize(
    ("name", "options"),
    [("eins", {"play_to": 200}), ("absolute", {}), ("awesome", {"tournament_games": 2})],
)
def test_a_later_deal_does_not_depend_on_the_play_before_it(name, options):
    games = [cardkit.play_out(deal(name, 6, options), bot) for bot in BOT_NAMES]
    later = [next(s.engine for s in game.tree.line if s.engine.rounds_played) for game in games]
    assert games[0].history[:20] != games[1].history[:20]
    assert later[0].hands == later[1].hands != games[0].tree.line[0].engine.hands


@every_rule_set
@pytest.mark.parametrize("bot", BOT_NAMES)
def test_a_playtests_seed_gives_the_same_game_everywhere(name, options, bot):
    players = deal(name, 0, options).players
    report = cardkit.playtest(name, players, 2, bots=bot, seed=1, workers=1, **options)
    row = report.games.iloc[1]
    game = cardkit.play_out(deal(name, int(row.seed), options), bot)
    assert (len(game.history), tuple(game.winners)) == (row.moves, row.winners)
    assert game.history == report.replay(1).history
    table = cardkit.table(deal(name, int(row.seed), options), bot)
    for _ in game.history[:25]:
        do(table, "tick")
    assert table.game.history == game.history[:25]


@every_rule_set
def test_a_bot_hears_of_no_card_that_its_seat_has_not_seen(name, options):
    game = cardkit.play_out(deal(name, 7, options), "random")
    for before, step in pairwise(game.tree.line):
        for event in step.events:
            told = event.seen_by(0)
            if isinstance(told, Transferred) and told.cards[0] is not None:
                ends = [
                    game.engine._declared.piles[pile].seen_by
                    for pile, _ in (told.source, told.target)
                ]
                own = 0 in (told.source[1], told.target[1])
                handed_over = name == "go_fish" and told.source[0] == told.target[0]
                assert own or cardkit.EVERYBODY in ends or handed_over
            if isinstance(told, Moved) and step.seat:
                secret = getattr(before.engine, "step", "") in ("switch", "submit", "choose")
                secret |= name in ("goofspiel", "market")
                secret |= name == "hearts" and step.move.verb == "pass"
                if name == "lighthouse" and step.move.verb == "show":
                    secret = step.move.seat != 0
                assert (told.move is None) == secret
            assert not (name == "awesome" and isinstance(told, Transferred) and told.source[1])


@every_game
@pytest.mark.parametrize("bot", BOT_NAMES)
def test_a_bot_does_not_play_one_deal_the_same_way_every_time(name, bot, monkeypatch):
    monkeypatch.setattr("cardkit.bots.policy.SHARPNESS", 1)  # so that a few games can show it

    def story(seed, luck):
        game = deal(name, seed)
        player, rng = cardkit.bots.find_bot(bot, game.spec), random.Random(luck)
        while not game.is_over and len(game.history) < 60:
            game.play(player.choose(game.view(game.current_player), game.legal_moves(), rng))
        return str(game.history)

    assert any(story(seed, 1) != story(seed, 2 + seed) for seed in range(40))


@every_game
def test_a_player_count_is_never_ignored(name):
    spec = GAMES[name]
    for players in (spec.players[0] - 1, spec.players[-1] + 1, 0, 2.5, True, "three"):
        with pytest.raises(cardkit.CardkitError, match="number of players"):
            cardkit.new_game(name, players=players)


@every_game
def test_a_double_tap_moves_once(name):
    game = cardkit.new_game(name, seed=8)
    table = cardkit.table(game, "human", open_hands=True)
    move, seen = str(game.legal_moves()[0]), page(table).revision
    for _ in range(2):
        table._router.answer(Message(do="move", arg=move, revision=seen))
    assert len(game.history) == 1 and table._router.page.notice is None


WORDS = re.split(
    " ",
    "place at call done pass accept play as draw stock lay swap for add to regroup keep "
    "take switch claim 3 -1 0 1,0 +7S -0H , ♠ 99999 | : A1 I2",
)


@every_game
@given(move=st.text() | st.lists(st.sampled_from(WORDS), max_size=6).map(" ".join) | st.none())
def test_any_input_is_played_or_refused(name, move):
    game = cardkit.new_game(name, seed=9)
    why = game.why_not(move)
    if why is None:
        game.play(move)
        assert len(game.history) == 1
    else:
        with pytest.raises(cardkit.IllegalMove):
            game.play(move)
        assert game.history == []


@every_rule_set
def test_the_casual_bot_ends_a_game_from_its_view_alone(name, options):
    game = cardkit.play_out(deal(name, 1, options), "casual")
    assert game.is_over
    twin = with_other_secrets(game, 0)
    for _ in moments(game, 6):
        twin.go_to(len(game.history))
        if 0 in game.to_move:
            assert cardkit.hint(twin, "casual", 0) == cardkit.hint(game, "casual", 0)


@every_rule_set
def test_a_glance_shows_no_more_than_the_view(name, options):
    game = cardkit.play_out(deal(name, 1, options), "random")
    for _ in moments(game, 10):
        seat, greedy = game.current_player, greedy_for(game.rules)
        glance = glancer(game.rules, game.players, greedy.reads).view(game.engine, seat)
        assert vars(glance).items() <= vars(game.view(seat)).items()
